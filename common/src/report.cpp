#include "report.hpp"

#include <sample/format.hpp>
#include <sample/timing.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>

namespace sample {
namespace {

using json = nlohmann::ordered_json;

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

status status_named(const std::string& name) {
  for (const status value : {status::pass, status::mismatch, status::skip}) {
    if (name == name_of(value)) {
      return value;
    }
  }
  return status::error;
}

// The spread within a round or between rounds, whichever is larger.
std::optional<double> noise_of(const measurement& metric) {
  if (metric.spreads.empty() && metric.rounds.size() < 2) {
    return std::nullopt;
  }
  return std::max(spread(metric.rounds), metric.spreads.empty() ? 0 : median(metric.spreads));
}

std::string detail(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("  {:7}{}\n", label, printable(text));
}

} // namespace

std::string vformat(fmt::string_view text, fmt::format_args args) {
  return fmt::vformat(text, args);
}

std::string printable(std::string_view text) {
  std::string safe{text};
  std::ranges::replace_if(safe, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return safe;
}

std::string to_text(const result& run) {
  const verdict& end = run.verdict;
  if (end.status == status::pass) {
    std::string text;
    for (const auto& [name, metric] : run.metrics) {
      text += fmt::format("{}: {:.2f} {}\n", name, median(metric.rounds), metric.unit);
    }
    return text + fmt::format("PASS {}: {} check{}, seed {}\n", run.name, run.checks,
                              run.checks == 1 ? "" : "s", run.seed);
  }
  std::string label = name_of(end.status);
  std::ranges::transform(label, label.begin(), [](unsigned char c) { return std::toupper(c); });
  return fmt::format("{} {}: {}\n", label, run.name, printable(end.reason)) +
         detail("step:", end.step) +
         detail("seed:", end.status == status::mismatch ? std::to_string(run.seed) : "") +
         detail("cause:", end.cause) + detail("next:", end.next);
}

std::string to_json(const result& run) {
  const verdict& end = run.verdict;
  json out{{"schema", 1},          {"sample", run.name},       {"status", name_of(end.status)},
           {"reason", end.reason}, {"checks", run.checks},     {"seed", run.seed},
           {"device", nullptr},    {"metrics", json::object()}};
  if (const auto& device = run.device) {
    out["device"] = {{"ordinal", device->ordinal}, {"name", device->name}, {"uuid", device->uuid}};
  }
  if (end.status == status::pass) {
    for (const auto& [name, metric] : run.metrics) {
      out["metrics"][name] = {{"value", median(metric.rounds)},
                              {"unit", metric.unit},
                              {"better", metric.direction == better::higher ? "higher" : "lower"}};
      if (const auto noise = noise_of(metric)) {
        out["metrics"][name]["noise"] = *noise;
      }
    }
  } else {
    out.update({{"code", end.code}, {"step", end.step}, {"cause", end.cause}, {"next", end.next}});
  }
  if (const auto& wrong = end.difference) {
    out["mismatch"] = {{"index", wrong->index},
                       {"expected", wrong->expected},
                       {"actual", wrong->actual},
                       {"count", wrong->count}};
  }
  return out.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

std::optional<result> from_json(std::string_view text) try {
  const json in = json::parse(text);
  result run{.checks = in.at("checks"),
             .verdict = {.status = status_named(in.at("status")),
                         .code = in.value("code", ""),
                         .reason = in.at("reason"),
                         .cause = in.value("cause", ""),
                         .next = in.value("next", ""),
                         .step = in.value("step", "")}};
  if (in.contains("mismatch")) {
    const json& wrong = in["mismatch"];
    run.verdict.difference = {wrong.at("index"), wrong.at("expected"), wrong.at("actual"),
                              wrong.at("count")};
  }
  return run;
} catch (const json::exception&) {
  return std::nullopt;
}

} // namespace sample
