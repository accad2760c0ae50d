// Each thing that a graph's node can be told, changed in each way that there is. The right result
// is what the same work gives in a plain stream.
#pragma once

#include <bench/handles.cuh>

#include <numeric>

namespace updates {

using bench::check, bench::insist, bench::trial;
using words = std::array<unsigned, 8>;

template <unsigned Which>
__global__ void describe_launch(unsigned* out, unsigned argument) {
  unsigned seen[]{Which, argument, gridDim.x, blockDim.x, 0, 0};
#ifdef __CUDA_ARCH__
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(seen[4]));
#if __CUDA_ARCH__ >= 900
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(seen[5]));
#endif
#endif
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    memcpy(out, seen, sizeof seen);
  }
}

/// Each piece of work writes to `out`. A host function can reach that, since it is pinned.
struct table {
  table() {
    check(cudaMallocHost(memory.put(), 2 * sizeof(words)));
    out = static_cast<unsigned*>(memory.get());
    source = out + words{}.size();
    std::iota(source, source + words{}.size(), 100U);
  }

  words result_of(const std::function<void()>& queue) const {
    words got{};
    std::ranges::fill_n(out, got.size(), sample::poison_word);
    queue();
    check(cudaStreamSynchronize(stream.get()));
    std::ranges::copy_n(out, got.size(), got.begin());
    return got;
  }

  bench::stream_owner stream = bench::make_stream();
  bench::pinned_memory memory;
  unsigned* out;
  unsigned* source;
};

struct launch {
  void (*kernel)(unsigned*, unsigned) = describe_launch<1>;
  unsigned argument = 7, blocks = 8, threads = 32, shared_bytes = 0, cluster = 0;

  void on(const table& at) const {
    cudaLaunchAttribute clusters{};
    clusters.id = cudaLaunchAttributeClusterDimension;
    clusters.val.clusterDim = {cluster, 1, 1};
    const cudaLaunchConfig_t config{blocks,          threads,   shared_bytes,
                                    at.stream.get(), &clusters, cluster > 0 ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, kernel, at.out, argument));
  }
};

/// No kernel here is cooperative: updating the grid of one has faulted the GPU on every release.
struct change {
  const char* name;
  void (*queue)(const table& at, unsigned version); // 0 or 1
  bool may_be_refused = false;
  bool is_attribute = false; // and so not among the node's parameters
};

inline std::vector<change> changes() {
  return {
      {"a kernel's argument",
       [](const table& at, unsigned v) { launch{.argument = 1 + v}.on(at); }},
      {"a kernel's function",
       [](const table& at, unsigned v) {
         launch{v == 0 ? describe_launch<1> : describe_launch<2>}.on(at);
       }},
      {"a kernel's grid", [](const table& at, unsigned v) { launch{.blocks = 8U << v}.on(at); }},
      {"a kernel's block", [](const table& at, unsigned v) { launch{.threads = 32U << v}.on(at); }},
      {"a kernel's shared memory",
       [](const table& at, unsigned v) { launch{.shared_bytes = 16384 * v}.on(at); }},
      {"a kernel's cluster size",
       [](const table& at, unsigned v) {
         cudaFuncAttributes built{};
         check(cudaFuncGetAttributes(&built, describe_launch<1>));
         bench::need(built.ptxVersion >= 90, "a GPU and a build for sm_90 or later");
         launch{.cluster = 2U << v}.on(at);
       },
       true, true},
      {"a copy's source",
       [](const table& at, unsigned v) {
         check(cudaMemcpyAsync(at.out, at.source + v, 16, cudaMemcpyDefault, at.stream.get()));
       }},
      {"a copy's destination",
       [](const table& at, unsigned v) {
         check(cudaMemcpyAsync(at.out + v, at.source, 16, cudaMemcpyDefault, at.stream.get()));
       }},
      {"a copy's size",
       [](const table& at, unsigned v) {
         check(cudaMemcpyAsync(at.out, at.source, 8U << v, cudaMemcpyDefault, at.stream.get()));
       }},
      {"a fill's value",
       [](const table& at, unsigned v) {
         check(cudaMemsetAsync(at.out, v == 0 ? 1 : 2, 16, at.stream.get()));
       }},
      {"a fill's address",
       [](const table& at, unsigned v) {
         check(cudaMemsetAsync(at.out + v, 1, 16, at.stream.get()));
       }},
      {"a fill's size",
       [](const table& at, unsigned v) {
         check(cudaMemsetAsync(at.out, 1, 8U << v, at.stream.get()));
       },
       true},
      {"a host function's data",
       [](const table& at, unsigned v) {
         check(cudaLaunchHostFunc(
             at.stream.get(), [](void* word) { *static_cast<unsigned*>(word) = 1; }, at.out + v));
       }},
  };
}

inline cudaGraphNode_t only_node(const bench::graph_owner& graph) {
  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  check(cudaGraphGetNodes(graph.get(), &node, &count));
  return node;
}

// Reads the parameters of one node, and gives them to another: in `exec`, unless that is null.
inline cudaError_t pass_on(cudaGraphNode_t from, cudaGraphNode_t to, cudaGraphExec_t exec) {
  const auto by = [&]<class Parameters>(Parameters read, auto get, auto set, auto set_in_exec) {
    check(get(from, &read));
    return exec == nullptr ? set(to, &read) : set_in_exec(exec, to, &read);
  };
  cudaGraphNodeType type{};
  check(cudaGraphNodeGetType(from, &type));
  switch (type) {
  case cudaGraphNodeTypeKernel:
    return by(cudaKernelNodeParams{}, cudaGraphKernelNodeGetParams, cudaGraphKernelNodeSetParams,
              cudaGraphExecKernelNodeSetParams);
  case cudaGraphNodeTypeMemcpy:
    return by(cudaMemcpy3DParms{}, cudaGraphMemcpyNodeGetParams, cudaGraphMemcpyNodeSetParams,
              cudaGraphExecMemcpyNodeSetParams);
  case cudaGraphNodeTypeMemset:
    return by(cudaMemsetParams{}, cudaGraphMemsetNodeGetParams, cudaGraphMemsetNodeSetParams,
              cudaGraphExecMemsetNodeSetParams);
  default:
    return by(cudaHostNodeParams{}, cudaGraphHostNodeGetParams, cudaGraphHostNodeSetParams,
              cudaGraphExecHostNodeSetParams);
  }
}

/// Makes `exec`, which has run `was`, do what `is` does. False if the driver refuses, as it may.
struct way {
  const char* name;
  bool takes_attributes;
  bool (*apply)(bench::exec_owner& exec, const bench::graph_owner& was,
                const bench::graph_owner& is);
};

inline std::vector<way> ways() {
  using bench::exec_owner, bench::graph_owner;
  return {
      {"in a clone", true,
       [](exec_owner& exec, const graph_owner&, const graph_owner& is) {
         graph_owner clone;
         check(cudaGraphClone(clone.put(), is.get()));
         check(cudaGraphInstantiate(exec.put(), clone.get()));
         return true;
       }},
      {"by updating the graph", true,
       [](exec_owner& exec, const graph_owner&, const graph_owner& is) {
         return bench::update(exec.get(), is.get());
       }},
      {"by setting the node", false,
       [](exec_owner& exec, const graph_owner& was, const graph_owner& is) {
         check(pass_on(only_node(is), only_node(was), nullptr));
         check(cudaGraphInstantiate(exec.put(), was.get()));
         return true;
       }},
      {"by setting the instantiated node", false,
       [](exec_owner& exec, const graph_owner& was, const graph_owner& is) {
         const cudaError_t status = pass_on(only_node(is), only_node(was), exec.get());
         check(status == cudaErrorInvalidValue ? cudaSuccess : status);
         cudaGetLastError();
         return status == cudaSuccess;
       }},
  };
}

inline void try_one(const std::string& name, const change& what, const way& how) {
  const table at;
  const auto direct = [&](unsigned version) {
    return at.result_of([&] { what.queue(at, version); });
  };
  const words before = direct(0);
  const words after = direct(1);
  insist(before != after, "the change shows in a plain stream");

  const bench::graph_owner was = bench::capture(at.stream.get(), [&] { what.queue(at, 0); });
  const bench::graph_owner is = bench::capture(at.stream.get(), [&] { what.queue(at, 1); });
  bench::exec_owner exec = bench::instantiate(was.get());
  const auto replay = [&] {
    return at.result_of([&] { check(cudaGraphLaunch(exec.get(), at.stream.get())); });
  };
  insist(replay() == before, "a graph does what its stream would have done");
  const bool accepted = how.apply(exec, was, is);
  bench::observe(name, accepted ? "accepted" : "refused");
  insist(accepted || what.may_be_refused, "a change that the documentation allows is accepted");
  if (accepted) {
    const words got = replay();
    insist(got == after, "a change that is accepted takes effect; the graph did {}",
           got == before ? "as before" : "something else");
  }
}

} // namespace updates
