#include "output/exports.hpp"

namespace shakedown {

std::string to_verdicts(const fleet& all) {
  // A shell's read would run two tabs together.
  const auto field = [](const std::string& text) { return text.empty() ? "-" : printable(text); };
  std::string lines;
  for (const node& one : all.nodes) {
    lines += format("{}\t{}\t{}\n", field(one.run.host), one.failed() ? "fail" : "pass",
                    field(join(one.codes(), ",")));
  }
  return lines;
}

} // namespace shakedown
