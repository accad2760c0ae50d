// The driver can call you when the process has gone over its memory budget, so that you free
// caches. This is not a completion callback, and CUDA documents no way to trigger it. A pass proves
// that registering works and does not disturb other work. Delivery is not tested.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <atomic>
#include <utility>

// Counts warnings for as long as it lives.
class budget_watch {
public:
  explicit budget_watch(cuda::device_ref device) : device_{device.get()} {
    const cudaError_t status = cudaDeviceRegisterAsyncNotification(device_, notify, this, &handle_);
    if (status != cudaErrorNotSupported) { // there is no attribute to ask
      sample::check(status);
    }
  }
  budget_watch(const budget_watch&) = delete;
  budget_watch& operator=(const budget_watch&) = delete;
  ~budget_watch() { stop(); }

  [[nodiscard]] bool is_registered() const { return handle_ != nullptr; }
  [[nodiscard]] unsigned warnings() const { return warnings_; }

  cudaError_t stop() {
    return is_registered()
               ? cudaDeviceUnregisterAsyncNotification(device_, std::exchange(handle_, nullptr))
               : cudaSuccess;
  }

private:
  // It runs on the driver's thread. Return within about 10 ms: note the news, and act elsewhere.
  static void notify(cudaAsyncNotificationInfo_t* news, void* self, cudaAsyncCallbackHandle_t) {
    if (news->type == cudaAsyncNotificationTypeOverBudget) {
      ++static_cast<budget_watch*>(self)->warnings_;
    }
  }

  int device_;
  std::atomic<unsigned> warnings_ = 0;
  cudaAsyncCallbackHandle_t handle_ = nullptr;
};

void device_notifications(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});

  run.step("1. Register");
  budget_watch watch{device};
  run.require(watch.is_registered(), "asynchronous notifications");

  run.step("2. Allocate and work as usual");
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> out{run, stream, pool.as_ref(), n};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0),
               out.span());
  out.expect("the data", run.pattern(0));

  run.step("3. Unregister");
  sample::check(watch.stop());
  run.note("{} warnings arrived; delivery cannot be triggered, and is not tested",
           watch.warnings());
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, device_notifications);
}
