// Times passes over the data. Each starts from the result of the one before, so a slip in any of
// them shows at the end.
#pragma once

#include <sample/sample.cuh>

#include <vector>

namespace measure {

/// `Change` is what one pass does to the element at an index.
template <unsigned (*Change)(unsigned, std::size_t)>
class timer {
public:
  /// `memory` is all that `host` views.
  timer(const sample::context& run, const sample::guarded<unsigned>& host,
        cuda::std::span<unsigned> memory)
      : run_{run}, host_{host}, memory_{memory} {}

  /// Starts from the pattern `number`, and returns the times once the result is verified.
  template <class Pass>
  [[nodiscard]] std::vector<double> passes(const char* what, unsigned number,
                                           const Pass& pass) const {
    const sample::pattern data = run_.pattern(number);
    data.write_to(host_.span().data(), host_.span().size());
    auto seconds = sample::time_calls(pass);
    const auto expected = [&](std::size_t i) {
      unsigned x = data(i);
      for (unsigned call = 0; call < sample::timing_calls; ++call) {
        x = Change(x, i);
      }
      return x;
    };
    host_.expect_on_host(what, memory_, sample::pure{expected});
    return seconds;
  }

  void report(const std::vector<double>& serial, const std::vector<double>& pipelined) const {
    run_.metric("serial", sample::median(serial) * 1e3, "ms", sample::better::lower);
    run_.metric("pipelined", sample::median(pipelined) * 1e3, "ms", sample::better::lower);
    run_.rate("two_way", 2 * host_.span().size_bytes(), pipelined); // the bus bounds this
    run_.speedup("speedup", serial, pipelined);
  }

private:
  sample::context run_;
  sample::guarded<unsigned> host_;
  cuda::std::span<unsigned> memory_;
};

} // namespace measure
