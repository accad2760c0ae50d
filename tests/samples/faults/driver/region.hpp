// The destination of a copy of any shape, and the damage that can be done to it.
#pragma once

#include <cuda.h>

#include <cstddef>

namespace fault {

struct region {
  CUdeviceptr address{}; // of the first byte, in linear memory
  std::size_t width{};   // in bytes
  std::size_t height = 1;
  std::size_t depth = 1;
  CUarray array{}; // if set, the rest give the first element in it
  std::size_t x{}; // in bytes
  std::size_t y{};
  std::size_t z{};
  CUarray source_array{}; // a copy from an array is made of whole elements too
};

/// The bytes in one element of an array; 1 for none.
std::size_t element_size(CUarray array);

/// Without its last slice, or row, or word. The width is 0 if nothing is left.
region shortened(region whole);

/// A copy, to `scratch` or back from it, of the element in the middle of the first row.
CUDA_MEMCPY3D middle_copy(const region& target, void* scratch, bool back);

/// Waits for the copy into `target`, then flips one bit of what it wrote.
void flip_bit(const region& target);

inline CUdeviceptr address_of(CUdeviceptr address) {
  return address;
}

inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// For CUDA_MEMCPY2D, CUDA_MEMCPY3D and CUDA_MEMCPY3D_PEER.
template <class Copy>
region destination_of(const Copy& copy) {
  region to{
      .width = copy.WidthInBytes, .height = copy.Height, .x = copy.dstXInBytes, .y = copy.dstY};
  std::size_t slice_rows = 0; // NOLINT(misc-const-correctness): only some types change it
  if constexpr (requires { copy.Depth; }) {
    to.depth = copy.Depth;
    to.z = copy.dstZ;
    slice_rows = copy.dstHeight;
  }
  to.source_array = copy.srcMemoryType == CU_MEMORYTYPE_ARRAY ? copy.srcArray : nullptr;
  if (copy.dstMemoryType == CU_MEMORYTYPE_ARRAY) {
    to.array = copy.dstArray;
  } else {
    const bool host = copy.dstMemoryType == CU_MEMORYTYPE_HOST;
    to.address = (host ? address_of(copy.dstHost) : copy.dstDevice) +
                 ((to.y + (to.z * slice_rows)) * copy.dstPitch) + to.x;
  }
  return to;
}

template <class Copy>
Copy resized(Copy copy, const region& to) {
  copy.WidthInBytes = to.width;
  copy.Height = to.height;
  if constexpr (requires { copy.Depth; }) {
    copy.Depth = to.depth;
  }
  return copy;
}

} // namespace fault
