// The stack is a third area of fixed size. This recursion needs a larger one, and reads a table in
// constant memory.
#pragma once

#include <sample/sample.cuh>

#include <vector>

namespace recursion {

inline constexpr unsigned depth = 20;
static __constant__ unsigned weights[depth]; // fast when a whole warp reads the same one

// NOLINTNEXTLINE(misc-no-recursion): the compiler cannot size the stack for it, which is the lesson
static __device__ __noinline__ unsigned descend(unsigned x, unsigned level) {
  volatile unsigned frame[16]; // so that 20 levels need more than the default of 1 KiB
  frame[x % 16] = x * weights[level];
  return (level + 1 == depth ? 0 : 3 * descend(x + 2, level + 1)) + frame[x % 16];
}

static __global__ void recurse(cuda::std::span<unsigned> out) {
  const auto i = cuda::gpu_thread.rank_as<unsigned>(cuda::grid);
  out[i] = descend(i, 0);
}

inline unsigned descent(const std::vector<unsigned>& table, std::size_t start) {
  unsigned sum = 0;
  for (std::size_t level = table.size(); level-- > 0;) {
    sum = (3 * sum) + (static_cast<unsigned>(start + (2 * level)) * table[level]);
  }
  return sum;
}

inline void test(const sample::context& run, cuda::stream_ref stream,
                 const sample::guarded<unsigned>& out) {
  run.step("3. Recurse {} deep, over a table in constant memory", depth);
  const std::vector<unsigned> table = run.pattern(1).take(depth);
  const sample::wait_on_throw waiting{stream};
  sample::check(cudaMemcpyToSymbolAsync(weights, table.data(), sizeof weights, 0,
                                        cudaMemcpyHostToDevice, stream.get()));
  cuda::launch(stream, sample::distribute<256>(out.span().size()), recurse, out.span());
  out.expect("the sums", [&](std::size_t i) { return descent(table, i); });
}

} // namespace recursion
