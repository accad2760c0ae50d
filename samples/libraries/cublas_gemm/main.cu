// cuBLASLt multiplies matrices in your buffers, on your stream, with scratch memory from your pool.
// It can add a bias in the same kernel. It expects columns, and C++ stores rows.
// A pass proves the product of floats, and of halves on the tensor cores, exactly.
#include <bench/product.cuh>
#include <bench/shared_library.hpp>
#include <sample/sample.cuh>

#include <cublasLt.h>
#include <cuda/buffer>
#include <cuda/memory_pool>
#include <cuda_fp16.h>

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error{cublasLtGetStatusName(status)};
  }
}

template <class Handle>
auto make(cublasStatus_t (*destroy)(Handle), auto create, auto... arguments) {
  Handle made = nullptr;
  check(create(&made, arguments...));
  return std::unique_ptr<std::remove_pointer_t<Handle>, decltype(destroy)>{made, destroy};
}

// cuBLAS reads a matrix that is stored by rows as its transpose.
template <class T>
auto transposed(int rows, int columns) {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, __half>);
  const cudaDataType type = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_16F;
  return make(cublasLtMatrixLayoutDestroy, cublasLtMatrixLayoutCreate, type, columns, rows,
              columns);
}

// c = a b, plus the bias in each row. a is m x k and b is k x n, and all are stored by rows. Each
// starts at a multiple of 256 bytes, as a buffer does. The stream's GPU must be the current device.
template <class T>
void multiply(cublasLtHandle_t library, cuda::stream_ref stream, cuda::device_memory_pool_ref pool,
              const T* a, const T* b, const float* bias, float* c, int m, int n, int k) {
  const auto how =
      make(cublasLtMatmulDescDestroy, cublasLtMatmulDescCreate, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const auto set = [&](cublasLtMatmulDescAttributes_t which, const auto& value) {
    check(cublasLtMatmulDescSetAttribute(how.get(), which, static_cast<const void*>(&value),
                                         sizeof value));
  };
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);

  const std::size_t most = 32U << 20U; // of workspace, which is what NVIDIA advises for Hopper
  const auto wishes = make(cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreferenceCreate);
  check(cublasLtMatmulPreferenceSetAttribute(wishes.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                             &most, sizeof most));

  // The transpose of a b is that of b times that of a, so b goes first.
  const auto of_a = transposed<T>(m, k);
  const auto of_b = transposed<T>(k, n);
  const auto of_c = transposed<float>(m, n);
  cublasLtMatmulHeuristicResult_t best{};
  int found = 0;
  check(cublasLtMatmulAlgoGetHeuristic(library, how.get(), of_b.get(), of_a.get(), of_c.get(),
                                       of_c.get(), wishes.get(), 1, &best, &found));
  check(found == 0 ? CUBLAS_STATUS_NOT_SUPPORTED : best.state);

  auto workspace = cuda::make_buffer<std::byte>(stream, pool, best.workspaceSize, cuda::no_init);
  const float one = 1;
  const float zero = 0; // times what c held before, which is then not read
  check(cublasLtMatmul(library, how.get(), &one, b, of_b.get(), a, of_a.get(), &zero, c, of_c.get(),
                       c, of_c.get(), &best.algo, workspace.data(), workspace.size(),
                       stream.get()));
} // the workspace is freed in the order of the stream, so after the product

// The test.
template <class T>
void prove(const sample::context& run, cublasLtHandle_t library, bench::product_shape shape) {
  const auto [m, n, k] = shape;
  const bench::exact_product exact{run, shape, sizeof(T)};
  const bench::whole_numbers offsets{run.pattern(sizeof(T) / 2), 1000};
  cuda::device_memory_pool pool{cuda::devices[run.device()]};
  const cuda::stream stream{cuda::devices[run.device()]};
  const bench::input<T> a{stream, pool.as_ref(), 1UL * m * k, exact.a(k)};
  const bench::input<T> b{stream, pool.as_ref(), 1UL * k * n, exact.b_by_rows()};
  const bench::input<float> bias{stream, pool.as_ref(), 1UL * n, offsets};
  const sample::output<float> c{run, stream, pool.as_ref(), 1UL * m * n};
  multiply(library, stream, pool.as_ref(), a.data(), b.data(), bias.data(), c.data(), m, n, k);
  c.expect(sample::format("the {} x {} x {} product", m, n, k),
           [&](std::size_t i) { return exact(i) + offsets(i % shape.n); });
}

void cublas_gemm(const sample::context& run) {
  const auto version = [] { return std::to_string(cublasLtGetVersion()); };
  bench::with_library(run, "cuBLASLt", version, [&] {
    const auto [m, n, k] = bench::ragged_shape(run.elements<float>({.device = 4, .host = 4}));
    const auto library = make(cublasLtDestroy, cublasLtCreate);
    run.step("1. Floats");
    prove<float>(run, library.get(), {m, n, k});
    run.step("2. Halves, in rows that are multiples of 16 bytes, summed as floats");
    prove<__half>(run, library.get(), {m, cuda::round_up(n, 8), cuda::round_up(k, 8)});
  });
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, cublas_gemm);
}
