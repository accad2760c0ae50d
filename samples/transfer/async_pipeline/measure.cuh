// Times passes over the data. Each starts from the result of the one before, so a slip in any of
// them shows at the end.
#pragma once

#include <sample/sample.cuh>
#include <sample/turn.hpp>

namespace measure {

template <class Pass>
auto time_alone(const Pass& pass) {
  const sample::host_turn turn; // other GPUs may share this one's link to the host
  return sample::time_calls(pass);
}

/// `Change` is what one pass does to the element at an index. `memory` is all that `host` views.
template <unsigned (*Change)(unsigned, std::size_t), class Serial, class Pipelined>
void compare(const sample::context& run, const sample::guarded<unsigned>& host,
             cuda::std::span<unsigned> memory, const Serial& serial, const Pipelined& pipelined) {
  const auto time = [&](const char* what, sample::pattern data, const auto& pass) {
    data.write_to(host.span().data(), host.span().size());
    auto seconds = time_alone(pass);
    const auto expected = [&](std::size_t i) {
      unsigned x = data(i);
      for (unsigned call = 0; call < sample::timing_calls; ++call) {
        x = Change(x, i);
      }
      return x;
    };
    host.expect_on_host(what, memory, sample::pure{expected});
    return seconds;
  };
  const auto slow = time("the serial passes", run.pattern(1), serial);
  const auto fast = time("the pipelined passes", run.pattern(2), pipelined);

  sample::duration(run, "serial", slow);
  sample::duration(run, "pipelined", fast);
  // The bus bounds this.
  sample::rate_beside(run, "two_way", {2 * host.span().size_bytes(), fast}, slow);
  run.speedup("speedup", slow, fast);
}

} // namespace measure
