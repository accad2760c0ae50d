// A lesson's inputs, and the calls that decide its verdict.
#pragma once

#include <sample/harness.hpp>

#include <optional>

namespace sample {

struct context {
  sample::harness& harness;

  /// The ordinal of the GPU to use. It exists, and is the runtime's current device.
  [[nodiscard]] int device() const { return harness.device; }

  /// The value of a flag, if it was given. That of a switch is empty.
  [[nodiscard]] std::optional<std::string> flag(const std::string& name) const {
    return harness.flags.contains(name) ? std::optional{harness.flags.at(name)} : std::nullopt;
  }

  /// --size in whole elements. Without that flag, the runner halves the default until it fits.
  template <class T>
  [[nodiscard]] std::size_t elements(const footprint& need) const {
    return (harness.bytes_that_fit(need) + sizeof(T) - 1) / sizeof(T);
  }

  /// Data that differs for each buffer number, --seed and round of --repeat.
  [[nodiscard]] sample::pattern pattern(std::uint64_t buffer) const {
    return {harness.seed, harness.round, buffer};
  }

  /// Skips the sample unless `available`. Ask before the work: after a check, it is an error.
  void require(bool available, std::string_view needed,
               std::string_view found = "that this GPU lacks it") const {
    const std::string reason = sample::format("needs {}; found {}", needed, found);
    if (!available) {
      throw harness.checks == 0
          ? failure{"unsupported", reason}
          : failure{"bug", "a requirement failed after the work began: " + reason};
    }
  }

  /// Names what happens next, for the output, the watchdog and any failure.
  void step(std::string_view text, const auto&... values) const {
    harness.begin_step(sample::format(text, values...));
  }

  void note(std::string_view text, const auto&... values) const {
    harness.print("   " + sample::format(text, values...));
  }

  /// A promise of the feature. Put what was seen into `claim`; a broken one is a mismatch.
  void expect(bool holds, std::string_view claim, const auto&... values) const {
    if (!holds) {
      throw failure{"broken_promise", "expected that " + sample::format(claim, values...)};
    }
    ++harness.checks;
    note("ok: {}", sample::format(claim, values...));
  }

  void expect_equal(std::string_view what, const auto& actual, const auto& expected) const {
    const bool equal = actual == expected;
    expect(equal, "{} is {}{}", what, expected, equal ? "" : sample::format(" (it is {})", actual));
  }

  /// The first `count` elements of `actual`, in host memory, must equal expected(index). The rest
  /// are guards, and must still be filled with the byte `fill`.
  void expect_data(std::string_view what, const auto& actual, std::size_t count,
                   const auto& expected, std::uint8_t fill = poison) const {
    judge(what, actual.data(), count, actual.size(), expected);
    expect(true, "{} ({} element{})", what, count, count == 1 ? "" : "s");
    if (const std::span all{actual.data(), actual.size()}; all.size() > count) {
      expect_poison(sample::format("the guard after {}", what), all.subspan(count), fill);
    }
  }

  /// Every byte of `untouched` must be `fill`. That proves no work, so it counts as no check.
  void expect_poison(std::string_view what, const auto& untouched,
                     std::uint8_t fill = poison) const {
    const std::size_t bytes = untouched.size() * sizeof(*untouched.data());
    judge(sample::format("{}, in bytes", what),
          reinterpret_cast<const std::uint8_t*>(untouched.data()), bytes, bytes,
          [fill](std::size_t) { return fill; });
  }

private:
  void judge(std::string_view what, const auto* actual, std::size_t count, std::size_t room,
             const auto& expected) const {
    if (count == 0 || count > room) {
      throw std::logic_error{sample::format("asked to compare {} of {} elements", count, room)};
    }
    if (const difference found = compare(actual, count, expected); found.count > 0) {
      const auto& [index, wanted, seen, wrong] = found;
      throw failure{
          "wrong_data",
          sample::format(
              "{}: {} of {} elements are wrong; the first is at index {}, expected {}, actual {}",
              what, wrong, count, index, wanted, seen),
          found};
    }
  }
};

} // namespace sample
