// A stream can write a value to memory, or wait until memory holds one. Unlike an event, a counter
// can be read and written by anyone: a kernel, a network card, or the host with no CUDA call.
// A pass proves that no data was read before its counter said so, by a stream or by the host.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <array>
#include <atomic>
#include <chrono>
#include <thread>

struct counters {
  std::atomic<std::uint32_t> produced, taken, downloaded;
  std::atomic<std::uint64_t> wide;
};

CUdeviceptr address_of(const auto& counter) {
  return reinterpret_cast<CUdeviceptr>(&counter);
}

bool reaches(const std::atomic<std::uint32_t>& counter, std::uint32_t value) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{10};
  while (counter < value && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::yield();
  }
  return counter >= value;
}

void stream_flags(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 1});
  constexpr auto at_least = CU_STREAM_WAIT_VALUE_GEQ; // with "equal", a wait can miss its moment

  sample::owner<counters*, cudaFreeHost> pinned;
  sample::check(cudaMallocHost(pinned.put(), sizeof(counters)));
  std::construct_at(pinned.get());
  counters& shared = *pinned.get();
  cuda::device_memory_pool pool{device};
  const cuda::stream producer{device};
  const cuda::stream consumer{device};
  auto memory =
      cuda::make_buffer<unsigned>(producer, pool.as_ref(), n + sample::guard, cuda::no_init);
  auto host = cuda::make_buffer<unsigned>(consumer, cuda::pinned_default_memory_pool(),
                                          memory.size(), cuda::no_init);
  const sample::wait_on_throw waiting{producer, consumer};
  // A stream's wait has no deadline. Whatever goes wrong, let it go.
  const sample::finally release{[&] {
    shared.produced = 9;
    shared.wide = std::uint64_t{9} << 32U;
  }};

  // CUDA cannot see this order. A wait that is queued before its write could deadlock.
  const auto hand_over = [&](std::uint32_t turn, const auto& write_and_wait) {
    const sample::guarded slot{run, producer, memory};
    cuda::launch(producer, sample::distribute<256>(n), sample::write_pattern{}, run.pattern(turn),
                 slot.span());
    write_and_wait();
    cuda::copy_bytes(consumer, memory, host,
                     {.src_access_order = cuda::source_access_order::stream});
    sample::check(SAMPLE_DRIVER(cuStreamWriteValue32)(consumer.get(), address_of(shared.downloaded),
                                                      turn, 0));
    const bool downloaded = reaches(shared.downloaded, turn);
    run.expect(downloaded, "the host saw the counter reach {}", turn);
    slot.expect_on_host("the download", host, run.pattern(turn));
  };

  run.step("1. One stream writes a counter, another waits for it, and the host polls a third");
  const CUdeviceptr produced = address_of(shared.produced);
  hand_over(1, [&] {
    sample::check(SAMPLE_DRIVER(cuStreamWriteValue32)(producer.get(), produced, 1, 0));
    sample::check(SAMPLE_DRIVER(cuStreamWaitValue32)(consumer.get(), produced, 1, at_least));
  });

  run.step("2. Wait and reply in one call");
  std::array<CUstreamBatchMemOpParams, 2> batch{};
  batch[0].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, produced, {2}, at_least, 0};
  batch[1].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, address_of(shared.taken), {2}, 0, 0};
  hand_over(2, [&] {
    sample::check(SAMPLE_DRIVER(cuStreamWriteValue32)(producer.get(), produced, 2, 0));
    sample::check(SAMPLE_DRIVER(cuStreamBatchMemOp)(consumer.get(), 2, batch.data(), 0));
  });
  run.expect_equal("the reply", shared.taken.load(), 2U);

  int has_wide = 0;
  sample::check(SAMPLE_DRIVER(cuDeviceGetAttribute)(
      &has_wide, CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS, device.get()));
  if (has_wide != 0) {
    run.step("3. Count past 32 bits");
    constexpr std::uint64_t large = std::uint64_t{3} << 32U;
    const CUdeviceptr wide = address_of(shared.wide);
    hand_over(3, [&] {
      sample::check(SAMPLE_DRIVER(cuStreamWriteValue64)(producer.get(), wide, large, 0));
      sample::check(SAMPLE_DRIVER(cuStreamWaitValue64)(consumer.get(), wide, large, at_least));
    });
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, stream_flags);
}
