#pragma once

#include <sample/sample.cuh>

// A library's cudaMallocAsync takes from the GPU's current pool, and cannot reuse another's memory.
inline void share_with_classic_code(const sample::context& run, cuda::stream_ref stream,
                                    cuda::device_memory_pool_ref pool, std::size_t n) {
  cudaMemPool_t before = nullptr;
  sample::check(cudaDeviceGetMemPool(&before, run.device()));
  sample::check(cudaDeviceSetMemPool(run.device(), pool.get()));
  const sample::finally restore{[&] { cudaDeviceSetMemPool(run.device(), before); }};

  const std::size_t used = pool.attribute(cuda::memory_pool_attributes::used_mem_current);
  unsigned* words = nullptr;
  sample::check(cudaMallocAsync(&words, (n + sample::guard) * sizeof(unsigned), stream.get()));
  const sample::finally allocated{[&] { cudaFreeAsync(words, stream.get()); }};
  run.expect(pool.attribute(cuda::memory_pool_attributes::used_mem_current) > used,
             "the memory came from our pool");
  const sample::pattern data = run.pattern(100);
  const sample::guarded out{run, stream, cuda::std::span{words, n + sample::guard}};
  cuda::launch(stream, sample::distribute<256>(n), sample::write_pattern{}, data, out.span());
  out.expect("what was written to it", data);
}
