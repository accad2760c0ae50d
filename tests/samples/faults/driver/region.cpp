#include "region.hpp"

#include "hook.hpp"
#include "injector.hpp"

#include <algorithm>
#include <array>

namespace fault {

std::size_t element_size(CUarray array) {
  if (array == nullptr) {
    return 1;
  }
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  must(FAULT_REAL(cuArray3DGetDescriptor)(&shape, array));
  switch (shape.Format) {
  case CU_AD_FORMAT_UNSIGNED_INT8:
  case CU_AD_FORMAT_SIGNED_INT8:
    return shape.NumChannels;
  case CU_AD_FORMAT_UNSIGNED_INT16:
  case CU_AD_FORMAT_SIGNED_INT16:
  case CU_AD_FORMAT_HALF:
    return 2UL * shape.NumChannels;
  case CU_AD_FORMAT_UNSIGNED_INT32:
  case CU_AD_FORMAT_SIGNED_INT32:
  case CU_AD_FORMAT_FLOAT:
    return 4UL * shape.NumChannels;
  default:
    give_up("the element size of array format " + std::to_string(shape.Format) + " is not known");
  }
}

region shortened(region whole) {
  if (whole.depth > 1) {
    --whole.depth;
  } else if (whole.height > 1) {
    --whole.height;
  } else {
    // One byte would be subtler, but one stale byte in 256 is right by chance.
    const std::size_t cut =
        std::max({4UL, element_size(whole.array), element_size(whole.source_array)});
    whole.width -= std::min(whole.width, cut);
  }
  return whole;
}

CUDA_MEMCPY3D middle_copy(const region& target, void* scratch, bool back) {
  const std::size_t size = element_size(target.array);
  const std::size_t offset = target.width / 2 / size * size;
  const bool in_array = target.array != nullptr;
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = in_array && !back ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED;
  copy.dstMemoryType = in_array && back ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED;
  (back ? copy.srcDevice : copy.dstDevice) = address_of(scratch);
  if (in_array) {
    (back ? copy.dstArray : copy.srcArray) = target.array;
    (back ? copy.dstXInBytes : copy.srcXInBytes) = target.x + offset;
    (back ? copy.dstY : copy.srcY) = target.y;
    (back ? copy.dstZ : copy.srcZ) = target.z;
  } else {
    (back ? copy.dstDevice : copy.srcDevice) = target.address + offset;
  }
  copy.WidthInBytes = copy.srcPitch = copy.dstPitch = size;
  copy.Height = copy.Depth = copy.srcHeight = copy.dstHeight = 1;
  return copy;
}

void flip_bit(const region& target) {
  std::array<unsigned char, 16> element{};
  const CUDA_MEMCPY3D out = middle_copy(target, element.data(), false);
  const CUDA_MEMCPY3D back = middle_copy(target, element.data(), true);
  must(FAULT_REAL(cuCtxSynchronize)());
  must(FAULT_REAL(cuMemcpy3D)(&out));
  element[0] ^= 1U;
  must(FAULT_REAL(cuMemcpy3D)(&back));
  must(FAULT_REAL(cuCtxSynchronize)());
}

} // namespace fault
