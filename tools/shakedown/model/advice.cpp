#include "model/advice.hpp"

#include <algorithm>
#include <utility>

namespace shakedown {
namespace {

const char* name_of(core::blame whose) {
  if (whose == core::blame::machine) {
    return "machine";
  }
  return whose == core::blame::build ? "build" : "run";
}

} // namespace

finding advise(code which, std::string reason) {
  return advise(which, every_gpu, std::move(reason));
}

finding advise(code which, int ordinal, std::string reason) {
  const core::code_row& row = which.row();
  return {.code = std::string{row.name()},
          .reason = std::move(reason),
          .cause = std::string{row.cause},
          .next = std::string{row.next},
          .blame = name_of(row.blame),
          .warning = row.severity == core::severity::warning,
          .setup = row.is_setup_mistake(),
          .ordinal = ordinal};
}

bool any_with(const findings& found, code which) {
  return std::ranges::any_of(found, [which](const finding& one) { return one.code == which; });
}

std::vector<const core::code_row*> warning_rows() {
  std::vector<const core::code_row*> rows;
  for (const core::code_row& row : core::code_table) {
    if (row.severity == core::severity::warning && row.key == row.name()) {
      rows.push_back(&row);
    }
  }
  return rows;
}

bool is_setup_mistake(const finding& told) {
  const core::code_row* found = nullptr;
  for (const core::code_row& row : core::code_table) {
    if (row.name() == told.code && (found == nullptr || told.cause.starts_with(row.cause))) {
      found = &row;
    }
  }
  return found != nullptr && found->is_setup_mistake();
}

} // namespace shakedown
