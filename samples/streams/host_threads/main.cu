// Threads may share a GPU and a pool with no lock. But each has a current device, a default stream
// and a capture mode of its own, and a new thread inherits none of them.
// A pass proves every thread's result, and a capture during which another thread allocated.

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <future>
#include <set>
#include <vector>

constexpr unsigned threads = 8;

struct result {
  cuda::stream_id stream;
  std::vector<unsigned> words;
};

result work(cuda::device_ref device, cuda::device_memory_pool_ref pool, std::size_t n,
            sample::pattern data, std::uint8_t poison) {
  sample::check(cudaSetDevice(device.get()));         // a thread starts on GPU 0
  const cuda::stream_ref stream{cudaStreamPerThread}; // one name, and another stream in each thread
  const sample::wait_on_throw waiting{stream};
  auto memory = cuda::make_buffer<unsigned>(stream, pool, n + sample::guard, cuda::no_init);
  cuda::fill_bytes(stream, memory, poison);
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data,
               cuda::std::span{memory.data(), n});
  result done{stream.id(), sample::read_back(stream, memory)};
  memory.destroy();
  stream.sync(); // some drivers hang a thread that ends while this stream is busy
  return done;
}

// While any thread captures in the global mode, cudaMalloc fails in all of them, and spoils the
// capture. A thread whose calls have nothing to do with the graph says so, as allocators do.
void allocate_beside_a_capture(cuda::device_ref device, unsigned** memory, std::size_t count) {
  sample::check(cudaSetDevice(device.get()));
  auto mode = cudaStreamCaptureModeRelaxed;
  sample::check(cudaThreadExchangeStreamCaptureMode(&mode));
  const sample::finally restore{[&] { cudaThreadExchangeStreamCaptureMode(&mode); }};
  sample::check(cudaMalloc(memory, count * sizeof(unsigned)));
}

void host_threads(const sample::context& run) {

  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = threads + 1, .host = threads});
  cuda::device_memory_pool pool{device};

  run.step("1. Let {} threads allocate, launch and download at once", threads);
  std::vector<std::future<result>> running; // a future waits for its thread, and passes on a throw
  std::vector<std::uint8_t> poisons;
  for (unsigned thread = 0; thread < threads; ++thread) {
    poisons.push_back(sample::fresh_poison());
    running.push_back(std::async(std::launch::async, work, device, pool.as_ref(), n,
                                 run.pattern(thread), poisons.back()));
  }
  std::set<cuda::stream_id> streams;
  for (unsigned thread = 0; thread < threads; ++thread) {
    const result done = running[thread].get();
    streams.insert(done.stream);
    run.expect_data(sample::format("thread {}", thread), done.words, n, run.pattern(thread),
                    poisons[thread]);
  }
  run.expect_equal("the number of streams", streams.size(), threads);

  run.step("2. Capture, while another thread allocates");
  const cuda::stream stream{device};
  sample::owner<unsigned*, cudaFree> memory; // it cannot be freed until the capture has ended
  const sample::wait_on_throw waiting{stream};
  const sample::end_capture_on_throw safety{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal));
  std::async(std::launch::async, allocate_beside_a_capture, device, memory.put(), n + sample::guard)
      .get();
  auto status = cudaStreamCaptureStatusNone;
  sample::check(cudaStreamIsCapturing(stream.get(), &status));
  run.expect(status == cudaStreamCaptureStatusActive, "the capture is unharmed");
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(threads),
               cuda::std::span{memory.get(), n});
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));

  run.step("3. Run the graph on that memory");
  const sample::guarded out{run, stream, cuda::std::span{memory.get(), n + sample::guard}};
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> runnable;
  sample::check(cudaGraphInstantiate(runnable.put(), graph.get()));
  sample::check(cudaGraphLaunch(runnable.get(), stream.get()));
  stream.sync();
  out.expect("what it wrote", run.pattern(threads));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, host_threads);
}
