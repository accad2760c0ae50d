// Relays one block of data through each form of copy, launch and graph node. Its campaign shows
// that the fault driver can damage all of them.
#include <runner/identity.hpp>
#include <sample/sample.cuh>

#include <cuda/devices>

#include <memory>

namespace {

using sample::check;

constexpr std::size_t width = 16;
constexpr std::size_t height = 8;
constexpr std::size_t depth = 4;
constexpr std::size_t n = width * height * depth;
constexpr std::size_t row = width * sizeof(unsigned);
constexpr std::size_t bytes = n * sizeof(unsigned);
constexpr std::size_t stages = 12;

template <class Handle, class Free>
auto own(Handle handle, Free free) {
  return std::unique_ptr<std::remove_pointer_t<Handle>, Free>{handle, free};
}

__global__ void increment(unsigned* data) {
  ++data[threadIdx.x];
}

auto make_array(cudaExtent extent) {
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned>();
  check(cudaMalloc3DArray(&array, &format, extent));
  return own(array, cudaFreeArray);
}

cudaPitchedPtr as_volume(unsigned* memory) {
  return {memory, row, width, height};
}

// Each of these moves stage[0] to stage[2].
void through_batches(cudaStream_t stream, unsigned* stage) {
  const std::array<void*, 2> to{stage + n, stage + n + (n / 2)};
  const std::array<const void*, 2> from{stage, stage + (n / 2)};
  const std::array sizes{bytes / 2, bytes / 2};
  cudaMemcpyAttributes order{};
  order.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  check(cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), 2, order, stream));

  cudaMemcpy3DBatchOp piece{};
  piece.src.type = piece.dst.type = cudaMemcpyOperandTypePointer;
  piece.src.op.ptr.ptr = stage + n;
  piece.dst.op.ptr.ptr = stage + (2 * n);
  piece.extent = {row, height, depth};
  piece.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  check(cudaMemcpy3DBatchAsync(1, &piece, 0, stream));
}

void through_shapes(cudaStream_t stream, unsigned* stage) {
  check(cudaMemcpy2DAsync(stage + n, row, stage, row, row, height * depth, cudaMemcpyDefault,
                          stream));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = as_volume(stage + n);
  copy.dstPtr = as_volume(stage + (2 * n));
  copy.extent = {row, height, depth};
  copy.kind = cudaMemcpyDefault;
  check(cudaMemcpy3DAsync(&copy, stream));
}

void through_arrays(cudaStream_t stream, unsigned* stage) {
  const auto flat = make_array({width, height * depth, 0});
  check(cudaMemcpy2DToArrayAsync(flat.get(), 0, 0, stage, row, row, height * depth,
                                 cudaMemcpyDefault, stream));
  check(cudaMemcpy2DFromArrayAsync(stage + n, row, flat.get(), 0, 0, row, height * depth,
                                   cudaMemcpyDefault, stream));

  const auto solid = make_array({width + 1, height + 1, depth + 1});
  cudaMemcpy3DParms in{};
  in.extent = {width, height, depth};
  in.kind = cudaMemcpyDefault;
  cudaMemcpy3DParms out = in;
  in.srcPtr = as_volume(stage + n);
  in.dstArray = out.srcArray = solid.get();
  in.dstPos = out.srcPos = {1, 1, 1};
  out.dstPtr = as_volume(stage + (2 * n));
  check(cudaMemcpy3DAsync(&in, stream));
  check(cudaMemcpy3DAsync(&out, stream));
  check(cudaStreamSynchronize(stream));
}

// It also increments the data, poisons stage[3], and sets `called` on the host.
void through_graph(cudaStream_t stream, unsigned* stage, bool& called) {
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  check(cudaMemcpyAsync(stage + n, stage, bytes, cudaMemcpyDefault, stream));
  increment<<<1, n, 0, stream>>>(stage + n);
  check(cudaMemcpyAsync(stage + (2 * n), stage + n, bytes, cudaMemcpyDefault, stream));
  check(cudaMemsetAsync(stage + (3 * n), sample::poison, bytes, stream));
  check(cudaLaunchHostFunc(stream, [](void* flag) { *static_cast<bool*>(flag) = true; }, &called));
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(stream, &graph));
  const auto graph_owner = own(graph, cudaGraphDestroy);
  cudaGraphExec_t runnable = nullptr;
  check(cudaGraphInstantiate(&runnable, graph));
  const auto runnable_owner = own(runnable, cudaGraphExecDestroy);
  check(cudaGraphLaunch(runnable, stream));
}

void every_operation(const sample::context& run) {
  static bool called = false; // a failed run may leave the host node queued
  const cuda::stream stream{cuda::devices[run.device()]};
  unsigned* memory = nullptr;
  check(cudaMalloc(&memory, stages * bytes));
  const auto memory_owner = own(memory, cudaFree);
  const auto stage = [memory](std::size_t number) { return memory + (number * n); };
  const sample::pattern data = run.pattern(0);

  run.step("1. Relay the data");
  check(cudaMemcpy(stage(0), data.take(n).data(), bytes, cudaMemcpyHostToDevice));
  check(cudaStreamSynchronize(nullptr));
  check(cudaMemcpyPeerAsync(stage(1), run.device(), stage(0), run.device(), bytes, stream.get()));
  increment<<<1, n, 0, stream.get()>>>(stage(1));
  check(cudaGetLastError());
  through_batches(stream.get(), stage(1));
  through_shapes(stream.get(), stage(3));
  through_arrays(stream.get(), stage(5));
  through_graph(stream.get(), stage(7), called);
  check(cudaMemset2DAsync(stage(11), row, sample::poison, row, height * depth, stream.get()));
  stream.sync();

  std::vector<unsigned> result(3 * n);
  check(cudaMemcpy(result.data(), stage(9), 3 * bytes, cudaMemcpyDeviceToHost));
  run.expect_data("the relayed data", result, n, [&](std::size_t i) { return data(i) + 2; });
  run.expect(called, "the host node ran");
}

} // namespace

int main(int argc, char** argv) {
  sample::this_program.runner = [](int count, char** words) {
    return runner::run_on_gpu(count, words, {"every_operation", "Exercises the fault driver"});
  };
  return sample::main(argc, argv, every_operation);
}
