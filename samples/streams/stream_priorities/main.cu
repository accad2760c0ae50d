// When a block finishes, the GPU starts the next from the stream with the highest priority. Urgent
// work then overtakes a long kernel, though it never interrupts a block that is running.
// A pass proves the priorities and the results of both streams.
#include "churn.cuh"

#include <sample/sample.cuh>

#include <cuda/devices>
#include <cuda/launch>
#include <cuda/memory_pool>

void overtake(const sample::context& run, cuda::device_memory_pool_ref pool,
              cuda::stream_ref background, cuda::stream_ref urgent, std::size_t n) {
  constexpr std::size_t few = 1000;
  const sample::pattern data = run.pattern(0);
  const sample::output<unsigned> slow{run, background, pool, n};
  const sample::output<unsigned> quick{run, urgent, pool, few};

  cuda::launch(background, sample::distribute<256>(n), sample::write_pattern{}, data, slow.span());
  cuda::launch(background, sample::distribute<256>(n), churn{}, slow.span(), 20'000U);
  // Nothing else is needed: the priority belongs to the stream.
  cuda::launch(urgent, sample::distribute<256>(few), sample::write_pattern{}, data, quick.span());
  quick.expect("the urgent work", data);
  slow.expect("the background's work", after_rounds(data, 20'000));
}

void stream_priorities(const sample::context& run) {
  const cuda::device_ref device = cuda::devices[run.device()];
  const std::size_t n =
      run.elements<unsigned>({.device = 2, .host = 1, .default_bytes = 16'000'012});

  run.step("1. Make streams at both ends of the range");
  int least = 0;
  int greatest = 0; // the smaller number
  sample::check(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cuda::device_memory_pool pool{device};
  const cuda::stream background{device, least};
  const cuda::stream urgent{device, greatest};
  run.expect_equal("the background's priority", background.priority(), least);
  run.expect_equal("the urgent priority", urgent.priority(), greatest);

  run.step("2. Queue long work in the background, and then short work that is urgent");
  overtake(run, pool.as_ref(), background, urgent, n);
}

int main(int argc, char** argv) {
  return sample::main(argc, argv, stream_priorities);
}
