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
  const sample::code_row& row = which.row();
  return {std::string{row.name()}, std::move(reason),  std::string{row.cause},
          std::string{row.next},   name_of(row.blame), row.severity == sample::severity::warning};
}

} // namespace shakedown
