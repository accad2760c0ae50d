// Provokes each refusal between two kernels, in and out of a capture, and cleans up as a careful
// program would. A pass proves that the work which CUDA accepted either ran, or was given up with
// an error, and that the process still computes and captures afterwards.
#include "refusals.cuh"

using bench::check, bench::insist, bench::tally;
using provoke = std::function<void(cudaStream_t)>;

constexpr auto mode = cudaStreamCaptureModeThreadLocal;

// After a refusal has invalidated a capture, the second kernel is refused too.
unsigned around(const provoke& refusal, const tally& work, cudaStream_t stream) {
  check(work.try_tick(stream));
  refusal(stream);
  return work.try_tick(stream) == cudaSuccess ? 2 : 1;
}

// A capture that ends well must hold every kernel that it accepted.
void end_and_launch(tally& work, unsigned accepted, bool whole = true) {
  bench::graph_owner graph;
  if (cudaStreamEndCapture(work.stream(), graph.put()) != cudaSuccess) {
    insist(graph.get() == nullptr, "an invalidated capture gives a null graph");
  } else if (whole) {
    const bench::exec_owner exec = bench::instantiate(graph.get());
    check(cudaGraphLaunch(exec.get(), work.stream()));
    work.expected += accepted;
    work.prove();
  }
}

void outside(const provoke& refusal, tally& work, cudaStream_t /*second*/) {
  insist(around(refusal, work, work.stream()) == 2, "a kernel is accepted after the refusal");
  work.expected += 2;
}

void in_capture(const provoke& refusal, tally& work, cudaStream_t /*second*/) {
  check(cudaStreamBeginCapture(work.stream(), mode));
  end_and_launch(work, around(refusal, work, work.stream()));
}

void in_fork(const provoke& refusal, tally& work, cudaStream_t second) {
  const bench::event_owner joined = bench::make_event();
  check(cudaStreamBeginCapture(work.stream(), mode));
  bench::order(work.stream(), second);
  const unsigned accepted = around(refusal, work, second);
  if (cudaEventRecord(joined.get(), second) == cudaSuccess) {
    cudaStreamWaitEvent(work.stream(), joined.get()); // if this fails, so does the end
  }
  end_and_launch(work, accepted);
}

void in_body(const provoke& refusal, tally& work, cudaStream_t second) {
  check(cudaStreamBeginCapture(work.stream(), mode));
  cudaGraph_t body = bench::add_if_node(work.stream());
  check(cudaStreamBeginCaptureToGraph(second, body, nullptr, nullptr, 0, mode));
  const unsigned accepted = around(refusal, work, second);
  end_and_launch(work, accepted, cudaStreamEndCapture(second, &body) == cudaSuccess);
}

struct situation {
  const char* name;
  void (*run)(const provoke& refusal, tally& work, cudaStream_t second);
};

void recover(const std::string& name, const refusal& what, const situation& where) {
  tally work;
  const bench::stream_owner second = bench::make_stream();
  const auto call = [&](cudaStream_t stream) {
    const cudaError_t status = what.call(stream, work);
    insist(status != cudaSuccess, "the call is refused");
    bench::observe(name, cudaGetErrorName(status));
  };
  where.run(call, work, second.get());
  cudaGetLastError();
  work.prove();

  // Both streams must have left the capture, and be fit for another.
  const bench::graph_owner graph = bench::capture(work.stream(), [&] {
    bench::order(work.stream(), second.get());
    work.tick(second.get());
    bench::order(second.get(), work.stream());
  });
  const bench::exec_owner exec = bench::instantiate(graph.get());
  check(cudaGraphLaunch(exec.get(), work.stream()));
  work.prove_through(bench::allocate(sizeof(unsigned)).get());
}

std::vector<bench::test_case> cases() {
  std::vector<bench::test_case> all;
  for (const situation where :
       {situation{"outside a capture", outside}, situation{"in a capture", in_capture},
        situation{"in a fork of a capture", in_fork},
        situation{"in the body of a conditional node", in_body}}) {
    for (const refusal& what : refusals()) {
      if (what.when != (where.run == outside ? only::in_capture : only::outside)) {
        const std::string name = sample::format("{}, {}", what.name, where.name);
        all.push_back({name, [=](const bench::trial&) { recover(name, what, where); }});
      }
    }
  }
  return all;
}

void error_recovery(const sample::context& run) {
  bench::run_cases(run, "error_recovery", cases());
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, error_recovery, bench::serve<cases>, {bench::case_flag()});
}
