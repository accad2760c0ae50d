// The model of mirror_test.cpp, against the real type on a real GPU.
#include "mirror_model.hpp"

#include <transfer/mirrored_buffer/mirrored_buffer.cuh>

#include <runner/identity.hpp>
#include <sample/sample.cuh>

namespace {

using cuda::std::span;

__global__ void update_words(span<unsigned> words, sample::pattern data, unsigned keep) {
  for (std::size_t i = threadIdx.x; i < words.size(); i += blockDim.x) {
    words[i] = (keep * words[i]) + data(i);
  }
}

__global__ void photograph(span<const unsigned> words, unsigned* film) {
  for (std::size_t i = threadIdx.x; i < words.size(); i += blockDim.x) {
    film[i] = words[i];
  }
}

__global__ void dawdle() {
  __nanosleep(1'000'000);
}

struct rig {
  using mirror = mirrored_buffer<unsigned>;

  cuda::device_memory_pool_ref pool;
  std::array<cuda::stream_ref, 2> streams;
  unsigned* film; // pinned, with room for every photograph of a run
  std::vector<unsigned> expected{};

  [[nodiscard]] mirror make(unsigned which, std::size_t size) const {
    return {{streams.at(which / 2), pool}, size};
  }

  void update(unsigned which, span<unsigned> words, sample::pattern data, unsigned keep) const {
    update_words<<<1, 256, 0, streams.at(which / 2).get()>>>(words, data, keep);
    sample::check(cudaGetLastError());
  }

  void watch(unsigned which, span<const unsigned> words, const std::vector<unsigned>& model) {
    photograph<<<1, 256, 0, streams.at(which / 2).get()>>>(words, film + expected.size());
    sample::check(cudaGetLastError());
    expected.insert(expected.end(), model.begin(), model.end());
  }

  void delay(unsigned which) const {
    dawdle<<<1, 1, 0, streams.at(which / 2).get()>>>();
    sample::check(cudaGetLastError());
  }

  [[nodiscard]] std::size_t finish() const {
    sample::check(cudaDeviceSynchronize());
    return std::equal(expected.begin(), expected.end(), film) ? 0 : 1;
  }
};

template <class Error>
bool resize_throws(rig::mirror& words, std::size_t size) try {
  words.resize(size);
  return false;
} catch (const Error&) {
  return true;
}

void mirror_gpu(const sample::context& run) {
  constexpr unsigned steps = 200;
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute<cudaDevAttrHostMemoryPoolsSupported>() != 0, "pinned memory pools");
  cuda::device_memory_pool pool{device, {.max_pool_size = 64U << 20U}};
  const cuda::stream one{device};
  const cuda::stream other{device};
  auto film = cuda::make_buffer<unsigned>(one, cuda::pinned_default_memory_pool(), steps * 300UL,
                                          cuda::no_init);
  one.sync();

  run.step("1. The model");
  std::string problems;
  for (std::uint64_t seed = 1; seed <= 200 && problems.empty(); ++seed) {
    rig gpu{pool.as_ref(), {one, other}, film.data()};
    problems = mirror_model{gpu, seed}.run(steps);
  }
  run.expect_equal("the list of problems", '[' + problems + ']', std::string{"[]"});

  run.step("2. Resizes that fail");
  const rig gpu{pool.as_ref(), {one, other}, film.data()};
  rig::mirror words = gpu.make(0, 1000);
  gpu.update(0, words.device_read_write(), run.pattern(0), 1);
  run.expect(resize_throws<cuda::cuda_error>(words, 1U << 28U), "one past the pool's cap throws");
  run.expect(resize_throws<std::length_error>(words, (SIZE_MAX / 4) + 2), "one that wraps throws");
  run.expect_data("the old contents", words.host_read(), 1000, run.pattern(0));
}

} // namespace

int main(int argc, char** argv) {
  sample::this_program.runner = [](int count, char** words) {
    return runner::run_on_gpu(count, words,
                              {"mirror_gpu", "Tests mirrored_buffer against a model"});
  };
  return sample::main(argc, argv, mirror_gpu);
}
