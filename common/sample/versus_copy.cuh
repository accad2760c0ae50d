// Times a kernel that reads and writes each word once, beside a copy of as many words.
#pragma once

#include <sample/sample.cuh>
#include <sample/stopwatch.cuh>

#include <cuda/buffer>
#include <cuda/memory_pool>

#include <string>

namespace sample {

/// `pass(in, out)` queues the kernel, which must change or move the data. The copy carries its
/// result to the input of the next pass, so one comparison proves every lap: with
/// `expected(data, i)`, the word at `i` after `timing_calls` passes. It reports the rate as `name`,
/// and as a fraction of the copy's.
template <class Pass, class Expected>
void time_versus_copy(const context& run, cuda::stream_ref stream,
                      cuda::device_memory_pool_ref pool, const std::string& name, std::size_t count,
                      const Pass& pass, const Expected& expected) {
  constexpr std::size_t slide = 256; // each copy lands further along, so none overwrites equal data
  auto inputs = cuda::make_buffer<unsigned>(stream, pool, count + (slide * timing_calls) + guard,
                                            cuda::no_init);
  auto memory = cuda::make_buffer<unsigned>(stream, pool, count + guard, cuda::no_init);
  const auto input = [&](unsigned lap) {
    return cuda::std::span{inputs.data() + (lap * slide), count};
  };
  const std::uint8_t fill = fresh_poison();
  const guarded output{run, stream, memory, fill};
  const guarded all_inputs{run, stream, inputs};
  const pattern data = run.pattern(0x100U + fill);
  cuda::launch(stream, distribute<256>(count), write_pattern{}, data, input(0));

  stopwatch kernel;
  stopwatch copy;
  for (unsigned lap = 0; lap < timing_calls; ++lap) {
    kernel.lap(stream, [&] { pass(input(lap), output.span()); });
    copy.lap(stream, [&] {
      cuda::copy_bytes(stream, output.span(), input(lap + 1),
                       {.src_access_order = cuda::source_access_order::stream});
    });
  }
  run.expect_data(name + ", after every lap", read_back(stream, input(timing_calls)), count,
                  pure{[&](std::size_t i) { return expected(data, i); }});
  all_inputs.expect_guard("the guard of the inputs");
  output.expect_guard("the guard of the output");
  run.rate(name, count * sizeof(unsigned), kernel.seconds());
  fraction(run, name + "_of_copy", copy.seconds(), kernel.seconds());
}

} // namespace sample
