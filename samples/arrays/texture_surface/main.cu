// A surface lets a kernel write a CUDA array, and a texture lets one read it. Three descriptors
// make a texture: the resource says which memory, the texture how to sample, the view what type.
// A pass proves every texel, the clamping at the edge, and the view's other format.
#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/std/bit>

#include <cmath>

using words = cuda::std::span<unsigned>;

struct paint {
  __device__ void operator()(cudaSurfaceObject_t surface, unsigned side,
                             sample::pattern data) const {
    const auto at = cuda::gpu_thread.index_as<unsigned>(cuda::grid);
    if (at.x < side && at.y < side) {
      const unsigned texel = data((std::size_t{at.y} * side) + at.x);
      surf2Dwrite(texel, surface, at.x * sizeof texel, at.y); // a surface counts x in bytes
    }
  }
};

struct reverse_channels {
  __device__ void operator()(cudaTextureObject_t texture, unsigned side, words out) const {
    const auto at = cuda::gpu_thread.index_as<unsigned>(cuda::grid);
    if (at.x < side && at.y < side) {
      const auto texel =
          tex2D<uchar4>(texture, static_cast<float>(at.x) + 0.5F, static_cast<float>(at.y) + 0.5F);
      out[(std::size_t{at.y} * side) + at.x] =
          (unsigned{texel.x} << 24U) | (texel.y << 16U) | (texel.z << 8U) | texel.w;
    }
  }
};

// Reads the texel to the right, which for the last column is past the edge.
struct read_shifted {
  __device__ void operator()(cudaTextureObject_t texture, unsigned side, words out) const {
    const auto at = cuda::gpu_thread.index_as<unsigned>(cuda::grid);
    if (at.x < side && at.y < side) {
      // A texel's centre is at +0.5.
      out[(std::size_t{at.y} * side) + at.x] = tex2D<unsigned>(
          texture, static_cast<float>(at.x) + 1.5F, static_cast<float>(at.y) + 0.5F);
    }
  }
};

void texture_surface(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const auto side =
      static_cast<unsigned>(std::sqrt(run.elements<unsigned>({.device = 3, .host = 1})));
  const unsigned most = device.attribute(cuda::device_attributes::max_surface_2d_height);
  run.require(side <= most, sample::format("a surface of {} rows", side));
  const std::size_t n = std::size_t{side} * side;
  const sample::pattern data = run.pattern(0);

  const cuda::stream stream{device};
  const auto config =
      cuda::make_config(cuda::grid_dims(dim3{cuda::ceil_div(side, 32U), cuda::ceil_div(side, 8U)}),
                        cuda::block_dims<32, 8>());
  sample::owner<unsigned*, cudaFree> memory;
  sample::check(cudaMalloc(memory.put(), (n + sample::guard) * sizeof(unsigned)));
  const sample::guarded out{run, stream, words{memory.get(), n + sample::guard}};
  sample::owner<cudaArray_t, cudaFreeArray> array;
  sample::owner<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface;
  sample::owner<cudaTextureObject_t, cudaDestroyTextureObject> texture;
  sample::owner<cudaTextureObject_t, cudaDestroyTextureObject> as_words;
  const sample::wait_on_throw waiting{stream}; // all four must outlive the kernels that use them

  run.step("1. Write an array of four 8-bit channels through a surface");
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  sample::check(cudaMallocArray(array.put(), &format, side, side, cudaArraySurfaceLoadStore));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array.get();
  sample::check(cudaCreateSurfaceObject(surface.put(), &resource));
  cuda::launch(stream, config, paint{}, surface.get(), side, data);

  run.step("2. Read its channels through a texture");
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  sampling.filterMode = cudaFilterModePoint;
  sampling.readMode = cudaReadModeElementType;
  sample::check(cudaCreateTextureObject(texture.put(), &resource, &sampling, nullptr));
  cuda::launch(stream, config, reverse_channels{}, texture.get(), side, out.span());
  out.expect("the reversed channels", [&](std::size_t i) { return cuda::std::byteswap(data(i)); });

  run.step("3. View each texel as one word, and read past the edge");
  cudaResourceViewDesc view{};
  view.format = cudaResViewFormatUnsignedInt1;
  view.width = view.height = side;
  sample::check(cudaCreateTextureObject(as_words.put(), &resource, &sampling, &view));
  cuda::launch(stream, config, read_shifted{}, as_words.get(), side, out.span());
  stream.sync(); // before the textures are destroyed
  out.expect("the shifted image",
             [&](std::size_t i) { return data(i % side == side - 1 ? i : i + 1); });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, texture_surface);
}
