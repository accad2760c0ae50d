// What add_sample() builds: the lesson, with its library opened at run time and not linked. It also
// times the all-reduce.
#include <bench/shared_library.hpp>
#include <sample/sample.cuh>

#include <nccl.h>

[[maybe_unused]] const auto named = bench::late_library.file = "libnccl.so.2";
#define ncclAllReduce SAMPLE_LATE(ncclAllReduce)
#define ncclCommAbort SAMPLE_LATE(ncclCommAbort)
#define ncclCommGetAsyncError SAMPLE_LATE(ncclCommGetAsyncError)
#define ncclCommInitRankConfig SAMPLE_LATE(ncclCommInitRankConfig)
#define ncclGetErrorString SAMPLE_LATE(ncclGetErrorString)
#define ncclGetLastError SAMPLE_LATE(ncclGetLastError)
#define ncclGetUniqueId SAMPLE_LATE(ncclGetUniqueId)
#define ncclGetVersion SAMPLE_LATE(ncclGetVersion)
#define ncclGroupEnd SAMPLE_LATE(ncclGroupEnd)
#define ncclGroupStart SAMPLE_LATE(ncclGroupStart)

#include "main.cu"

#include <bench/bench.cuh>

void time_laps(const sample::context& run, team& all) {
  const std::size_t ranks = all.streams.size();
  const std::size_t n = run.elements<unsigned>(
      {.device = 2, .host = 1, .default_bytes = ranks > 1 ? 256U << 20U : 4U << 20U});
  run.step("3. Time it");
  const proof::shares shares{run, all, n, 1};
  bench::host_timer timer;
  for (unsigned lap = 0; lap < bench::laps; ++lap) {
    timer.lap([&] {
      all.sum(shares.side(0), shares.side(1), n);
      all.wait();
    });
    shares.triple(); // so that the next lap must overwrite it
    shares.expect(3);
  }
  if (ranks > 1) { // each rank sends and receives all but its own share, twice
    bench::report(run, bench::kind::link_rate, "bus_bandwidth",
                  {timer.seconds(), n * sizeof(unsigned) * 2 * (ranks - 1) / ranks});
  } else {
    run.note("one rank uses no link, so there is no bus bandwidth");
  }
}

// Making a communicator takes seconds, so the benchmark borrows the lesson's.
[[maybe_unused]] const auto registered = proof::then = time_laps;
