// Another user of the GPU. It prints a line when it is ready, and ends when its input does.
// Usage: gpu_hog memory|time
#include <poll.h>

#include <cstddef>
#include <cstdio>
#include <string_view>

namespace {

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

} // namespace

int main(int argc, char** argv) {
  const bool wants_memory = argc > 1 && std::string_view{argv[1]} == "memory";
  std::size_t free = 0;
  std::size_t total = 0;
  void* held = nullptr;
  if (cudaMemGetInfo(&free, &total) != cudaSuccess ||
      cudaMalloc(&held, wants_memory ? free - (total / 32) - (1U << 30U) : 1) != cudaSuccess) {
    return 1;
  }
  std::puts("ready");
  std::fflush(stdout);
  for (pollfd input{0, POLLIN, 0}; poll(&input, 1, wants_memory ? -1 : 0) == 0;) {
    spin<<<1, 1>>>(20'000'000);
    cudaDeviceSynchronize();
  }
  return 0;
}
