// A mirrored buffer has a host side and a device side. You say where you need the data and whether
// you will read or write it. It transfers only if that side is stale, and orders the transfer.
// A pass proves the data after each kind of access, and the exact number of transfers.
#include "mirrored_buffer.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>

#include <algorithm>

using mirror = mirrored_buffer<unsigned>;

struct add {
  __device__ void operator()(cuda::std::span<const unsigned> term,
                             cuda::std::span<unsigned> total) const {
    if (const auto i = cuda::gpu_thread.rank(cuda::grid); i < total.size()) {
      total[i] += term[i];
    }
  }
};

// The test.
void expect_transfers(const sample::context& run, const char* name, const mirror& buffer,
                      std::size_t uploads, std::size_t downloads) {
  const auto [up, down] = buffer.transfers();
  run.expect_equal(sample::format("the traffic of {}", name),
                   sample::format("{} up, {} down", up, down),
                   sample::format("{} up, {} down", uploads, downloads));
}

void lesson(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n = run.elements<unsigned>({.device = 4, .host = 4}) + 2; // room to overlap
  const auto config = sample::distribute<256>(n);
  const sample::pattern a = run.pattern(0);
  const sample::pattern b = run.pattern(1);
  const sample::pattern c = run.pattern(2);

  cuda::device_memory_pool pool{device};
  const cuda::stream stream{device};
  mirror term{{stream, pool.as_ref()}, n};
  mirror total{{stream, pool.as_ref()}, n};
  mirror saved{{stream, pool.as_ref()}, n};

  run.step("1. Write one on each side; only a read of the other side transfers");
  b.write_to(term.host_write().data(), n);
  cuda::launch(stream, config, sample::write_pattern{}, a, total.device_write());
  expect_transfers(run, "total", total, 0, 0);
  cuda::launch(stream, config, add{}, term.device_read(), total.device_read_write());

  run.step("2. Refill the term while that kernel may still run, and prefetch it");
  c.write_to(term.host_write().data(), n); // this waits for the upload, and not for the kernel
  term.prefetch(); // unrelated kernels that were queued here would overlap the upload
  cuda::launch(stream, config, add{}, term.device_read(), total.device_read_write());
  const auto sum = [&](std::size_t i) { return a(i) + b(i) + c(i); };
  run.expect_data("the total", total.host_read(), n, sum);
  run.expect_data("the total, read again", total.host_read(), n, sum);
  run.expect_data("the term, which kernels only read", term.host_read(), n, c);
  expect_transfers(run, "total", total, 0, 1);
  expect_transfers(run, "term", term, 2, 0);

  run.step("3. Copy a whole mirror, then shift it by one, all on the device");
  saved.copy_from(total, 0, 0, n);
  saved.copy_from(saved, 1, 0, n - 1);
  expect_transfers(run, "saved", saved, 0, 0);

  run.step("4. Grow it by one element");
  saved.resize(n + 1); // the new element is on the host, so the rest comes down to it
  run.expect_data("the shifted total", saved.host_read(), n + 1,
                  [&](std::size_t i) { return i == n ? 0 : sum(std::min(i + 1, n - 1)); });
  expect_transfers(run, "saved", saved, 0, 1);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, lesson);
}
