// One kernel does as much arithmetic for each float as it is told to. With little it is bound by
// memory, and with much by arithmetic. Small blocks and divergent warps keep it below either roof.
// A pass proves the result of each, and that the driver's count of resident blocks fits the SM.
#include "proof.cuh"

#include <sample/sample.cuh>

#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw cuda::cuda_error{status, cudaGetErrorName(status)};
  }
}

// A launch returns before its kernel has run, so the host's clock would time only the call.
// This too times mostly the calls, if a kernel takes only microseconds.
float median_milliseconds(cuda::stream_ref stream, const auto& launch) {
  launch(); // the first one also loads the kernel
  std::vector<cuda::timed_event> marks;
  marks.push_back(stream.record_timed_event());
  std::array<float, 5> laps{};
  for (std::size_t lap = 0; lap < laps.size(); ++lap) {
    launch();
    marks.push_back(stream.record_timed_event());
  }
  stream.sync();
  for (std::size_t lap = 0; lap < laps.size(); ++lap) {
    laps.at(lap) = static_cast<float>((marks[lap + 1] - marks[lap]).count()) / 1e6F;
  }
  std::ranges::sort(laps);
  return laps[laps.size() / 2];
}

struct job {
  unsigned steps;       // each is a multiplication and an addition: 2 operations
  unsigned threads;     // in a block
  unsigned alike = ~0U; // so many threads in a row count up, and then as many count down
  float factor = 1;     // the compiler must not know that, or it would do less
};

__global__ void count(job how, const float4* in, float4* out, std::size_t fours) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i >= fours) {
    return;
  }
  float4 x = in[i];
  const auto repeat = [&](float term) {
#pragma unroll 32
    for (unsigned step = 0; step < how.steps; ++step) {
      x = {fmaf(x.x, how.factor, term), fmaf(x.y, how.factor, term), fmaf(x.z, how.factor, term),
           fmaf(x.w, how.factor, term)};
    }
  };
  if (threadIdx.x / how.alike % 2 == 0) {
    repeat(1);
  } else {
    repeat(-1);
  }
  out[i] = x;
}

void launch_count(cuda::stream_ref stream, job how, const float4* in, float4* out,
                  std::size_t fours) {
  const auto config = cuda::make_config(cuda::grid_dims(cuda::ceil_div(fours, how.threads)),
                                        cuda::block_dims(how.threads));
  cuda::launch(stream, config, count, how, in, out, fours);
}

// The share of an SM's places for threads that blocks of this size can fill.
double occupancy(cuda::device_ref device, int threads) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, threads, 0));
  return 1.0 * blocks * threads /
         device.attribute(cuda::device_attributes::max_threads_per_multiprocessor);
}

// The test.
void roofline(const sample::context& run) {
  proof::counters<job> all{run, run.elements<float4>({.device = 2, .host = 1})};

  run.step("1. Time a kernel with events");
  all.how = {.steps = 6, .threads = 256}; // one in each launch, from where the last left off
  float taken = 0;
  all.expect([&](cuda::stream_ref stream, job how, const float4* in, float4* out, auto fours) {
    how.steps = 1;
    taken = median_milliseconds(
        stream, [&] { launch_count(stream, how, std::exchange(in, out), out, fours); });
  });
  run.note("a launch took {} us", std::lround(1000 * taken));

  for (const int threads : {32, 256, 1024}) {
    run.step("2. Blocks of {} threads", threads);
    const double share = occupancy(cuda::devices[run.device()], threads);
    run.expect(0 < share && share <= 1, "they fill {}% of an SM", std::lround(100 * share));
    all.how = {.steps = 1, .threads = static_cast<unsigned>(threads)};
    all.expect(launch_count);
  }

  for (const unsigned alike : {1U, 32U}) {
    run.step("3. A branch that threads take in runs of {}", alike);
    all.how = {.steps = 1000, .threads = 256, .alike = alike};
    all.expect(launch_count);
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, roofline);
}
