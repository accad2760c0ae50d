// Every form of copy. Each handler says where the data goes, and how to copy less of it.
#include "hook.hpp"
#include "injector.hpp"
#include "region.hpp"

#include <algorithm>
#include <vector>

namespace fault {
namespace {

template <class Run>
CUresult damage(const char* function, CUstream stream, const region& to, const Run& run) {
  switch (begin({kind::copy, function, stream})) {
  case action::drop:
    return CUDA_SUCCESS;
  case action::error:
    return injected_error();
  case action::shorten:
    return run(shortened(to));
  case action::flip:
    must(run(to));
    flip_bit(to);
    return CUDA_SUCCESS;
  default:
    return run(to);
  }
}

// `stream` is empty for the blocking forms.
constexpr auto flat = [](auto next, auto to, auto from, std::size_t bytes, auto... stream) {
  return damage(next.name, stream_or_default(stream...), {address_of(to), bytes},
                [&](const region& part) { return next(to, from, part.width, stream...); });
};

constexpr auto peer = [](auto next, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                         CUcontext from_context, std::size_t bytes, auto... stream) {
  return damage(next.name, stream_or_default(stream...), {to, bytes}, [&](const region& part) {
    return next(to, to_context, from, from_context, part.width, stream...);
  });
};

constexpr auto shaped = [](auto next, const auto* copy, auto... stream) {
  return damage(next.name, stream_or_default(stream...), destination_of(*copy),
                [&](const region& part) {
                  const auto changed = resized(*copy, part);
                  return next(&changed, stream...);
                });
};

constexpr auto to_array = [](auto next, CUarray to, std::size_t offset, auto from,
                             std::size_t bytes, auto... stream) {
  return damage(next.name, stream_or_default(stream...), {.width = bytes, .array = to, .x = offset},
                [&](const region& part) { return next(to, offset, from, part.width, stream...); });
};

constexpr auto from_array = [](auto next, auto to, CUarray from, std::size_t offset,
                               std::size_t bytes, auto... stream) {
  return damage(next.name, stream_or_default(stream...),
                {.address = address_of(to), .width = bytes, .source_array = from},
                [&](const region& part) { return next(to, from, offset, part.width, stream...); });
};

constexpr auto between_arrays = [](auto next, CUarray to, std::size_t to_offset, CUarray from,
                                   std::size_t from_offset, std::size_t bytes) {
  return damage(
      next.name, nullptr, {.width = bytes, .array = to, .x = to_offset, .source_array = from},
      [&](const region& part) { return next(to, to_offset, from, from_offset, part.width); });
};

// A batch is one operation. Shortening and flipping hit its last piece.
constexpr auto batch = [](auto next, CUdeviceptr* to, CUdeviceptr* from, std::size_t* sizes,
                          std::size_t count, CUmemcpyAttributes* attributes, std::size_t* starts,
                          std::size_t attribute_count, CUstream stream) {
  if (count == 0) {
    return next(to, from, sizes, count, attributes, starts, attribute_count, stream);
  }
  return damage(next.name, stream, {to[count - 1], sizes[count - 1]}, [&](const region& part) {
    std::vector<std::size_t> changed{sizes, sizes + count};
    changed.back() = part.width;
    // The driver refuses an empty piece.
    const std::size_t pieces = part.width == sizes[count - 1] || part.width > 0 ? count : count - 1;
    return pieces == 0 ? CUDA_SUCCESS
                       : next(to, from, changed.data(), pieces, attributes, starts,
                              std::min(attribute_count, pieces), stream);
  });
};

CUarray array_of(const CUmemcpy3DOperand& side) {
  return side.type == CU_MEMCPY_OPERAND_TYPE_ARRAY ? side.op.array.array : nullptr;
}

constexpr auto batch_3d = [](auto next, std::size_t count, CUDA_MEMCPY3D_BATCH_OP* pieces,
                             unsigned long long flags, CUstream stream) {
  if (count == 0) {
    return next(count, pieces, flags, stream);
  }
  std::vector<CUDA_MEMCPY3D_BATCH_OP> changed{pieces, pieces + count};
  CUDA_MEMCPY3D_BATCH_OP& last = changed.back();
  region to{.height = last.extent.height,
            .depth = last.extent.depth,
            .array = array_of(last.dst),
            .source_array = array_of(last.src)};
  const std::size_t element = std::max(element_size(to.array), element_size(to.source_array));
  to.width = last.extent.width * element;
  if (to.array == nullptr) {
    to.address = last.dst.op.ptr.ptr;
  } else {
    const CUoffset3D& offset = last.dst.op.array.offset;
    to.x = offset.x * element;
    to.y = offset.y;
    to.z = offset.z;
  }
  return damage(next.name, stream, to, [&](const region& part) {
    last.extent = {part.width / element, part.height, part.depth};
    return next(count, changed.data(), flags, stream);
  });
};

} // namespace
} // namespace fault

FAULT_HOOK(cuMemcpy, 4000, fault::flat)
FAULT_HOOK(cuMemcpyAsync, 4000, fault::flat)
FAULT_HOOK(cuMemcpyHtoD, 3020, fault::flat)
FAULT_HOOK(cuMemcpyHtoDAsync, 3020, fault::flat)
FAULT_HOOK(cuMemcpyDtoH, 3020, fault::flat)
FAULT_HOOK(cuMemcpyDtoHAsync, 3020, fault::flat)
FAULT_HOOK(cuMemcpyDtoD, 3020, fault::flat)
FAULT_HOOK(cuMemcpyDtoDAsync, 3020, fault::flat)
FAULT_HOOK(cuMemcpyPeer, 4000, fault::peer)
FAULT_HOOK(cuMemcpyPeerAsync, 4000, fault::peer)
FAULT_HOOK(cuMemcpy2D, 3020, fault::shaped)
FAULT_HOOK(cuMemcpy2DUnaligned, 3020, fault::shaped)
FAULT_HOOK(cuMemcpy2DAsync, 3020, fault::shaped)
FAULT_HOOK(cuMemcpy3D, 3020, fault::shaped)
FAULT_HOOK(cuMemcpy3DAsync, 3020, fault::shaped)
FAULT_HOOK(cuMemcpy3DPeer, 4000, fault::shaped)
FAULT_HOOK(cuMemcpy3DPeerAsync, 4000, fault::shaped)
FAULT_HOOK(cuMemcpyHtoA, 3020, fault::to_array)
FAULT_HOOK(cuMemcpyHtoAAsync, 3020, fault::to_array)
FAULT_HOOK(cuMemcpyDtoA, 3020, fault::to_array)
FAULT_HOOK(cuMemcpyAtoH, 3020, fault::from_array)
FAULT_HOOK(cuMemcpyAtoHAsync, 3020, fault::from_array)
FAULT_HOOK(cuMemcpyAtoD, 3020, fault::from_array)
FAULT_HOOK(cuMemcpyAtoA, 3020, fault::between_arrays)
FAULT_HOOK(cuMemcpyBatchAsync, 13000, fault::batch)
FAULT_HOOK(cuMemcpy3DBatchAsync, 13000, fault::batch_3d)
