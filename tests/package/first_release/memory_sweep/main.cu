// Tests most of the GPU's memory at the speed of its bus. Every word gets a value that depends on
// its address, and then the inverse, so that each bit holds both 0 and 1. The GPU does the
// checking. A pass proves every word of every pass, that the host agrees, and that a planted fault
// is found.
#include <sample/owner.hpp>
#include <sample/sample.cuh>
#include <sample/stopwatch.cuh>

#include <cub/block/block_reduce.cuh>
#include <cuda/buffer>
#include <cuda/cmath>
#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

#include <algorithm>
#include <numeric>

namespace {

using word = unsigned long long;
using cells = cuda::std::span<ulonglong2>; // two words: the widest load and store

constexpr unsigned threads = 256;
constexpr std::size_t write_tile = 2UL * threads;  // cells to a block
constexpr std::size_t check_tile = 64UL * threads; // larger, since each block sends a report

// No two words are equal, so one that lands at a wrong address shows. sample::pattern is too slow.
struct stripes {
  word key;
  word inversion;
  __host__ __device__ word operator()(std::size_t index) const {
    const word x = (key + index) * 0x9E3779B97F4A7C15U;
    return x ^ (x >> 32U) ^ inversion;
  }
};

// It counts the right words, so that a kernel that never ran cannot look like a clean one.
struct report {
  word right = 0;
  word first_bad = ~0ULL;
  word found = 0; // at first_bad

  __host__ __device__ report operator+(const report& other) const {
    const report& earlier = first_bad < other.first_bad ? *this : other;
    return {right + other.right, earlier.first_bad, earlier.found};
  }
};

template <std::size_t Tile, class Visit>
__device__ void each_cell(cells memory, const Visit& visit) {
  const std::size_t first =
      (cuda::block.rank(cuda::grid) * Tile) + cuda::gpu_thread.rank(cuda::block);
  for (std::size_t i = first; i < first + Tile && i < memory.size(); i += threads) {
    visit(memory[i], 2 * i);
  }
}

struct write_cells {
  __device__ void operator()(stripes data, cells memory) const {
    each_cell<write_tile>(memory, [&](ulonglong2& cell, std::size_t index) {
      cell = {data(index), data(index + 1)};
    });
  }
};

struct check_cells {
  __device__ void operator()(stripes data, cells memory, cuda::std::span<report> reports) const {
    report mine;
    const auto look = [&](word found, std::size_t index) {
      mine = mine + (found == data(index) ? report{1} : report{0, index, found});
    };
    each_cell<check_tile>(memory, [&](ulonglong2 cell, std::size_t index) {
      look(cell.x, index);
      look(cell.y, index + 1);
    });
    const report all = cub::BlockReduce<report, threads>{}.Sum(mine);
    if (cuda::gpu_thread.rank(cuda::block) == 0) {
      reports[cuda::block.rank(cuda::grid)] = all;
    }
  }
};

auto blocks_for(cells memory, std::size_t tile) {
  return cuda::make_config(cuda::grid_dims(cuda::ceil_div(memory.size(), tile)),
                           cuda::block_dims<threads>());
}

[[noreturn]] void fail(const sample::context& run, const word* memory, stripes data,
                       cuda::std::span<const report> reports, report all, std::size_t wrong) {
  unsigned shown = 0;
  for (const report& tile : reports) {
    if (tile.first_bad != report{}.first_bad && shown++ < 16) {
      run.note("bad word at {}: expected {:#018x}, actual {:#018x}",
               static_cast<const void*>(memory + tile.first_bad), data(tile.first_bad), tile.found);
    }
  }
  const sample::difference first{all.first_bad, sample::show(data(all.first_bad)),
                                 sample::show(all.found), wrong};
  throw sample::failure{
      {sample::status::mismatch, "wrong_data",
       sample::format("{} words are wrong; the first is at index {}, expected {}, actual {}", wrong,
                      first.index, first.expected, first.actual),
       "The GPU's memory is faulty, or a kernel's stores were lost.",
       "Read nvidia-smi -q -d ECC,ROW_REMAPPER and dmesg, and run it again.", "", first}};
}

void memory_sweep(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  run.require(device.attribute<cudaDevAttrHostMemoryPoolsSupported>() != 0, "pinned memory pools");
  std::size_t free = 0;
  std::size_t total = 0;
  sample::check(cudaMemGetInfo(&free, &total));
  const std::size_t n = run.elements<ulonglong2>({.device = 1, .default_bytes = free / 100 * 92});
  const std::size_t bytes = n * sizeof(ulonglong2);
  const cuda::stream stream{device};

  run.step("1. Allocate, by default, most of what is free");
  run.note("{:.1f} of {:.1f} GB", static_cast<double>(bytes) / 1e9,
           static_cast<double>(free) / 1e9);
  sample::owner<ulonglong2*, cudaFree> owned;
  sample::check(cudaMalloc(owned.put(), (n + sample::guard) * sizeof(ulonglong2)));
  const cells memory{owned.get(), n};
  const cuda::std::span words{&owned.get()->x, 2 * n};
  const cells guard{owned.get() + n, sample::guard};
  cuda::fill_bytes(stream, guard, sample::poison);
  auto reports = cuda::make_buffer<report>(stream, cuda::pinned_default_memory_pool(),
                                           cuda::ceil_div(n, check_tile), cuda::no_init);
  stream.sync();

  sample::stopwatch writing;
  sample::stopwatch reading;
  const auto check = [&](stripes data) {
    std::fill_n(reports.data(), reports.size(), report{});
    reading.lap(stream, [&] {
      cuda::launch(stream, blocks_for(memory, check_tile), check_cells{}, data, memory, reports);
    });
    stream.sync();
    return std::accumulate(reports.data(), reports.data() + reports.size(), report{});
  };

  stripes data{};
  for (unsigned pass = 0; pass < sample::timing_calls; ++pass) {
    run.step("2. Write and check pattern {}{}", (pass / 2) + 1, pass % 2 == 0 ? "" : ", inverted");
    data = {word{run.pattern(pass / 2)(0)} << 32U, pass % 2 == 0 ? 0 : ~0ULL};
    writing.lap(stream, [&] {
      cuda::launch(stream, blocks_for(memory, write_tile), write_cells{}, data, memory);
    });
    const report all = check(data);
    if (all.first_bad < words.size()) {
      fail(run, words.data(), data, reports, all, words.size() - all.right);
    }
    run.expect_equal("the number of right words", all.right, words.size());
  }
  run.rate("write", bytes, writing.seconds());
  run.rate("read", bytes, reading.seconds());

  run.step("3. Let the host check the start, the middle and the end");
  const std::size_t window = std::min(words.size(), 1UL << 19U);
  for (const std::size_t first : {0UL, (words.size() - window) / 2, words.size() - window}) {
    run.expect_data("a window", sample::read_back(stream, words.subspan(first, window)), window,
                    [&](std::size_t i) { return data(first + i); });
  }
  run.expect_poison("the guard", sample::read_back(stream, guard));

  run.step("4. Spoil one word, and see that the check finds it");
  const std::size_t spoiled = run.pattern(9)(0) * word{run.pattern(9)(1)} % words.size();
  cuda::fill_bytes(stream, words.subspan(spoiled, 1), sample::poison);
  const report all = check(data);
  run.expect(all.first_bad == spoiled && all.right == words.size() - 1, "only word {} is reported",
             spoiled);

  const double clock = device.attribute<cudaDevAttrMemoryClockRate>() * 1e3; // two transfers a tick
  const double width = device.attribute<cudaDevAttrGlobalMemoryBusWidth>() / 8.0;
  run.metric("bus_limit", 2 * clock * width / 1e9, "GB/s", sample::better::higher);
  run.metric("coverage", static_cast<double>(bytes) / static_cast<double>(free), "fraction",
             sample::better::higher);
}

} // namespace

int main(int argc, char** argv) {
  return sample::main(argc, argv, memory_sweep);
}
