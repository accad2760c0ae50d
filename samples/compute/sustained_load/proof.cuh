// Each thread of a launch reports one word: how many passes it got right or, if that is not all of
// them, where it was when it got one wrong.
#pragma once

#include <bench/suspect_sms.hpp>
#include <sample/sample.cuh>

#include <set>
#include <string>

namespace proof {

inline constexpr unsigned wrong_mark = 0xBAD0'0000; // no count of passes, and no poison

// It is volatile so that it is read now: a block may have moved since it began.
__device__ inline unsigned this_sm() {
  unsigned sm = 0; // NOLINT(misc-const-correctness): the instruction writes it
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

__device__ inline unsigned wrong_on_this_sm() {
  return wrong_mark | this_sm();
}

class reports {
public:
  /// `memory` has a word for each thread, and the guard.
  reports(const sample::context& run, cuda::stream_ref stream, cuda::std::span<unsigned> memory)
      : words_{run, stream, memory},
        sms_{stream.device().attribute(cuda::device_attributes::multiprocessor_count)} {}

  [[nodiscard]] cuda::std::span<unsigned> span() const { return words_.span(); }

  /// Waits for the launch. Every launch is checked, but there are too many to print a line for
  /// each.
  void expect(const std::string& name, unsigned passes, bool aloud) const {
    const std::vector<unsigned> seen = words_.download();
    const std::size_t threads = span().size();
    const auto expected = [&](std::size_t i) {
      return i < threads ? passes : words_.fill * 0x01010101U;
    };
    if (!aloud && sample::compare(seen.data(), seen.size(), expected).count == 0) {
      return;
    }
    std::set<unsigned> wrong;
    for (const unsigned word : seen) {
      if ((word & 0xFFFF'0000U) == wrong_mark) {
        wrong.insert(word - wrong_mark);
      }
    }
    if (!wrong.empty() && name == "memory") {
      throw sample::failure{"wrong_data:memory", "a word changed between its write and its read"};
    }
    if (!wrong.empty()) {
      throw bench::suspect_sms(name, wrong, sms_);
    }
    words_.expect_on_host(name + ", every pass of every thread", seen, expected);
  }

private:
  sample::guarded<unsigned> words_;
  int sms_;
};

} // namespace proof
