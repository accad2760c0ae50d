// The part of the fake libcuda.so.1 that moves data. Its "device" is host memory.
#include <cuda.h>

#include <cstring>
#include <map>
#include <string>

namespace {

char* bytes_at(CUdeviceptr address) {
  return reinterpret_cast<char*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

// The parameter names are the header's.
extern "C" {

CUresult cuCtxSynchronize() {
  return CUDA_SUCCESS;
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream /*hStream*/) {
  std::memcpy(bytes_at(dst), bytes_at(src), ByteCount);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream /*hStream*/) {
  std::memset(bytes_at(dstDevice), uc, N);
  return CUDA_SUCCESS;
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D* pCopy) {
  const CUDA_MEMCPY3D& c = *pCopy;
  for (size_t z = 0; z < c.Depth; ++z) {
    for (size_t y = 0; y < c.Height; ++y) {
      const size_t to = ((((c.dstZ + z) * c.dstHeight) + c.dstY + y) * c.dstPitch) + c.dstXInBytes;
      const size_t from = (((z * c.srcHeight) + y) * c.srcPitch);
      cuMemcpyAsync(c.dstDevice + to, c.srcDevice + from, c.WidthInBytes, nullptr);
    }
  }
  return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char* symbol, void** pfn, int /*cudaVersion*/, cuuint64_t /*flags*/,
                          CUdriverProcAddressQueryResult* /*symbolStatus*/) {
  static const std::map<std::string, void*> functions{
      {"cuGetProcAddress", reinterpret_cast<void*>(&cuGetProcAddress)},
      {"cuMemcpyAsync", reinterpret_cast<void*>(&cuMemcpyAsync)}};
  const auto found = functions.find(symbol);
  *pfn = found == functions.end() ? nullptr : found->second;
  return *pfn == nullptr ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

} // extern "C"
