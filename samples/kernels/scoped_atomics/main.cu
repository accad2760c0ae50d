// An atomic has a scope: the threads among which it is atomic. The narrowest that is right is the
// cheapest, so count within a block first, and let one thread speak for it to the whole device.
// A pass proves that no update was lost, and that every ticket was drawn exactly once.
#include <sample/sample.cuh>

#include <cuda/algorithm>
#include <cuda/atomic>
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>
#include <array>
#include <span>

using in_block = cuda::atomic_ref<unsigned, cuda::thread_scope_block>;
using on_device = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;
constexpr auto relaxed = cuda::memory_order_relaxed; // atomic, and orders no other memory
constexpr unsigned bins = 256;                       // and as many threads in a block

struct count_bytes {
  __device__ void operator()(cuda::std::span<const unsigned> values,
                             cuda::std::span<unsigned> totals) const {
    __shared__ unsigned counts[bins];
    const auto thread = cuda::gpu_thread.rank(cuda::block);
    counts[thread] = 0;
    __syncthreads();
    const std::size_t stride = cuda::gpu_thread.count(cuda::grid);
    for (std::size_t i = cuda::gpu_thread.rank(cuda::grid); i < values.size(); i += stride) {
      in_block{counts[values[i] % bins]}.fetch_add(1, relaxed);
    }
    __syncthreads();
    on_device{totals[thread]}.fetch_add(counts[thread], relaxed);
  }
};

// What fetch_add returns is unique, which is how threads append to one queue.
struct draw_tickets {
  __device__ void operator()(unsigned* next, cuda::std::span<unsigned> tickets) const {
    __shared__ unsigned wanted;
    __shared__ unsigned first;
    const bool leads = cuda::gpu_thread.rank(cuda::block) == 0;
    const auto i = cuda::gpu_thread.rank(cuda::grid);
    if (leads) {
      wanted = 0;
    }
    __syncthreads();
    const unsigned place = i < tickets.size() ? in_block{wanted}.fetch_add(1, relaxed) : 0;
    __syncthreads();
    if (leads) {
      first = on_device{*next}.fetch_add(wanted, relaxed);
    }
    __syncthreads();
    if (i < tickets.size()) {
      tickets[i] = first + place;
    }
  }
};

// The test.
void scoped_atomics(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  // A ticket has 32 bits.
  const std::size_t n =
      std::min<std::size_t>(run.elements<unsigned>({.device = 2, .host = 1}), ~0U);
  const sample::pattern data = run.pattern(0);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  const sample::output<unsigned> totals{run, stream, pool.as_ref(), bins};
  const sample::output<unsigned> tickets{run, stream, pool.as_ref(), n};

  run.step("1. Count in shared memory, then add each block's counts to the totals");
  cuda::fill_bytes(stream, totals.span(), 0);
  auto values = cuda::make_buffer<unsigned>(stream, pool.as_ref(), n, cuda::no_init);
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, values);
  const auto few_threads = sample::distribute<bins>(cuda::ceil_div(n, 32)); // 32 values for each
  cuda::launch(stream, few_threads, count_bytes{}, values, totals.span());
  std::array<unsigned, bins> expected{};
  for (std::size_t i = 0; i < n; ++i) {
    ++expected[data(i) % bins];
  }
  totals.expect("the totals", [&](std::size_t bin) { return expected[bin]; });

  run.step("2. Draw a ticket in every thread, with one device-wide atomic for each block");
  cuda::fill_bytes(stream, totals.span(), 0);
  cuda::launch(stream, sample::distribute<256>(n), draw_tickets{}, totals.data(), tickets.span());
  auto drawn = tickets.download();
  std::ranges::sort(std::span{drawn}.first(n)); // who got which is not promised
  tickets.expect_on_host("the tickets, in order", drawn,
                         [](std::size_t i) { return static_cast<unsigned>(i); });
  totals.expect("the next ticket",
                [&](std::size_t i) { return i == 0 ? static_cast<unsigned>(n) : 0; });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, scoped_atomics);
}
