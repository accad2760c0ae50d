// A stencil computes each cell of a grid from its neighbours, step after step. Here each part of
// the grid fetches a row from the parts beside it, while its interior, which needs neither,
// computes. A pass proves that the parts together equal the undivided job, on one GPU or on many.
#include <bench/peers.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <deque>
#include <optional>

// Beyond the grid, cells count as 0.
__host__ __device__ unsigned next(const unsigned* cell, std::size_t column, std::size_t columns,
                                  bool has_above, bool has_below) {
  return (3 * *cell) + (column > 0 ? 5 * cell[-1] : 0) + (column + 1 < columns ? 7 * cell[1] : 0) +
         (has_above ? 9 * *(cell - columns) : 0) + (has_below ? 11 * cell[columns] : 0);
}

struct some_rows {
  std::size_t first, stride, columns;
  std::size_t top, bottom; // the rows that are at the edges of the whole grid, or 0

  __device__ void operator()(const unsigned* now, unsigned* then) const {
    const std::size_t row = first + (blockIdx.x * stride);
    for (std::size_t column = threadIdx.x; column < columns; column += blockDim.x) {
      const std::size_t i = (row * columns) + column;
      then[i] = next(&now[i], column, columns, row != top, row != bottom);
    }
  }
};

// It has two copies of its rows, which take turns. Those are numbered from 1, and there are at
// least three. The rows before and after them, the halo, hold copies of the neighbours' edges.
struct part {
  cuda::device_ref gpu;
  std::size_t rows, columns;
  cuda::device_memory_pool pool{gpu};
  cuda::stream edges{gpu, -1}; // a higher priority, since the neighbours wait for it
  cuda::stream interior{gpu};
  cuda::device_buffer<unsigned> cells{edges, pool.as_ref(), 2 * (rows + 2) * columns,
                                      cuda::no_init};
  cuda::event edges_done{gpu};
  cuda::event interior_done{gpu};

  part(cuda::device_ref on, std::size_t height, std::size_t width)
      : gpu{on}, rows{height}, columns{width} {}
  unsigned* row(int copy, std::size_t number) {
    return cells.data() + (((copy * (rows + 2)) + number) * columns);
  }

  void fetch(unsigned* halo, part& from, const unsigned* edge) const {
    edges.wait(from.edges_done);
    const cudaError_t status = cudaMemcpyPeerAsync(halo, gpu.get(), edge, from.gpu.get(),
                                                   columns * sizeof(unsigned), edges.get());
    if (status != cudaSuccess) {
      throw cuda::cuda_error{status, cudaGetErrorName(status)};
    }
  }

  void queue(int step, part* above, part* below) {
    const int now = step % 2;
    const auto compute = [&](cuda::stream_ref stream, std::size_t count, std::size_t first,
                             std::size_t stride) {
      cuda::launch(stream, cuda::make_config(cuda::grid_dims(count), cuda::block_dims<256>()),
                   some_rows{first, stride, columns, above ? 0U : 1U, below ? 0 : rows},
                   row(now, 0), row(1 - now, 0));
    };
    interior.wait(edges_done);
    compute(interior, rows - 2, 2, 1);
    if (above) {
      fetch(row(now, 0), *above, above->row(now, above->rows));
    }
    if (below) {
      fetch(row(now, rows + 1), *below, below->row(now, 1));
    }
    if (step > 0) {
      edges.wait(interior_done);
    }
    compute(edges, 2, 1, rows - 1);
  }
};

// The first copy must be filled in each `edges` stream. The result is in the copy steps % 2. The
// host waits only at the end, when no part may be touched until its neighbours have done with it.
void advance(std::deque<part>& parts, int steps) {
  for (int step = 0; step < steps; ++step) {
    for (const part& one :
         parts) { // all are recorded first, so that each wait is for the step before
      one.edges_done.record(one.edges);
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i].queue(step, i > 0 ? &parts[i - 1] : nullptr,
                     i + 1 < parts.size() ? &parts[i + 1] : nullptr);
      parts[i].interior_done.record(parts[i].interior);
    }
  }
  for (const part& one : parts) {
    one.edges.sync();
    one.interior.sync();
  }
}

// Without access the copies still work, but go through the host.
void each_link(std::deque<part>& parts, const auto& visit) {
  for (std::size_t i = 1; i < parts.size(); ++i) {
    part& a = parts[i - 1];
    part& b = parts[i];
    if (a.gpu != b.gpu && a.gpu.has_peer_access_to(b.gpu) && b.gpu.has_peer_access_to(a.gpu)) {
      visit(a.pool, b.gpu);
      visit(b.pool, a.gpu);
    }
  }
}

// The test.
void split_stencil(const sample::context& run) {
  constexpr int steps = 7;
  const std::vector<cuda::device_ref> gpus = bench::usable_gpus(run);
  const std::size_t count = std::max<std::size_t>(gpus.size(), 3);
  const auto columns =
      static_cast<std::size_t>(std::sqrt(run.elements<unsigned>({.device = 2, .host = 3})));

  run.step("1. Make {} parts, on {} GPU{}", count, gpus.size(), gpus.size() == 1 ? "" : "s");
  std::deque<part> parts;
  const sample::finally waiting{[&] { // each reads its neighbours, and so must outlive their work
    for (std::size_t i = 0; i < parts.size() && std::uncaught_exceptions() > 0; ++i) {
      cudaStreamSynchronize(parts[i].edges.get());
      cudaStreamSynchronize(parts[i].interior.get());
    }
  }};
  std::vector<unsigned> whole;
  for (std::size_t i = 0; i < count; ++i) {
    part& one =
        parts.emplace_back(gpus[i * gpus.size() / count], (columns / count) + 3 + i, columns);
    bench::expect_on_gpu(run, "a part", one.cells.data(), one.gpu.get());
    const cuda::std::span start{one.row(0, 1), one.rows * columns};
    cuda::launch(one.edges, sample::distribute<256>(start.size()), sample::write_pattern{},
                 run.pattern(i), start);
    std::ranges::copy(run.pattern(i).take(start.size()), std::back_inserter(whole));
  }
  each_link(parts, [](auto& pool, cuda::device_ref other) { pool.enable_access_from(other); });

  run.step("2. Do {} steps, and then the undivided job on the host", steps);
  advance(parts, steps);
  each_link(parts, [](auto& pool, cuda::device_ref other) { pool.disable_access_from(other); });
  for (int step = 0; step < steps; ++step) {
    const std::vector<unsigned> now = whole;
    for (std::size_t i = 0; i < now.size(); ++i) {
      whole[i] = next(&now[i], i % columns, columns, i >= columns, i + columns < now.size());
    }
  }
  const unsigned* wanted = whole.data();
  for (std::size_t i = 0; i < count; ++i) {
    const cuda::std::span result{parts[i].row(steps % 2, 1), parts[i].rows * columns};
    run.expect_data(sample::format("part {}", i), sample::read_back(parts[i].edges, result),
                    result.size(), [&](std::size_t cell) { return wanted[cell]; });
    wanted += result.size();
  }
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, split_stencil);
}
