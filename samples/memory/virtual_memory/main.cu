// Reserve a large range of addresses, and back it with memory only as it is needed. The buffer then
// grows in place: nothing is copied, and pointers into it stay valid.
// A pass proves that the old data stayed where it was, and that one kernel wrote across the seam.
#include "growing_buffer.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>

namespace {

void virtual_memory(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 3, .host = 2});
  const std::size_t bytes = (n + sample::guard) * sizeof(unsigned);

  const cuda::stream stream{device};

  run.step("1. Reserve addresses, which costs no memory");
  growing_buffer buffer{device, (2 * bytes) + (std::size_t{1} << 30U)};
  const sample::wait_on_throw waiting{stream}; // unmapping does not wait for kernels

  run.step("2. Map a first piece, and write to it");
  buffer.grow_by(bytes);
  const sample::guarded first{run, stream, buffer.words().first(n + sample::guard)};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(0),
               first.span());

  run.step("3. Map a second piece behind it");
  buffer.grow_by(bytes);
  first.expect("the old data, through the old pointer", run.pattern(0));

  run.step("4. Write all of it with one kernel, across the seam");
  const sample::guarded all{run, stream, buffer.words()};
  cuda::launch(stream, sample::distribute<256>(all.span().size()), sample::write_pattern{},
               run.pattern(1), all.span());
  stream.sync(); // before the buffer is unmapped
  all.expect("the new data", run.pattern(1));
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, virtual_memory);
}
