// A small real program: a hot plate cools. A stencil kernel steps it on one stream, while another
// stream sums snapshots of it, so the solver never stops to report. --picture writes the result.
// A pass proves every cell and every report against the same steps on the host.
#include "scene.hpp"

#include <sample/sample.cuh>

#include <cub/device/device_reduce.cuh>
#include <cuda/algorithm>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>
#include <cuda/memory_resource>
#include <cuda/std/mdspan>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

// Temperatures are fixed-point numbers, so the host can get exactly the same.
using plate = cuda::std::mdspan<unsigned, cuda::std::dims<2>>;
constexpr unsigned reports = 4;
constexpr unsigned steps_between = 50;

// The mean of the cell and its four neighbours. Beyond the edge it is 0 degrees.
__host__ __device__ unsigned diffuse(plate now, std::size_t y, std::size_t x) {
  const auto at = [&](std::size_t row, std::size_t column) { // -1 wraps round, and is outside too
    return row < now.extent(0) && column < now.extent(1) ? now(row, column) : 0;
  };
  return (at(y, x) + at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1)) / 5;
}

struct advance {
  __device__ void operator()(plate now, plate next) const {
    const auto cell = cuda::gpu_thread.index_as<std::size_t>(cuda::grid);
    if (cell.y < now.extent(0) && cell.x < now.extent(1)) {
      next(cell.y, cell.x) = diffuse(now, cell.y, cell.x);
    }
  }
};

// After an even number of steps, the result is in `now`.
void advance_by(cuda::stream_ref stream, unsigned steps, plate now, plate next) {
  const dim3 blocks{static_cast<unsigned>(cuda::ceil_div(now.extent(1), 32)),
                    static_cast<unsigned>(cuda::ceil_div(now.extent(0), 8))};
  const auto config = cuda::make_config(cuda::grid_dims(blocks), cuda::block_dims<32, 8>());
  for (unsigned step = 0; step < steps; ++step, std::swap(now, next)) {
    cuda::launch(stream, config, advance{}, now, next);
  }
}

// The solver waits only for the copy. The monitor sums that while the solver goes on.
cudaError_t report_heat(cuda::stream_ref solver, cuda::stream_ref monitor,
                        cuda::device_memory_pool_ref pool, cuda::std::span<unsigned> cells,
                        cuda::std::span<unsigned> snapshot, std::uint64_t* heat) {
  cuda::copy_bytes(solver, cells, snapshot,
                   {.src_access_order = cuda::source_access_order::stream});
  monitor.wait(solver);
  const cuda::std::execution::prop scratch{cuda::mr::get_memory_resource, pool};
  return cub::DeviceReduce::Sum(snapshot.data(), heat, snapshot.size(),
                                cuda::std::execution::env{monitor, scratch});
}

// The test.
void heat_solver(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t wanted =
      run.elements<unsigned>({.device = 2 + reports, .host = 4, .default_bytes = 400'012});
  const auto side = std::max(static_cast<unsigned>(std::sqrt(wanted)), 31U);
  const std::size_t n = std::size_t{side} * side;
  const std::vector<unsigned> start = scene::hot_ring(run.pattern(0), side);

  cuda::device_memory_pool pool{device};
  const cuda::stream solver{device};
  const cuda::stream monitor{device};

  run.step("1. Upload a plate of {} x {} cells", side, side);
  auto spare = cuda::make_buffer<unsigned>(solver, pool.as_ref(), n, cuda::no_init);

  const sample::output<unsigned> cells{run, solver, pool.as_ref(), n};
  const sample::output<unsigned> kept{run, solver, pool.as_ref(), reports * n};
  const sample::output<std::uint64_t> heat{run, monitor, pool.as_ref(), reports};
  const sample::wait_on_throw waiting{solver, monitor};
  cuda::copy_bytes(solver, start, cells.span());
  cells.expect("the plate at the start", [&](std::size_t i) { return start[i]; });

  run.step("2. Queue {} steps, and a report after every {}", reports * steps_between,
           steps_between);
  for (unsigned report = 0; report < reports; ++report) {
    advance_by(solver, steps_between, plate{cells.data(), side, side},
               plate{spare.data(), side, side});
    sample::check(report_heat(solver, monitor, pool.as_ref(), cells.span(),
                              kept.span().subspan(report * n, n), heat.data() + report));
  }
  monitor.sync(); // before the snapshots are freed, on the other stream

  run.step("3. Solve it again on the host");
  const scene::solution expected =
      scene::solve<plate, diffuse>(start, side, reports, steps_between);
  heat.expect("the heat at each report", [&](std::size_t report) { return expected.heat[report]; });
  kept.expect_guard("the guard of the snapshots");
  const std::vector<unsigned> result = cells.download();
  cells.expect_on_host("the plate", result, [&](std::size_t i) { return expected.cells[i]; });
  if (const auto path = run.flag("--picture")) {
    scene::write_picture(*path, result, side);
  }
}

int main(int argc, char** argv) {
  return sample::main(
      argc, argv, heat_solver,
      {{"--picture", "FILE", "Write the plate as a PGM image; the file must be new"}});
}
