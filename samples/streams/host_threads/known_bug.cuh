// Some drivers hang a thread that ends while its own default stream is still busy. One that waits
// for the stream first ends as it should, which is the workaround.
#pragma once

#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <chrono>
#include <future>

namespace known_bug {

struct linger {
  __device__ void operator()() const {
    for (int millisecond = 0; millisecond < 50; ++millisecond) {
      __nanosleep(1'000'000);
    }
  }
};

inline void queue_work(cuda::device_ref device, cuda::device_memory_pool_ref pool,
                       sample::pattern data, cuda::std::span<unsigned> out, bool wait) {
  sample::check(cudaSetDevice(device.get()));
  const cuda::stream_ref stream{cudaStreamPerThread};
  const auto config = sample::distribute<32>(out.size());
  auto scratch = cuda::make_buffer<unsigned>(stream, pool, out.size(), cuda::no_init);
  cuda::launch(stream, config, linger{});
  cuda::launch(stream, config, sample::write_pattern{}, data, scratch);
  cuda::launch(stream, config, sample::multiply_add<1, 0>{}, scratch, out);
  scratch.destroy();
  if (wait) {
    stream.sync();
  }
}

// A thread that hangs in the driver cannot be stopped, but its process can.
inline void in_child(const sample::context& run, sample::partner& parent) {
  const cuda::device_ref device = cuda::devices[run.device()];
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> out{run, stream, pool.as_ref(), 1};
  stream.sync();
  const auto run_thread = [&](sample::pattern data, bool wait) {
    std::async(std::launch::async, queue_work, device, pool.as_ref(), data, out.span(), wait).get();
  };

  run_thread(run.pattern(0), true);
  out.expect("the word of the thread that waited", run.pattern(0));

  auto ended = std::async(std::launch::async, run_thread, run.pattern(1), false);
  parent.send(ended.wait_for(std::chrono::seconds{4}));
  ended.get();
  sample::check(cudaDeviceSynchronize());
  out.expect("the word of the thread that did not", run.pattern(1));
}

inline void end_a_busy_thread(const sample::context& run) {
  run.require(cuda::devices[run.device()].attribute(cuda::device_attributes::compute_mode) ==
                  cudaComputeModeDefault,
              "a compute mode that allows a second process");
  run.step("1. In a child, end a thread that waits for its stream, and then one that does not");
  sample::partner child{run};
  if (child.receive<std::future_status>() == std::future_status::timeout) {
    throw sample::failure{"known_driver_bug",
                          "a thread with 50 ms of work in its stream had not ended after 4 s"};
  }
  child.join();
}

} // namespace known_bug
