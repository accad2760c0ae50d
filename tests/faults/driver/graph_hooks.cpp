// The nodes of a graph, captured or built by hand, count as operations when it is instantiated.
#include "hook.hpp"
#include "injector.hpp"
#include "region.hpp"

#include <optional>
#include <vector>

namespace fault {
namespace {

std::vector<CUgraphNode> nodes_of(CUgraph graph) {
  std::size_t count = 0;
  must(FAULT_REAL(cuGraphGetNodes)(graph, nullptr, &count));
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) {
    must(FAULT_REAL(cuGraphGetNodes)(graph, nodes.data(), &count));
  }
  return nodes;
}

std::optional<call> operation_of(CUgraphNode node) {
  CUgraphNodeType type{};
  must(FAULT_REAL(cuGraphNodeGetType)(node, &type));
  switch (type) {
  case CU_GRAPH_NODE_TYPE_MEMCPY:
    return call{kind::copy, "copy_node"};
  case CU_GRAPH_NODE_TYPE_MEMSET:
    return call{kind::fill, "fill_node"};
  case CU_GRAPH_NODE_TYPE_KERNEL:
    return call{kind::launch, "kernel_node"};
  case CU_GRAPH_NODE_TYPE_HOST:
    return call{kind::launch, "host_node"};
  default:
    return std::nullopt;
  }
}

CUDA_MEMCPY3D copy_of(CUgraphNode node) {
  CUDA_MEMCPY3D copy{};
  must(FAULT_REAL(cuGraphMemcpyNodeGetParams)(node, &copy));
  return copy;
}

// Adds three nodes between a copy and all that waits for it: fetch, flip, put back.
void flip_after(CUgraph graph, CUgraphNode node) {
  std::size_t count = 0;
  must(FAULT_REAL(cuGraphNodeGetDependentNodes)(node, nullptr, nullptr, &count));
  std::vector<CUgraphNode> waiting(count);
  if (count > 0) {
    must(FAULT_REAL(cuGraphNodeGetDependentNodes)(node, waiting.data(), nullptr, &count));
  }
  CUcontext context = nullptr;
  void* scratch = nullptr; // never freed: the graph may run until the process ends
  must(FAULT_REAL(cuCtxGetCurrent)(&context));
  must(FAULT_REAL(cuMemAllocHost)(&scratch, 16));

  const region target = destination_of(copy_of(node));
  const CUDA_MEMCPY3D out = middle_copy(target, scratch, false);
  const CUDA_MEMCPY3D back = middle_copy(target, scratch, true);
  const CUDA_HOST_NODE_PARAMS flip{[](void* byte) { *static_cast<unsigned char*>(byte) ^= 1U; },
                                   scratch};
  CUgraphNode fetched = nullptr;
  CUgraphNode flipped = nullptr;
  CUgraphNode returned = nullptr;
  must(FAULT_REAL(cuGraphAddMemcpyNode)(&fetched, graph, &node, 1, &out, context));
  must(FAULT_REAL(cuGraphAddHostNode)(&flipped, graph, &fetched, 1, &flip));
  must(FAULT_REAL(cuGraphAddMemcpyNode)(&returned, graph, &flipped, 1, &back, context));
  for (CUgraphNode later : waiting) {
    must(FAULT_REAL(cuGraphAddDependencies)(graph, &returned, &later, nullptr, 1));
  }
}

// Returns false if the node must instead be disabled in the instantiated graph.
bool damage(CUgraph graph, CUgraphNode node, const call& work, action what) {
  if (what == action::flip) {
    flip_after(graph, node);
  } else if (what == action::shorten) {
    const region part = shortened(destination_of(copy_of(node)));
    if (part.width == 0) {
      return false;
    }
    const CUDA_MEMCPY3D shorter = resized(copy_of(node), part);
    must(FAULT_REAL(cuGraphMemcpyNodeSetParams)(node, &shorter));
  } else if (what == action::drop) {
    if (std::string_view{work.function} != "host_node") {
      return false;
    }
    const CUDA_HOST_NODE_PARAMS nothing{[](void*) {}, nullptr}; // these cannot be disabled
    must(FAULT_REAL(cuGraphHostNodeSetParams)(node, &nothing));
  }
  return true;
}

constexpr auto instantiate = [](auto next, CUgraphExec* runnable, CUgraph graph, auto options) {
  std::vector<CUgraphNode> disabled;
  std::size_t position = 0;
  for (CUgraphNode node : nodes_of(graph)) {
    if (auto work = operation_of(node)) {
      work->node = ++position;
      const action what = begin(*work);
      if (what == action::error) {
        return injected_error();
      }
      if (!damage(graph, node, *work, what)) {
        disabled.push_back(node);
      }
    }
  }
  const CUresult status = next(runnable, graph, options);
  for (CUgraphNode node : disabled) {
    must(status);
    must(FAULT_REAL(cuGraphNodeSetEnabled)(*runnable, node, 0));
  }
  return status;
};

} // namespace
} // namespace fault

FAULT_HOOK(cuGraphInstantiateWithFlags, 11040, fault::instantiate)
FAULT_HOOK(cuGraphInstantiateWithParams, 12000, fault::instantiate)
