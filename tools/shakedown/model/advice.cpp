#include "model/advice.hpp"

#include <utility>

namespace shakedown {
namespace {

const char* name_of(sample::blame whose) {
  if (whose == sample::blame::machine) {
    return "machine";
  }
  return whose == sample::blame::build ? "build" : "run";
}

} // namespace

finding advise(code which, std::string reason) {
  return advise(which, every_gpu, std::move(reason));
}

finding advise(code which, int ordinal, std::string reason) {
  const sample::code_row& row = which.row();
  return {.code = std::string{row.name()},
          .reason = std::move(reason),
          .cause = std::string{row.cause},
          .next = std::string{row.next},
          .blame = name_of(row.blame),
          .warning = row.severity == sample::severity::warning,
          .setup = row.is_setup_mistake(),
          .ordinal = ordinal};
}

bool is_setup_mistake(const finding& told) {
  const sample::code_row* found = nullptr;
  for (const sample::code_row& row : sample::code_table) {
    if (row.name() == told.code && (found == nullptr || told.cause.starts_with(row.cause))) {
      found = &row;
    }
  }
  return found != nullptr && found->is_setup_mistake();
}

} // namespace shakedown
