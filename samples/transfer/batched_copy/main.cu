// A copy costs microseconds however small it is, so thousands of small ones leave the bus idle.
// Here scattered pieces of pinned memory are packed on the GPU by a loop, by one batch call, and by
// one kernel that reads them itself.  A pass proves every piece of all three.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <vector>

using words = cuda::std::span<unsigned>;
using pieces = cuda::std::span<const words>;

constexpr std::size_t piece_words = 1024; // the last piece may be shorter

void check(cudaError_t status,
           cuda::std::source_location where = cuda::std::source_location::current()) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status), nullptr, where};
  }
}

void by_loop(cuda::stream_ref stream, pieces from, unsigned* to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    check(cudaMemcpyAsync(to + (i * piece_words), from[i].data(), from[i].size_bytes(),
                          cudaMemcpyHostToDevice, stream.get()));
  }
}

// The pieces of a batch are copied in any order, so none may depend on another.
void by_batch(cuda::stream_ref stream, pieces from, unsigned* to) {
  std::vector<void*> destinations(from.size());
  std::vector<const void*> sources(from.size());
  std::vector<std::size_t> sizes(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    destinations[i] = to + (i * piece_words);
    sources[i] = from[i].data();
    sizes[i] = from[i].size_bytes();
  }
  cudaMemcpyAttributes attributes{};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  std::size_t first = 0; // the attributes apply from this piece on
  check(cudaMemcpyBatchAsync(destinations.data(), sources.data(), sizes.data(), from.size(),
                             &attributes, &first, 1, stream.get()));
}

// A block for each piece, and 16 bytes for each thread. So each piece must be aligned to 16, and no
// longer than piece_words. The GPU reads the list of pieces too, which must therefore be pinned.
struct gather {
  __device__ void operator()(pieces from, unsigned* packed) const {
    const words piece = from[cuda::block.rank(cuda::grid)];
    unsigned* to = packed + (cuda::block.rank(cuda::grid) * piece_words);
    const std::size_t first = 4 * cuda::gpu_thread.rank_as<std::size_t>(cuda::block);
    if (first + 4 <= piece.size()) {
      *reinterpret_cast<uint4*>(&to[first]) = *reinterpret_cast<uint4*>(&piece[first]);
    } else {
      for (std::size_t i = first; i < piece.size(); ++i) {
        to[i] = piece[i];
      }
    }
  }
};

void by_kernel(cuda::stream_ref stream, pieces from, unsigned* to) {
  const auto config =
      cuda::make_config(cuda::grid_dims(from.size()), cuda::block_dims<piece_words / 4>());
  cuda::launch(stream, config, gather{}, from, to);
}

// The test.
void batched_copy(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 1, .host = 4});

  // Keep this thread, and the pinned memory, on the NUMA node that is nearest to the GPU.
  const int node = sample::run_on_numa_node(device.attribute<cudaDevAttrHostNumaId>());
  cuda::pinned_memory_pool pinned{node};
  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};

  run.step("1. Scatter the data over pinned memory, in pieces that are out of order");
  const proof::scattered source{run, stream, pinned.as_ref(), n, piece_words};

  const auto pack = [&](auto way) {
    const sample::output<unsigned> packed{run, stream, pool.as_ref(), n};
    way(stream, source.pieces(), packed.data());
    packed.expect("the pieces", source.data);
  };
  run.step("2. A loop of cudaMemcpyAsync");
  pack(by_loop);
  run.step("3. One cudaMemcpyBatchAsync");
  pack(by_batch);
  run.step("4. One gather kernel");
  pack(by_kernel);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, batched_copy);
}
