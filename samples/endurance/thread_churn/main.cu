// Makes, uses and destroys each kind of object from several threads at once. They share the context
// and one pool, and no object that CUDA's documentation keeps to one thread.
// A pass proves that no thread crashed, hung, lost work or saw another's data.
#include <bench/objects.cuh>

#include <cuda/memory_pool>

#include <latch>
#include <thread>

constexpr std::size_t threads = 4;

void churn(const bench::object_kind& kind, const bench::trial& on) {
  const bench::commons shared{on};
  // These are made and freed here, since cudaFree may not run beside another thread's capture.
  std::array<bench::tally, threads> tallies;
  std::latch start{threads};
  std::vector<std::future<void>> workers;
  workers.reserve(threads);
  for (bench::tally& work : tallies) {
    workers.push_back(std::async(std::launch::async, [&] {
      start.arrive_and_wait();
      sample::check(cudaSetDevice(on.run.device()));
      const bench::deadline end{on.seconds};
      const sample::pattern chance = on.run.pattern((threads * on.pass) + (&work - tallies.data()));
      // While other processes start, a life can take fifty times as long. So count those too.
      for (std::size_t life = 0; !end.passed() || (life < kind.race_lives && end.elapsed() < 20);
           ++life) {
        const double began = end.elapsed();
        kind.live(shared, work);
        bench::still_going();
        // Some races need an object's last user to leave as its next arrives, so every other
        // twentieth of a second has pauses.
        if (static_cast<int>(began * 20) % 2 == 1) {
          const double pause = std::min(end.elapsed() - began, 0.002) * (chance(life) % 80) / 10;
          std::this_thread::sleep_for(std::chrono::duration<double>{pause});
        }
      }
      work.prove();
    }));
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
}

__global__ void sleep_50_ms() {
  for (int millisecond = 0; millisecond < 50; ++millisecond) {
    __nanosleep(1'000'000);
  }
}

void end_a_busy_thread(const bench::trial& on) {
  bench::need(bench::has(on.run, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED), "memory pools");
  const cuda::device_memory_pool pool{cuda::devices[on.run.device()]}; // it keeps what is freed
  bench::tally work;
  work.prove();
  const auto queue = [&](bool wait) {
    void* memory = nullptr;
    sample::check(cudaSetDevice(on.run.device()));
    sample::check(cudaMallocFromPoolAsync(&memory, 4, pool.get(), cudaStreamPerThread));
    sleep_50_ms<<<1, 1, 0, cudaStreamPerThread>>>();
    sample::check(cudaGetLastError());
    work.tick(cudaStreamPerThread);
    sample::check(cudaFreeAsync(memory, cudaStreamPerThread));
    sample::check(wait ? cudaStreamSynchronize(cudaStreamPerThread) : cudaSuccess);
  };
  for (const bool wait : {true, false}) {
    std::async(std::launch::async, queue, wait).get();
  }
  sample::check(cudaDeviceSynchronize());
  work.prove();
}

std::vector<bench::test_case> cases() {
  // First, since its bug has shown only in a new process.
  std::vector<bench::test_case> all{{"a thread that ends with work queued", end_a_busy_thread}};
  // The rarest race comes last, when the other samples of a run have ended.
  std::vector<bench::object_kind> kinds = bench::every_object();
  std::ranges::stable_sort(kinds, {}, &bench::object_kind::race_lives);
  for (const bench::object_kind& kind : kinds) {
    all.push_back({sample::format("{} threads: {}", threads, kind.name),
                   [kind](const bench::trial& on) { churn(kind, on); }});
  }
  return all;
}

void thread_churn(const sample::context& run) {
  const bench::lender parent{run};
  bench::run_cases(run, "thread_churn", cases(), parent.options);
}

int main(int argc, char** argv) {
  setenv("CUDA_CACHE_DISABLE", "1", 1); // or the compiler would run only once
  return sample::main(argc, argv, thread_churn, bench::serve<cases>, {bench::case_flag()});
}
