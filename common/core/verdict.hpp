// The ways in which a run can end, and the exception that carries every one but a pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace core {

/// The values are the exit codes.
enum class status : std::uint8_t { pass = 0, mismatch = 1, usage = 2, error = 3, skip = 77 };

struct difference {
  std::size_t index{}; // of the first wrong element
  std::string expected{};
  std::string actual{};
  std::size_t count{}; // of wrong elements
};

struct verdict {
  core::status status{};
  std::string code{};   // a stable word for scripts, such as "no_driver"
  std::string reason{}; // what happened, with the evidence
  std::string cause{};  // why it probably happened
  std::string next{};   // what to do about it
  std::string step{};   // where; the runner fills it in if it is empty
  std::optional<core::difference> difference{};
};

class failure : public std::runtime_error {
public:
  explicit failure(core::verdict why) : runtime_error{why.reason}, verdict_{std::move(why)} {}

  [[nodiscard]] const core::verdict& verdict() const noexcept { return verdict_; }

private:
  core::verdict verdict_;
};

} // namespace core
