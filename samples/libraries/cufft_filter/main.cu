// A long filter is cheapest as a product of spectra. cuFFT's plans run on your stream and use your
// memory, so the whole filter can be captured once as a graph, and launched for each signal.
// A pass proves two signals against a direct convolution, within a bound on the rounding.
#include <bench/numbers.cuh>
#include <bench/shared_library.hpp>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cufft.h>

#include <bit>

using floats = cuda::std::span<const float>;
using pool_ref = cuda::device_memory_pool_ref;

void check(cufftResult status) {
  if (status != CUFFT_SUCCESS) { // cuFFT has no function that names one
    throw std::runtime_error{"cufftResult " + std::to_string(status)};
  }
}

class plan {
public:
  plan(cuda::stream_ref stream, pool_ref pool, int length, cufftType type) {
    check(cufftCreate(&handle_.value));
    handle_.made = true;
    check(cufftSetAutoAllocation(get(), 0)); // or it would call cudaMalloc
    std::size_t bytes = 0;
    check(cufftMakePlan1d(get(), length, type, 1, &bytes));
    check(
        cufftSetWorkArea(get(), workspace_.emplace(stream, pool, bytes + 1, cuda::no_init).data()));
    check(cufftSetStream(get(), stream.get()));
  }
  plan(const plan&) = delete;
  [[nodiscard]] cufftHandle get() const { return handle_.value; }

private:
  struct owned {
    cufftHandle value{};
    bool made = false;
    ~owned() { made ? cufftDestroy(value) : CUFFT_SUCCESS; }
  } handle_;
  std::optional<cuda::device_buffer<std::byte>> workspace_;
};

// Scales `in` to `out`, and cuts it or pads it with zeros.
__global__ void resize(floats in, cuda::std::span<float> out, float scale) {
  if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < out.size()) {
    out[i] = i < in.size() ? scale * in[i] : 0;
  }
}

__global__ void multiply(cuda::std::span<cufftComplex> spectrum, const cufftComplex* by) {
  if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < spectrum.size()) {
    spectrum[i] = cuCmulf(spectrum[i], by[i]);
  }
}

// The stream's GPU must be the current device.
class filter {
public:
  filter(cuda::stream_ref stream, pool_ref pool, floats taps, std::size_t samples)
      : stream_{stream}, pool_{pool},
        length_{length_for(std::bit_ceil(samples + taps.size() - 1))} {
    transform(taps, response_.data());
  }

  // It only queues work, and allocates nothing, so it can be captured.
  void apply(floats in, cuda::std::span<float> out) {
    transform(in, spectrum_.data());
    cuda::launch(stream_, cuda::distribute<256>(bins()), multiply, spectrum_, response_.data());
    check(cufftExecC2R(inverse_.get(), spectrum_.data(), padded_.data()));
    // cuFFT does not divide by the length.
    cuda::launch(stream_, cuda::distribute<256>(length_), resize, padded_, out,
                 1.F / static_cast<float>(length_));
  }

private:
  static int length_for(std::size_t wanted) {
    return wanted <= 1U << 30U ? static_cast<int>(wanted)
                               : throw std::length_error{"too long for cufftMakePlan1d"};
  }
  [[nodiscard]] int bins() const { return (length_ / 2) + 1; } // the rest mirror these

  void transform(floats in, cufftComplex* out) {
    cuda::launch(stream_, cuda::distribute<256>(length_), resize, in, padded_, 1.F);
    check(cufftExecR2C(forward_.get(), padded_.data(), out));
  }

  cuda::stream_ref stream_;
  pool_ref pool_;
  int length_;
  plan forward_{stream_, pool_, length_, CUFFT_R2C};
  plan inverse_{stream_, pool_, length_, CUFFT_C2R};
  cuda::device_buffer<float> padded_{stream_, pool_, 1UL * length_, cuda::no_init};
  cuda::device_buffer<cufftComplex> spectrum_{stream_, pool_, 1UL * bins(), cuda::no_init};
  cuda::device_buffer<cufftComplex> response_{stream_, pool_, 1UL * bins(), cuda::no_init};
};

// The test.
void filter_twice(const sample::context& run) {
  constexpr std::size_t count = 63; // of taps
  const std::size_t n = run.elements<float>({.device = 16, .host = 4, .default_bytes = 1'000'012});
  cuda::device_memory_pool pool{cuda::devices[run.device()]};
  const cuda::stream stream{cuda::devices[run.device()]};
  const bench::whole_numbers tap{run.pattern(0), 8};
  const bench::input<float> taps{stream, pool.as_ref(), count, tap};
  auto signal = cuda::make_buffer<float>(stream, pool.as_ref(), n + sample::guard, cuda::no_init);
  const sample::output<float> out{run, stream, pool.as_ref(), n};

  run.step("1. Make the plans, and the filter's spectrum");
  filter smooth{stream, pool.as_ref(), taps.span(), n};
  const sample::wait_on_throw waiting{stream}; // the plans must outlive their work

  run.step("2. Capture the filter");
  sample::owner<cudaGraph_t, cudaGraphDestroy> graph;
  sample::owner<cudaGraphExec_t, cudaGraphExecDestroy> ready;
  const sample::end_capture_on_throw ending{stream};
  sample::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  smooth.apply({signal.data(), n}, out.span());
  sample::check(cudaStreamEndCapture(stream.get(), graph.put()));
  sample::check(cudaGraphInstantiate(ready.put(), graph.get()));

  for (const unsigned number : {1U, 2U}) {
    run.step("3. Launch it on signal {}", number);
    const bench::whole_numbers at{run.pattern(number), 8};
    cuda::launch(stream, sample::distribute<256>(signal.size()), bench::tabulate{}, signal.data(),
                 n, at);
    sample::check(cudaGraphLaunch(ready.get(), stream.get()));
    // Each of the three transforms has at most 30 stages, and each stage rounds what is at most the
    // largest result. The bound is 0.02, and any wrong term is 1 or more.
    bench::expect_near(run, "the filtered signal", out, [&](std::size_t i) {
      double sum = 0;
      for (std::size_t back = 0; back < count && back <= i; ++back) {
        sum += tap(back) * at(i - back);
      }
      return bench::estimate{sum, 3 * 30 * 0x1p-24 * 8 * 8 * count};
    });
  }
}

void cufft_filter(const sample::context& run) {
  const auto version = [] {
    int number = 0;
    check(cufftGetVersion(&number));
    return std::to_string(number);
  };
  bench::with_library(run, "cuFFT", version, [&] { filter_twice(run); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, cufft_filter);
}
