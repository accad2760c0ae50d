// Times a kernel that reads and writes each word once, beside a copy of as many words.
#pragma once

#include <bench/bench.cuh>
#include <sample/sample.cuh>

#include <cuda/buffer>
#include <cuda/memory_pool>

#include <string>

namespace bench {

/// `pass(in, out)` queues the kernel, which must change or move the data. The copy carries its
/// result to the input of the next pass, so one comparison proves every lap: with
/// `expected(data, i)`, the word at `i` after `laps` passes. It reports the rate as `name`,
/// and as a fraction of the copy's.
template <class Pass, class Expected>
void time_versus_copy(const sample::context& run, cuda::stream_ref stream,
                      cuda::device_memory_pool_ref pool, const std::string& name, std::size_t count,
                      const Pass& pass, const Expected& expected) {
  constexpr std::size_t slide = 256; // each copy lands further along, so none overwrites equal data
  const sample::output<unsigned> inputs{run, stream, pool, count + (slide * laps)};
  const sample::output<unsigned> output{run, stream, pool, count};
  const auto input = [&](unsigned lap) { return inputs.span().subspan(lap * slide, count); };
  const sample::pattern data = run.pattern(0x100U + output.fill);
  cuda::launch(stream, sample::distribute<256>(count), sample::write_pattern{}, data, input(0));

  gpu_timer kernel;
  gpu_timer copy;
  for (unsigned lap = 0; lap < laps; ++lap) {
    kernel.lap(stream, [&] { pass(input(lap), output.span()); });
    copy.lap(stream, [&] {
      cuda::copy_bytes(stream, output.span(), input(lap + 1),
                       {.src_access_order = cuda::source_access_order::stream});
    });
  }
  run.expect_data(name + ", after every lap", sample::read_back(stream, input(laps)), count,
                  sample::pure{[&](std::size_t i) { return expected(data, i); }});
  inputs.expect_guard("the guard of the inputs");
  output.expect_guard("the guard of the output");
  report(run, kind::gpu_rate, name, {kernel.seconds(), count * sizeof(unsigned)});
  report(run, kind::fraction, name + "_of_copy",
         {.values = kernel.seconds(), .reference = copy.seconds()});
}

} // namespace bench
