// Reserve a large range of addresses, and back it with memory only as it is needed. The buffer then
// grows in place: nothing is copied, and pointers into it stay valid.
// A pass proves that the old data stayed where it was, and that one kernel wrote across the seam.
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>

#include <stdexcept>
#include <utility>
#include <vector>

// Let your kernels end before it does.
class growing_buffer {
public:
  growing_buffer(cuda::device_ref device, std::size_t max_bytes) {
    kind_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind_.location = {CU_MEM_LOCATION_TYPE_DEVICE, device.get()};
    sample::check(SAMPLE_DRIVER(cuMemGetAllocationGranularity)(&step_, &kind_,
                                                               CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    reserved_ = cuda::round_up(max_bytes, step_);
    sample::check(SAMPLE_DRIVER(cuMemAddressReserve)(&base_, reserved_, 0, 0, 0));
  }
  growing_buffer(const growing_buffer&) = delete;
  growing_buffer& operator=(const growing_buffer&) = delete;
  ~growing_buffer() {
    for (const auto& [address, bytes] : pieces_) {
      SAMPLE_DRIVER(cuMemUnmap)(address, bytes);
    }
    SAMPLE_DRIVER(cuMemAddressFree)(base_, reserved_);
  }

  // If this throws, the buffer is as it was.
  void grow_by(std::size_t at_least) {
    if (at_least > reserved_ - size_) {
      throw std::length_error{"the buffer would outgrow its reserved addresses"};
    }
    const std::size_t bytes = cuda::round_up(at_least, step_);
    const CUdeviceptr address = base_ + size_;
    pieces_.reserve(pieces_.size() + 1);

    sample::owner<CUmemGenericAllocationHandle, SAMPLE_DRIVER(cuMemRelease)> memory;
    sample::check(SAMPLE_DRIVER(cuMemCreate)(memory.put(), bytes, &kind_, 0));
    sample::check(
        SAMPLE_DRIVER(cuMemMap)(address, bytes, 0, memory.get(), 0)); // which keeps it alive

    const CUmemAccessDesc access{kind_.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    if (const CUresult opened = SAMPLE_DRIVER(cuMemSetAccess)(address, bytes, &access, 1);
        opened != CUDA_SUCCESS) {
      SAMPLE_DRIVER(cuMemUnmap)(address, bytes);
      sample::check(opened);
    }
    pieces_.emplace_back(address, bytes);
    size_ += bytes;
  }

  [[nodiscard]] cuda::std::span<unsigned> words() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {reinterpret_cast<unsigned*>(base_), size_ / sizeof(unsigned)};
  }

private:
  CUmemAllocationProp kind_{};
  CUdeviceptr base_ = 0;
  std::size_t step_ = 0;
  std::size_t reserved_ = 0;
  std::size_t size_ = 0;
  std::vector<std::pair<CUdeviceptr, std::size_t>> pieces_;
};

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

int main(int argc, char** argv) {
  return sample::main(argc, argv, virtual_memory);
}
