// FP16, BF16 and FP8 trade range and precision for size. Widening one to float is exact. Narrowing
// rounds to the nearest, and a tie to the even one; past the range, only FP8 saturates.
// A pass proves every 8- and 16-bit pattern, and the rounding on both sides of every tie.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/std/bit>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cmath>

template <class Format>
__device__ float widen(unsigned bits) {
  Format value;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return static_cast<float>(value);
}

template <class Format>
__device__ float rounded(float x) {
  return static_cast<float>(Format{x});
}

// The test.
// One thread for each pattern. A tie lies halfway between its value and the next pattern's.
template <class Format>
struct convert {
  __device__ void operator()(sample::pattern data, cuda::std::span<proof::conversions> out) const {
    const auto bits = cuda::gpu_thread.rank_as<unsigned>(cuda::grid);
    const float value = widen<Format>(bits);
    const float tie = (value / 2) + (widen<Format>(bits + 1) / 2);
    out[bits] = {.value = value,
                 .round_trip = rounded<Format>(value),
                 .below_tie = rounded<Format>(nextafterf(tie, -INFINITY)),
                 .tie = rounded<Format>(tie),
                 .above_tie = rounded<Format>(nextafterf(tie, INFINITY)),
                 .any = rounded<Format>(cuda::std::bit_cast<float>(data(bits)))};
  }
};

template <class Format>
void show(const sample::context& run, cuda::stream_ref stream, cuda::device_memory_pool_ref pool,
          proof::layout layout) {
  constexpr std::size_t patterns = 1U << (8 * sizeof(Format));
  const sample::output<proof::conversions> out{run, stream, pool, patterns};
  const sample::pattern data = run.pattern(layout.fraction_bits);
  cuda::launch(stream, sample::distribute<256>(patterns), convert<Format>{}, data, out.span());
  out.expect("every pattern", [&](std::size_t bits) {
    return layout.convert(static_cast<unsigned>(bits), data(bits));
  });
  run.note("the largest is {}, and 1 is followed by {}", layout.largest(), layout.after_one());
}

void float_formats(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. FP16: the most precise, but it overflows early");
  show<__half>(run, stream, pool.as_ref(), {.exponent_bits = 5, .fraction_bits = 10});
  run.step("2. BF16: the range of a float, with 8 bits of precision");
  show<__nv_bfloat16>(run, stream, pool.as_ref(), {.exponent_bits = 8, .fraction_bits = 7});
  run.step("3. FP8 E5M2: the range of FP16");
  show<__nv_fp8_e5m2>(run, stream, pool.as_ref(), {.exponent_bits = 5, .fraction_bits = 2});
  run.step("4. FP8 E4M3: one more bit, and no infinity");
  show<__nv_fp8_e4m3>(run, stream, pool.as_ref(), {.exponent_bits = 4, .fraction_bits = 3});
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, float_formats);
}
