// The driver API has no <<< >>>, so kernels are compiled by themselves and found by name.
#include <cstddef>

extern "C" __global__ void add_to(unsigned* sum, const unsigned* b, std::size_t n) {
  if (const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; i < n) {
    sum[i] += b[i];
  }
}
