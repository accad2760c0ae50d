// The helpers that lessons rely on to be safe and to be able to fail, on a real driver.
#include <runner/identity.hpp>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <chrono>
#include <future>
#include <stdexcept>
#include <thread>

namespace {

struct planted : std::exception {};

// Returns whether `work` threw an Exception.
template <class Exception, class Work>
bool throws(const Work& work) try {
  work();
  return false;
} catch (const Exception&) {
  return true;
}

void abandoned_captures(const sample::context& run, cuda::stream_ref stream, cuda::stream_ref side,
                        const sample::guarded<unsigned>& out) {
  const auto config = sample::distribute<256>(out.span().size());
  for (const unsigned stage : {0, 1, 2}) {
    run.step("1. Throw in a capture: 0 plain, 1 with a fork that is not joined, 2 spoilt ({})",
             stage);
    const auto capture = [&] {
      const sample::end_capture_on_throw safety{stream};
      sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
      cuda::launch(stream, config, sample::triple{}, out.span());
      if (stage >= 1) {
        side.wait(stream);
        cuda::launch(side, config, sample::triple{}, out.span());
      }
      if (stage == 2) {
        run.expect(cudaStreamSynchronize(stream.get()) != cudaSuccess, "a sync spoils it");
      }
      throw planted{};
    };
    run.expect(throws<planted>(capture), "the exception passes");
    run.expect(cudaGetLastError() == cudaSuccess, "no error is left behind");
    cuda::launch(side, config, sample::write_pattern{}, run.pattern(stage), out.span());
    stream.wait(side);
    cuda::launch(stream, config, sample::increment{}, out.span());
    out.expect("what both streams ran afterwards",
               [&](std::size_t i) { return run.pattern(stage)(i) + 1; });
  }
}

void abandoned_work(const sample::context& run, cuda::stream_ref stream) {
  run.step("2. Throw while a stream is busy");
  const auto queue_and_throw = [&] {
    const sample::wait_on_throw waiting{stream};
    cuda::host_launch(stream, [] { std::this_thread::sleep_for(std::chrono::milliseconds{300}); });
    throw planted{};
  };
  run.expect(throws<planted>(queue_and_throw) && stream.is_done(), "it was waited for");
}

void planted_faults(const sample::context& run, cuda::stream_ref stream,
                    cuda::std::span<unsigned> memory) {
  run.step("3. Write one element too few, and one too many");
  const std::size_t n = memory.size() - sample::guard;
  for (const std::size_t count : {n - 1, n + 1}) {
    const sample::guarded out{run, stream, memory};
    cuda::launch(stream, sample::distribute<256>(count), sample::write_pattern{}, run.pattern(9),
                 memory.first(count));
    run.expect(throws<sample::failure>([&] { out.expect("it", run.pattern(9)); }),
               "{} of {} is noticed", count, n);
  }
}

void helpers(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute(cuda::device_attributes::memory_pools_supported), "memory pools");
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const cuda::stream side{device};
  auto memory =
      cuda::make_buffer<unsigned>(stream, pool.as_ref(), 1001 + sample::guard, cuda::no_init);
  const sample::guarded out{run, stream, memory};
  stream.sync();

  abandoned_captures(run, stream, side, out);
  abandoned_work(run, stream);
  planted_faults(run, stream, memory);

  run.step("4. Distribute more elements than an int holds");
  run.expect_equal("the blocks",
                   cuda::block.count(cuda::grid, sample::distribute<256>((1UL << 33U) + 1)),
                   (1UL << 25U) + 1);
  run.expect(throws<std::length_error>([] { sample::distribute<256>(1UL << 40U); }),
             "too many are refused");

  run.step("5. Choose a GPU for a while, on a thread that has none");
  const auto context_afterwards = [&] {
    {
      const sample::current_device scope{device};
    }
    CUcontext context = nullptr;
    sample::check(SAMPLE_DRIVER(cuCtxGetCurrent)(&context));
    return context;
  };
  run.expect(std::async(std::launch::async, context_afterwards).get() == nullptr,
             "it has none again");
  run.expect(context_afterwards() != nullptr, "a thread that had one keeps it");
}

} // namespace

int main(int argc, char** argv) {
  sample::this_program.runner = [](int count, char** words) {
    return runner::run_on_gpu(count, words, {"helpers_gpu", "Tests the lessons' helpers"});
  };
  return sample::main(argc, argv, helpers);
}
