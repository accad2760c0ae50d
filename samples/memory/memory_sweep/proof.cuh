// Judges the kernels' reports, and shows that the checking kernel can itself be trusted.
#pragma once

#include "sweep.cuh"

#include <sample/sample.cuh>

#include <algorithm>

namespace proof {

using sweep::report;
using sweep::word;

class judge {
public:
  /// `reports` is where the checking kernel reports on `memory`. The host must be able to use it.
  /// A guard follows the memory.
  judge(const sample::context& run, cuda::stream_ref stream, sweep::cells memory,
        cuda::std::span<report> reports)
      : run_{run}, stream_{stream}, words_{&memory.data()->x, 2 * memory.size()}, reports_{reports},
        guard_{memory.data() + memory.size(), sample::guard} {
    cuda::fill_bytes(stream, guard_, fill_);
    stream.sync();
    clear();
  }

  /// `all` is the total of a check against `data`, which must have found every word right.
  void expect_clean(sweep::stripes data, report all) const {
    if (all.first_bad < words_.size()) {
      fail(data, all);
    }
    run_.expect_equal("the number of right words", all.right, words_.size());
    clear();
  }

  /// The host reads the start, the middle and the end for itself.
  void expect_windows(sweep::stripes data) const {
    const std::size_t window = std::min(words_.size(), 1UL << 19U);
    for (const std::size_t first : {0UL, (words_.size() - window) / 2, words_.size() - window}) {
      run_.expect_data("a window", sample::read_back(stream_, words_.subspan(first, window)),
                       window, [&](std::size_t i) { return data(first + i); });
    }
  }

  /// Spoils one word, and requires that `check` finds that one alone.
  template <class Check>
  void expect_to_find_a_fault(const Check& check) const {
    const std::size_t spoiled = run_.pattern(9)(0) * word{run_.pattern(9)(1)} % words_.size();
    cuda::fill_bytes(stream_, words_.subspan(spoiled, 1), sample::poison);
    check();
    stream_.sync();
    const report all = sweep::total(reports_);
    run_.expect(all.first_bad == spoiled && all.right == words_.size() - 1,
                "only word {} is reported", spoiled);
    clear();
  }

  void expect_guard() const {
    run_.expect_poison("the guard", sample::read_back(stream_, guard_), fill_);
  }

private:
  // Or a check that never ran would be judged by the reports of the one before.
  void clear() const { std::fill_n(reports_.data(), reports_.size(), report{}); }

  [[noreturn]] void fail(sweep::stripes data, report all) const {
    unsigned shown = 0;
    for (const report& tile : reports_) {
      if (tile.first_bad != report{}.first_bad && shown++ < 16) {
        run_.note("bad word at {}: expected {}, actual {}",
                  static_cast<const void*>(words_.data() + tile.first_bad),
                  sample::show(data(tile.first_bad)), sample::show(tile.found));
      }
    }
    const sample::difference first{all.first_bad, sample::show(data(all.first_bad)),
                                   sample::show(all.found), words_.size() - all.right};
    throw sample::failure{
        "wrong_data:memory",
        sample::format("{} words are wrong; the first is at index {}, expected {}, actual {}",
                       first.count, first.index, first.expected, first.actual),
        first};
  }

  sample::context run_;
  cuda::stream_ref stream_;
  cuda::std::span<word> words_;
  cuda::std::span<report> reports_;
  sweep::cells guard_;
  std::uint8_t fill_ = sample::fresh_poison();
};

} // namespace proof
