// Tests most of the GPU's memory at the speed of its bus. Every word gets a value that depends on
// its address, and then the inverse, so that each bit holds both 0 and 1. The kernels of sweep.cuh
// write it and check it, which is far quicker than downloading it.
// A pass proves every word of every pass, that the host agrees, and that a planted fault is found.
#include "allocate.cuh"
#include "proof.cuh"
#include "sweep.cuh"

#include <bench/plain_memory.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/devices>
#include <cuda/launch>

void memory_sweep(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const cuda::stream stream{device};

  run.step("1. Allocate, by default, most of what is free");
  const sweep::allocation owned = sweep::allocate(run, device);
  const std::size_t n = owned.count;
  const sweep::cells memory{owned.memory.get(), n};

  run.note("{} of {} MB", memory.size_bytes() / 1'000'000, owned.total / 1'000'000);

  // Each block of the check reports straight into the host's memory.
  auto reports =
      cuda::make_buffer<sweep::report>(stream, bench::plain_pinned_memory{device},
                                       cuda::ceil_div(n, sweep::check_tile), cuda::no_init);
  const proof::judge judge{run, stream, memory, reports};

  sweep::stripes data{.key = sweep::word{run.pattern(0)(0)} << 32U, .inversion = 0};
  for (const sweep::word inversion : {0ULL, ~0ULL}) {
    run.step("2. Write and check {}", inversion == 0 ? "a pattern" : "its inverse");
    data.inversion = inversion;
    sweep::write(stream, data, memory);
    sweep::check(stream, data, memory, reports);
    stream.sync();
    judge.expect_clean(data, sweep::total(reports));
  }

  run.step("3. Check the check: the host reads three windows, and one word is spoiled");
  judge.expect_windows(data);
  judge.expect_to_find_a_fault([&] { sweep::check(stream, data, memory, reports); });
  judge.expect_guard();
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, memory_sweep);
}
