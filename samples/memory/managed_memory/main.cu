// Managed memory follows whoever touches it, one page fault at a time. Advice says where it should
// live, and a prefetch moves it there in one go, before the faults.
// A pass proves that each side saw the other's writes, and that the driver recorded every hint.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>

#include <algorithm>

using words = cuda::std::span<unsigned>;

auto allocate_managed(std::size_t count) {
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMallocManaged(memory.put(), count * sizeof(unsigned)));
  return memory;
}

int attribute(words range, cudaMemRangeAttribute which) {
  int value = 0;
  sample::check(
      cudaMemRangeGetAttribute(&value, sizeof value, which, range.data(), range.size_bytes()));
  return value;
}

void managed_memory(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // Two buffers are on the GPU. Ask for room for four: managed memory must never fill it.
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 2});
  const sample::pattern data = run.pattern(0);
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, device.get()};
  const cudaMemLocation host{cudaMemLocationTypeHost, 0};

  const cuda::stream stream{device};
  const auto in_memory = allocate_managed(n);
  const auto out_memory = allocate_managed(n + sample::guard);
  const words in{in_memory.get(), n};
  const words out{out_memory.get(), n + sample::guard};
  const auto prefetch = [&](words range, cudaMemLocation to) {
    sample::check(cudaMemPrefetchAsync(range.data(), range.size_bytes(), to, 0, stream.get()));
  };

  run.step("1. Write on the host");
  data.write_to(in.data(), n);
  std::fill_n(out.data(), out.size(), sample::poison_word);

  run.step("2. Advise: the input is only read, and the output belongs on the GPU");
  sample::check(cudaMemAdvise(in.data(), in.size_bytes(), cudaMemAdviseSetReadMostly, gpu));
  sample::check(
      cudaMemAdvise(out.data(), out.size_bytes(), cudaMemAdviseSetPreferredLocation, gpu));
  run.expect(attribute(in, cudaMemRangeAttributeReadMostly) == 1, "the input is read-mostly");
  run.expect_equal("the output's preferred GPU",
                   attribute(out, cudaMemRangeAttributePreferredLocation), device.get());

  run.step("3. Prefetch both, and run a kernel on the same pointers");
  prefetch(in, gpu);
  prefetch(out, gpu);
  cuda::launch(stream, sample::distribute<256>(n), sample::triple{}, in, out);
  stream.sync();
  run.expect_equal("the GPU of the last prefetch",
                   attribute(out, cudaMemRangeAttributeLastPrefetchLocation), device.get());

  run.step("4. Prefetch the output back, and read it on the host");
  prefetch(out, host);
  stream.sync();
  run.expect(attribute(out, cudaMemRangeAttributeLastPrefetchLocation) == cudaCpuDeviceId,
             "the last prefetch was to the host");
  run.expect_data("the output", out, n, [&](std::size_t i) { return 3 * data(i); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, managed_memory);
}
