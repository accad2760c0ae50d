// With no hint at all, managed memory still works: each side faults in the pages that it touches.
// That moves even data which is about to be overwritten, unless the program discards it first.
// A pass proves the data after each kind of move, and where the driver last prefetched it to.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>

#include <algorithm>
#include <array>

using words = cuda::std::span<unsigned>;

// Attaching moves nothing. It promises that only this stream will use the memory, so that on any
// system the host may touch it while other streams are busy.
auto allocate_for(cuda::stream_ref stream, std::size_t count) {
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMallocManaged(memory.put(), count * sizeof(unsigned), cudaMemAttachHost));
  sample::check(cudaStreamAttachMemAsync(stream.get(), memory.get(), 0, cudaMemAttachSingle));
  stream.sync();
  return memory;
}

int last_prefetched_to(words range) {
  int where = 0;
  sample::check(cudaMemRangeGetAttribute(&where, sizeof where,
                                         cudaMemRangeAttributeLastPrefetchLocation, range.data(),
                                         range.size_bytes()));
  return where;
}

void managed_paging(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // Two buffers are on the GPU. Ask for room for four: managed memory must never fill it.
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 2});
  const sample::pattern data = run.pattern(0);
  const auto config = sample::distribute<256>(n);

  const cuda::stream stream{device};
  const auto in_memory = allocate_for(stream, n);
  const auto out_memory = allocate_for(stream, n + sample::guard);
  const sample::wait_on_throw waiting{stream};
  const words in{in_memory.get(), n};
  const words out{out_memory.get(), n + sample::guard};
  std::array<void*, 2> ranges{in.data(), out.data()};
  std::array sizes{in.size_bytes(), n * sizeof(unsigned)};
  const cudaMemLocation gpu{cudaMemLocationTypeDevice, device.get()};
  const cudaMemLocation host{cudaMemLocationTypeHost, 0};

  run.step("1. Write on the host, compute on the GPU and read on the host, all by page faults");
  data.write_to(in.data(), n);
  std::fill_n(out.data(), out.size(), sample::poison_word);
  cuda::launch(stream, config, sample::triple{}, in, out.first(n));
  stream.sync();
  run.expect_data("the output", out, n, [&](std::size_t i) { return 3 * data(i); });
  run.expect(last_prefetched_to(in) == cudaInvalidDeviceId, "nothing was prefetched");

  run.step("2. Give the output pages on the GPU, without moving its old contents there");
  sample::check(
      cudaMemDiscardAndPrefetchBatchAsync(&ranges[1], &sizes[1], 1, gpu, 0, stream.get()));
  cuda::launch(stream, config, sample::invert{}, in, out.first(n));

  run.step("3. Bring both back in one call");
  sample::check(cudaMemPrefetchBatchAsync(ranges.data(), sizes.data(), 2, host, 0, stream.get()));
  stream.sync();
  run.expect(last_prefetched_to(in) == cudaCpuDeviceId &&
                 last_prefetched_to(out.first(n)) == cudaCpuDeviceId,
             "both went to the host");
  run.expect_data("the new output", out, n, [&](std::size_t i) { return ~data(i); });

  run.step("4. Discard the input, which is undefined until it is written again");
  sample::check(cudaMemDiscardBatchAsync(ranges.data(), sizes.data(), 1, 0, stream.get()));
  cuda::launch(stream, config, sample::write_pattern{}, run.pattern(1), in);
  stream.sync();
  run.expect_data("its new contents", in, n, run.pattern(1));
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, managed_paging);
}
