// Memory of just over 4 GiB, and the check that an operation changed a box of it and nothing else.
#pragma once

#include <bench/handles.cuh>
#include <bench/numbers.cuh>

#include <sys/mman.h>

// As a volume, it has slices of 1 MiB.
inline constexpr std::size_t row_bytes = 64U << 10U;
inline constexpr std::size_t slice_rows = 16;
inline constexpr std::size_t slice_bytes = row_bytes * slice_rows;
inline constexpr std::size_t slices = 4096 + 16;
inline constexpr std::size_t region_bytes = slices * slice_bytes;

/// In bytes, each a multiple of 4.
struct box {
  std::size_t offset, width, rows, pitch;

  [[nodiscard]] __host__ __device__ bool holds(std::size_t word) const {
    const std::size_t byte = word * sizeof(unsigned);
    return byte >= offset && (byte - offset) / pitch < rows && (byte - offset) % pitch < width;
  }
};

/// What each word must be. Source and destination have the same layout.
struct contents {
  sample::pattern outside;
  sample::pattern inside;
  box changed{0, 0, 0, 1};
  unsigned filled = 0; // in place of `inside`, unless it is 0

  __host__ __device__ unsigned operator()(std::size_t word) const {
    if (!changed.holds(word)) {
      return outside(word);
    }
    return filled == 0 ? inside(word) : filled;
  }
};

static __global__ void write_words(contents wanted, unsigned* words, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < count; i += stride) {
    words[i] = wanted(i);
  }
}

static __global__ void find_first_wrong(contents wanted, const unsigned* words, std::size_t count,
                                        unsigned long long* first, unsigned long long* blocks) {
  if (threadIdx.x == 0) {
    atomicAdd(blocks, 1);
  }
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = (blockIdx.x * blockDim.x) + threadIdx.x; i < count; i += stride) {
    if (words[i] != wanted(i)) {
      atomicMin(first, i);
      return;
    }
  }
}

/// Kernels write and check it if they can reach it, since the host would take seconds.
struct region {
  unsigned* words;
  bool gpu_reaches;
  std::size_t count = region_bytes / sizeof(unsigned);

  [[nodiscard]] char* at(std::size_t byte) const { return reinterpret_cast<char*>(words) + byte; }

  void write(sample::pattern data) const {
    if (gpu_reaches) {
      write_words<<<4096, 256>>>({data, data}, words, count);
      bench::check(cudaGetLastError());
      bench::check(cudaDeviceSynchronize());
    } else {
      write_on_host(data);
    }
  }

  void expect(std::string_view what, const contents& wanted) const {
    bench::check(cudaDeviceSynchronize());
    const std::size_t first = gpu_reaches ? first_wrong(wanted) : first_wrong_on_host(wanted);
    bench::insist(first >= count,
                  "{} is right; the first wrong word is at byte {}, {} what was to be written",
                  what, first * sizeof(unsigned),
                  wanted.changed.holds(first) ? "within" : "outside");
  }

private:
  // One core takes longer over a whole region than a case may go without progress.
  static constexpr std::size_t piece = 64U << 20U;

  void write_on_host(sample::pattern data) const {
    for (std::size_t start = 0; start < count; start += piece) {
      bench::in_parallel(std::min(piece, count - start), 1, [&](std::size_t i, std::size_t end) {
        std::generate(words + start + i, words + start + end, [&] { return data(start + i++); });
      });
      bench::still_going();
    }
  }

  [[nodiscard]] std::size_t first_wrong_on_host(const contents& wanted) const {
    for (std::size_t start = 0; start < count; start += piece) {
      const sample::pure here{[&](std::size_t i) { return wanted(start + i); }};
      const auto found = sample::compare(words + start, std::min(piece, count - start), here);
      if (found.count > 0) {
        return start + found.index;
      }
      bench::still_going();
    }
    return count;
  }

  // The kernel also counts its blocks, so that a lost launch shows.
  [[nodiscard]] std::size_t first_wrong(const contents& wanted) const {
    std::array<unsigned long long, 2> found{ULLONG_MAX, 0};
    const bench::device_memory memory = bench::allocate(sizeof found);
    auto* results = static_cast<unsigned long long*>(memory.get());
    bench::check(cudaMemcpy(results, found.data(), sizeof found, cudaMemcpyDefault));
    find_first_wrong<<<4096, 256>>>(wanted, words, count, results, results + 1);
    bench::check(cudaGetLastError());
    bench::check(cudaMemcpy(found.data(), results, sizeof found, cudaMemcpyDefault));
    bench::insist(found[1] == 4096, "every block of the kernel that compares ran");
    return found[0];
  }
};

struct device_region {
  bench::device_memory memory = bench::allocate(region_bytes);
  region view{static_cast<unsigned*>(memory.get()), true};
};

struct alignas(2U << 20U) page : std::array<unsigned, 1U << 19U> {};

/// A child has one, since touching and pinning it take most of the time.
inline region host_region(const sample::context& run, bool pinned) {
  static const auto words = [] {
    auto made = std::make_unique_for_overwrite<page[]>(region_bytes / sizeof(page));
    madvise(made.get(), region_bytes, MADV_HUGEPAGE); // only a hint, which makes both quicker
    return made;
  }();
  static bool registered = false;
  if (pinned != registered) {
    bench::need(bench::has(run, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED),
                "registering host memory");
    bench::check(pinned ? cudaHostRegister(words.get(), region_bytes, cudaHostRegisterMapped)
                        : cudaHostUnregister(words.get()));
    registered = pinned;
  }
  return {words[0].data(),
          pinned && bench::has(run, CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM)};
}
