// Prints what a buffer holds that was filled with 1.0. Some releases of CCCL give 1.4013e-45.
#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/memory_pool>

#include <cstdio>

int main() try {
  cudaSetDevice(0);
  cuda::device_memory_pool pool{cuda::devices[0]};
  const cuda::stream stream{cuda::devices[0]};
  const auto ones = cuda::make_buffer<float>(stream, pool.as_ref(), 1000, 1.0F);
  const auto host = cuda::make_buffer<float>(stream, cuda::pinned_default_memory_pool(), ones);
  stream.sync();
  std::printf("%g\n", host.data()[999]);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
