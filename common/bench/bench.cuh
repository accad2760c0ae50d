// The header that every benchmark includes. A benchmark is the file measure.cu beside a lesson:
//
//   #include "main.cu"
//   #include <bench/bench.cuh>
//
//   void measure(const sample::context& run) { ... }
//   const bench::benchmark registered{measure};
#pragma once

#include <bench/gpu_timer.cuh>
#include <bench/host_timer.hpp>
#include <bench/report.hpp>

namespace bench {

/// Has `measure` run after the lesson, in each round.
struct benchmark {
  explicit benchmark(sample::lesson measure, const std::vector<sample::flag>& flags = {},
                     decltype(sample::program::child) child = nullptr) {
    sample::this_program.benchmark = measure;
    sample::this_program.flags = flags;
    sample::this_program.child = child;
  }
};

} // namespace bench
