// The nodes of a graph, captured or built by hand, count as operations when it is instantiated. So
// do those of its children, and of the bodies of its conditional nodes.
#include "hook.hpp"
#include "injector.hpp"
#include "region.hpp"

#include <algorithm>
#include <map>
#include <mutex>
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

template <class Get>
std::vector<CUgraphNode> neighbours(Get get, CUgraphNode node) {
  std::size_t count = 0;
  must(get(node, nullptr, nullptr, &count));
  std::vector<CUgraphNode> nodes(count);
  if (count > 0) {
    must(get(node, nodes.data(), nullptr, &count));
  }
  return nodes;
}

// Adds three nodes between a copy and all that waits for it: fetch, flip, put back.
void flip_after(CUgraph graph, CUgraphNode node) {
  const auto waiting = neighbours(FAULT_REAL(cuGraphNodeGetDependentNodes), node);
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

// The driver tells a conditional node's bodies only to whoever adds it.
struct conditionals {
  std::mutex mutex;
  std::map<CUgraphNode, std::vector<CUgraph>> bodies;
};

conditionals& the_conditionals() {
  static conditionals instance;
  return instance;
}

constexpr auto add_node = [](auto next, CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                             const CUgraphEdgeData* edges, std::size_t count,
                             CUgraphNodeParams* what) {
  const CUresult status = next(node, graph, after, edges, count, what);
  if (status == CUDA_SUCCESS && what->type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
    const std::scoped_lock lock{the_conditionals().mutex};
    const CUgraph* first = what->conditional.phGraph_out;
    the_conditionals().bodies[*node] = {first, first + what->conditional.size};
  }
  return status;
};

std::vector<CUgraph> graphs_within(CUgraphNode node) {
  CUgraphNodeType type{};
  must(FAULT_REAL(cuGraphNodeGetType)(node, &type));
  if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
    CUgraph child = nullptr;
    must(FAULT_REAL(cuGraphChildGraphNodeGetGraph)(node, &child));
    return {child};
  }
  const std::scoped_lock lock{the_conditionals().mutex};
  return type == CU_GRAPH_NODE_TYPE_CONDITIONAL ? the_conditionals().bodies[node]
                                                : std::vector<CUgraph>{};
}

// A node within a node cannot be disabled, so an empty one takes its place.
void replace_with_nothing(CUgraph graph, CUgraphNode node) {
  const auto before = neighbours(FAULT_REAL(cuGraphNodeGetDependencies), node);
  CUgraphNode empty = nullptr;
  must(FAULT_REAL(cuGraphAddEmptyNode)(&empty, graph, before.data(), before.size()));
  for (CUgraphNode later : neighbours(FAULT_REAL(cuGraphNodeGetDependentNodes), node)) {
    must(FAULT_REAL(cuGraphAddDependencies)(graph, &empty, &later, nullptr, 1));
  }
  must(FAULT_REAL(cuGraphDestroyNode)(node));
}

constexpr auto instantiate = [](auto next, CUgraphExec* runnable, CUgraph top, auto options) {
  std::vector<CUgraphNode> disabled;
  std::size_t position = 0;
  for (std::vector<CUgraph> graphs{top}; !graphs.empty();) {
    CUgraph graph = graphs.back();
    graphs.pop_back();
    for (CUgraphNode node : nodes_of(graph)) {
      auto work = operation_of(node);
      if (!work) {
        std::ranges::copy(graphs_within(node), std::back_inserter(graphs));
        continue;
      }
      work->node = ++position;
      const action what = begin(*work);
      if (what == action::error) {
        return injected_error();
      }
      if (!damage(graph, node, *work, what)) {
        graph == top ? disabled.push_back(node) : replace_with_nothing(graph, node);
      }
    }
  }
  const CUresult status = next(runnable, top, options);
  for (CUgraphNode node : disabled) {
    must(status);
    must(FAULT_REAL(cuGraphNodeSetEnabled)(*runnable, node, 0));
  }
  return status;
};

} // namespace
} // namespace fault

FAULT_HOOK(cuGraphAddNode, 12030, fault::add_node)
FAULT_HOOK(cuGraphInstantiateWithFlags, 11040, fault::instantiate)
FAULT_HOOK(cuGraphInstantiateWithParams, 12000, fault::instantiate)
