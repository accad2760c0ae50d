// For tests of several GPUs: which ones to use, a pass over their pairs, and checks on each.
#pragma once

#include <bench/hooks.hpp>
#include <bench/pair_ledger.hpp>
#include <bench/plain_memory.cuh>
#include <sample/sample.cuh>

namespace bench {

using gpu_pair = std::pair<cuda::device_ref, cuda::device_ref>;

/// CUDA promises little between MIG instances, so those are left out, unless that leaves nothing.
/// So is a GPU for which this build has no code.
inline std::vector<cuda::device_ref> usable_gpus(const sample::context& run) {
  std::vector<cuda::device_ref> usable;
  for (const cuda::device_ref gpu : cuda::devices) {
    if (run.harness.is_mig_instance(gpu.get())) {
      continue;
    }
    run.step("Look at GPU {}", gpu.get());
    const sample::current_device scope{gpu};
    cudaFuncAttributes loaded{};
    const cudaError_t status = cudaFuncGetAttributes(&loaded, sample::this_program.kernel);
    if (status == cudaErrorNoKernelImageForDevice) {
      cudaGetLastError();
      run.note("GPU {} is left out: this build has no code for it", gpu.get());
      hooks.observe({.behaviour = {{sample::format("GPU {}", gpu.get()), "left out: no code"}}});
    } else {
      sample::check(status);
      usable.push_back(gpu);
    }
  }
  return usable.empty() ? std::vector{cuda::devices[run.device()]} : usable;
}

/// Every ordered pair of those, or only the pairs in which the first can reach the second.
inline std::vector<gpu_pair> gpu_pairs(const sample::context& run, bool with_access = false) {
  std::vector<gpu_pair> pairs;
  const std::vector<cuda::device_ref> gpus = usable_gpus(run);
  for (const cuda::device_ref a : gpus) {
    for (const cuda::device_ref b : gpus) {
      if (a != b && (!with_access || a.has_peer_access_to(b))) {
        pairs.emplace_back(a, b);
      }
    }
  }
  return pairs;
}

/// CUDA does not name the link, but of the two only NVLink carries every atomic.
inline bool is_nvlink(const gpu_pair& pair) {
  int atomics = 0;
  sample::check(cudaDeviceGetP2PAttribute(&atomics, cudaDevP2PAttrNativeAtomicSupported,
                                          pair.first.get(), pair.second.get()));
  return atomics != 0;
}

/// For each pair, enough words that a lap takes half a millisecond or more, and far longer than
/// starting it.
inline auto words_to_time(const sample::context& run, const std::vector<gpu_pair>& pairs,
                          unsigned buffers) {
  const auto words = [&](std::size_t bytes) {
    return run.elements<unsigned>({.device = buffers, .host = 1, .default_bytes = bytes});
  };
  const std::size_t slow = words(32'000'012);
  const std::size_t fast = std::ranges::any_of(pairs, is_nvlink) ? words(256'000'012) : slow;
  return [=](cuda::device_ref a, cuda::device_ref b) { return is_nvlink({a, b}) ? fast : slow; };
}

/// Try plain memory first: if only pools then fail, the link is not at fault.
enum class memory : std::uint8_t { plain, pool };

void each_pair(const sample::context& run, const std::vector<gpu_pair>& pairs, memory kind,
               const auto& work) {
  pair_ledger ledger{run};
  for (const gpu_pair& pair : pairs) {
    const char* code = "wrong_data:peer_pools";
    if (kind == memory::plain) {
      const char* direct = is_nvlink(pair) ? "wrong_data:nvlink" : "wrong_data:peers";
      code = pair.first.has_peer_access_to(pair.second) ? direct : "wrong_data";
    }
    ledger.attempt(pair.first.get(), pair.second.get(), code,
                   [&] { work(pair.first, pair.second); });
  }
  ledger.conclude(kind == memory::plain ? "plain memory" : "pool memory");
}

inline void expect_on_gpu(const sample::context& run, const char* what, const void* memory,
                          int ordinal) {
  cudaPointerAttributes where{};
  sample::check(cudaPointerGetAttributes(&where, memory));
  run.expect_equal(sample::format("the GPU of {}", what),
                   where.type == cudaMemoryTypeDevice ? where.device : -1, ordinal);
}

/// Poisons it. Its place is checked first, since a fill would fail less clearly on the wrong GPU.
inline sample::guarded<unsigned> on_its_gpu(const sample::context& run, const char* what,
                                            cuda::stream_ref stream,
                                            cuda::std::span<unsigned> memory) {
  expect_on_gpu(run, what, memory.data(), stream.device().get());
  return {run, stream, memory};
}

// The count is of those that are right, so that a kernel which never ran cannot pass.
struct count_right {
  template <class Expected>
  __device__ void operator()(cuda::std::span<const unsigned> all, Expected expected,
                             unsigned poison, unsigned* count) const {
    const auto i = cuda::gpu_thread.rank(cuda::grid);
    const bool right =
        i < all.size() && all[i] == (i + sample::guard < all.size() ? expected(i) : poison);
    if (const int in_block = __syncthreads_count(right ? 1 : 0); threadIdx.x == 0) {
      atomicAdd(count, in_block);
    }
  }
};

/// As out.expect(), but its own GPU compares: the host would take longer than the whole test.
void expect_in_place(const sample::context& run, const char* what, cuda::stream_ref stream,
                     const sample::guarded<unsigned>& out, const auto& expected) {
  const cuda::std::span<const unsigned> all = out.with_guard();
  auto memory = cuda::make_buffer<unsigned>(stream, plain_memory{stream.device()},
                                            1 + sample::guard, cuda::no_init);
  const auto count = on_its_gpu(run, "a counter", stream, memory);
  cuda::launch(stream, sample::distribute<1024>(all.size()), count_right{}, all, expected,
               out.fill * 0x01010101U, count.data());
  const unsigned wanted = (count.fill * 0x01010101U) + static_cast<unsigned>(all.size());
  const std::vector<unsigned> counted = count.download();
  if (counted[0] != wanted) {
    out.expect(what, expected); // it says which
  }
  count.expect_on_host(sample::format("the count of right words in {}", what), counted,
                       [&](std::size_t) { return wanted; });
}

} // namespace bench
