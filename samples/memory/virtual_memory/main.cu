// Reserve a large range of addresses, and back it with memory only as it is needed. The buffer then
// grows in place: nothing is copied, and pointers into it stay valid.
// A pass proves that the old data stayed where it was, and that one kernel wrote across the seam.
#include "growing_buffer.cuh"

#include <sample/driver.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>

namespace {

void virtual_memory(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  int supported = 0;
  sample::check(SAMPLE_DRIVER(cuDeviceGetAttribute)(
      &supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, device.get()));
  run.require(supported != 0, "virtual memory management");
  const std::size_t n = run.elements<unsigned>({.device = 3, .host = 2});
  const std::size_t bytes = (n + sample::guard) * sizeof(unsigned);

  const cuda::stream stream{device};
  const auto write = [&](cuda::std::span<unsigned> guarded, sample::pattern data) {
    const std::size_t count = guarded.size() - sample::guard;
    const auto config =
        cuda::make_config(cuda::grid_dims(cuda::ceil_div(count, 256)), cuda::block_dims<256>());
    cuda::fill_bytes(stream, guarded, sample::poison);
    cuda::launch(stream, config, sample::write_pattern{}, data, guarded.first(count));
  };

  run.step("1. Reserve addresses, which costs no memory");
  growing_buffer buffer{device, (2 * bytes) + (std::size_t{1} << 30U)};

  run.step("2. Map a first piece, and write to it");
  buffer.grow_by(bytes);
  const auto first = buffer.words().first(n + sample::guard);
  write(first, run.pattern(0));

  run.step("3. Map a second piece behind it");
  buffer.grow_by(bytes);
  run.expect_data("the old data, through the old pointer", sample::read_back(stream, first), n,
                  run.pattern(0));

  run.step("4. Write all of it with one kernel, across the seam");
  const auto all = buffer.words();
  write(all, run.pattern(1));
  run.expect_data("the new data", sample::read_back(stream, all), all.size() - sample::guard,
                  run.pattern(1));
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, virtual_memory);
}
