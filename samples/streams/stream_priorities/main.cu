// When a block finishes, the GPU starts the next from the stream with the highest priority. Urgent
// work then overtakes a long kernel, though it never interrupts a block that is running.
// A pass proves the priorities and the results of both streams. The gain is only reported.
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <chrono>
#include <vector>

namespace {

constexpr unsigned passes = 6; // the first is a warm-up
constexpr unsigned long_rounds = 20'000;
constexpr std::size_t urgent_size = 1000;

// Each round is x = a * x + c, so the host can do any number of them in one step.
constexpr unsigned a = 1664525;
constexpr unsigned c = 1013904223;

struct churn {
  __device__ void operator()(cuda::std::span<unsigned> data, unsigned rounds) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < data.size()) {
      unsigned x = data[i];
#pragma unroll 1 // or the compiler takes the host's short cut
      for (unsigned round = 0; round < rounds; ++round) {
        x = (a * x) + c;
      }
      data[i] = x;
    }
  }
};

auto after_rounds(sample::pattern data, unsigned rounds) {
  unsigned scale = 1;
  unsigned offset = 0;
  for (unsigned round = 0; round < rounds; ++round) {
    scale *= a;
    offset = (a * offset) + c;
  }
  return [=](std::size_t i) { return (scale * data(i)) + offset; };
}

auto threads_for(std::size_t n) {
  return cuda::make_config(cuda::grid_dims(cuda::ceil_div(n, 256)), cuda::block_dims<256>());
}

// Returns the median time, in seconds, that short work waits behind long work.
double race(const sample::context& run, cuda::device_memory_pool_ref pool, cuda::stream_ref slow,
            cuda::stream_ref urgent, std::size_t n, unsigned number) {
  const auto poison = static_cast<std::uint8_t>(sample::poison + number); // not the last race's
  const sample::pattern data = run.pattern(number);
  const auto prepare = [&](cuda::stream_ref stream, std::size_t count) {
    auto buffer = cuda::make_buffer<unsigned>(stream, pool, count + sample::guard, cuda::no_init);
    cuda::fill_bytes(stream, buffer, poison);
    cuda::launch(stream, threads_for(count), sample::write_pattern{}, data,
                 cuda::std::span{buffer.data(), count});
    return buffer;
  };
  auto big = prepare(slow, n);
  auto small = prepare(urgent, urgent_size);

  std::vector<double> seconds;
  for (unsigned pass = 0; pass < passes; ++pass) {
    cuda::launch(slow, threads_for(n), churn{}, cuda::std::span{big.data(), n}, long_rounds);
    const auto start = std::chrono::steady_clock::now();
    cuda::launch(urgent, threads_for(urgent_size), churn{},
                 cuda::std::span{small.data(), urgent_size}, 1U);
    urgent.sync();
    seconds.push_back(
        std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count());
    slow.sync();
  }
  run.expect_data("the long work", sample::read_back(slow, big), n,
                  after_rounds(data, passes * long_rounds), poison);
  run.expect_data("the urgent work", sample::read_back(urgent, small), urgent_size,
                  after_rounds(data, passes), poison);
  return sample::median({seconds.begin() + 1, seconds.end()});
}

void stream_priorities(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  run.require(device.attribute(cuda::device_attributes::stream_priorities_supported),
              "stream priorities");
  const std::size_t n =
      run.elements<unsigned>({.device = 2, .host = 1, .default_bytes = 16'000'012});

  run.step("1. Make streams at both ends of the range");
  int least = 0;
  int greatest = 0; // the smaller number
  sample::check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cuda::device_memory_pool pool{device};
  const cuda::stream background{device, least};
  const cuda::stream ordinary{device, least};
  const cuda::stream urgent{device, greatest};
  run.expect_equal("the background's priority", background.priority(), least);
  run.expect_equal("the urgent priority", urgent.priority(), greatest);

  run.step("2. Queue short work behind long work, at the same priority");
  const double same = race(run, pool.as_ref(), background, ordinary, n, 0);

  run.step("3. Do the same from the urgent stream");
  const double higher = race(run, pool.as_ref(), background, urgent, n, 1);

  run.metric("same_priority", same * 1e6, "us", sample::better::lower);
  run.metric("high_priority", higher * 1e6, "us", sample::better::lower);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, stream_priorities);
}
