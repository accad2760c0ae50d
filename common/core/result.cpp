#include <core/result.hpp>

#include <core/text.hpp>
#include <sample/code.hpp>

#include <algorithm>
#include <cctype>

namespace sample {
namespace {

std::string labelled(std::string_view label, std::string_view text) {
  return text.empty() ? "" : sample::format("  {:7}{}\n", label, printable(text));
}

} // namespace

const char* name_of(status value) {
  switch (value) {
  case status::pass:
    return "pass";
  case status::mismatch:
    return "mismatch";
  case status::skip:
    return "skip";
  case status::usage:
  case status::error:
    break;
  }
  return "error";
}

std::optional<status> status_named(std::string_view name) {
  for (const status value : {status::pass, status::mismatch, status::skip, status::error}) {
    if (name == name_of(value)) {
      return value;
    }
  }
  return std::nullopt;
}

std::string to_text(const result& run) {
  const verdict& end = run.verdict;
  if (end.status == status::pass) {
    std::string text;
    for (const auto& [name, one] : run.metrics) {
      text += sample::format("{}: {:.2f} {}\n", name, one.value, one.unit);
    }
    return text + sample::format("PASS {}: {} check{}, seed {}\n", run.name, run.checks,
                                 run.checks == 1 ? "" : "s", run.seed);
  }
  std::string label = name_of(end.status);
  std::ranges::transform(label, label.begin(), [](unsigned char c) { return std::toupper(c); });
  std::string first_line = sample::format("{} {}: {}\n", label, run.name, printable(end.reason));
  if (end.code == code{"unsupported"}) {
    return first_line; // nothing is wrong, so advice would be noise
  }
  return first_line + labelled("step:", end.step) +
         labelled("seed:", end.status == status::mismatch ? std::to_string(run.seed) : "") +
         labelled("cause:", end.cause) + labelled("next:", end.next);
}

} // namespace sample
