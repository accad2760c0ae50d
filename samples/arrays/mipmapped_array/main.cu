// A mipmapped array is a chain of arrays, each half the size of the one before, behind one texture.
// A pass proves that each level has the right size, and that sampling it gave that level's texels.
#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

struct read_level {
  __device__ void operator()(cudaTextureObject_t texture, unsigned level, std::size_t side,
                             unsigned* out) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < side * side) {
      // Coordinates run from 0 to 1 on every level. These are the texel's centre.
      const auto centre = [side](std::size_t at) {
        return (static_cast<float>(at) + 0.5F) / static_cast<float>(side);
      };
      out[i] = tex2DLod<unsigned>(texture, centre(i % side), centre(i / side),
                                  static_cast<float>(level));
    }
  }
};

void mipmapped_array(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 3, .host = 1});
  // An H100 allows 32768, at which a level starts at 4 GiB and meets a driver bug.
  const std::size_t most =
      std::min(device.attribute(cuda::device_attributes::max_texture_2d_mipmapped_width), 16384);
  const std::size_t side = std::bit_floor(std::min(static_cast<std::size_t>(std::sqrt(n)), most));
  const auto levels = static_cast<unsigned>(std::bit_width(side));
  const cuda::stream stream{device};

  run.step("1. Allocate {} levels, from {} x {} down to one texel", levels, side, side);
  sample::owner<cudaMipmappedArray_t, cudaFreeMipmappedArray> chain;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  sample::check(cudaMallocMipmappedArray(chain.put(), &format, {side, side, 0}, levels));

  run.step("2. Give each level data of its own");
  bool halved = true;
  for (unsigned level = 0; level < levels; ++level) {
    cudaArray_t array = nullptr; // the chain owns it
    cudaExtent size{};
    sample::check(cudaGetMipmappedArrayLevel(&array, chain.get(), level));
    sample::check(cudaArrayGetInfo(nullptr, &size, nullptr, array));
    halved = halved && size.width == side >> level && size.height == side >> level;

    const std::vector<unsigned> texels = run.pattern(level).take(size.width * size.height);
    const std::size_t row = size.width * sizeof(unsigned);
    sample::check(cudaMemcpy2DToArrayAsync(array, 0, 0, texels.data(), row, row, size.height,
                                           cudaMemcpyDefault, stream.get()));
    stream.sync(); // before `texels` is freed
  }
  run.expect(halved, "each level is half the one before");

  run.step("3. Make one texture for the whole chain");
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeMipmappedArray;
  resource.res.mipmap.mipmap = chain.get();
  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  sampling.filterMode = sampling.mipmapFilterMode = cudaFilterModePoint;
  sampling.maxMipmapLevelClamp = static_cast<float>(levels - 1); // left at 0, every read is level 0
  sample::owner<cudaTextureObject_t, cudaDestroyTextureObject> texture;
  sample::check(cudaCreateTextureObject(texture.put(), &resource, &sampling, nullptr));

  run.step("4. Sample each level");
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), ((side * side) + sample::guard) * sizeof(unsigned)));
  const sample::wait_on_throw waiting{stream}; // the texture must outlive its kernels
  for (unsigned level = 0; level < levels; ++level) {
    const std::size_t width = side >> level;
    const std::size_t count = width * width;
    const sample::guarded out{run, stream, cuda::std::span{memory.get(), count + sample::guard}};
    cuda::launch(stream, sample::distribute<256>(count), read_level{}, texture.get(), level, width,
                 memory.get());
    stream.sync();
    out.expect(sample::format("level {}", level), run.pattern(level));
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, mipmapped_array);
}
