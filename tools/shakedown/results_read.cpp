#include "results.hpp"

#include "files.hpp"
#include "json_input.hpp"

#include <algorithm>

namespace shakedown {
namespace {

constexpr auto array = json::value_t::array;
constexpr auto object = json::value_t::object;

std::string text_of(const json& in, const char* key) {
  return optional<std::string>(in, key);
}

int ordinal_of(const json& in, const char* key) {
  const auto ordinal = optional<double>(in, key);
  if (ordinal < 0 || ordinal > 9999) {
    throw bad_json{format("is not in Shakedown's format: there is no GPU {}", ordinal)};
  }
  return static_cast<int>(ordinal);
}

facts read_facts(const json& in) {
  facts found;
  for (const auto& [name, value] : in.items()) {
    if (value.is_string()) {
      found[name] = value.get<std::string>();
    }
  }
  return found;
}

finding read_finding(const json& in) {
  return {.code = text_of(in, "code"),
          .reason = text_of(in, "reason"),
          .cause = text_of(in, "cause"),
          .next = text_of(in, "next"),
          .subject = text_of(in, "subject"),
          .step = text_of(in, "step"),
          .command = text_of(in, "command"),
          .output = text_of(in, "output")};
}

metric read_metric(const json& in) {
  const auto better = required<std::string>(in, "better");
  if (better != "higher" && better != "lower") {
    throw bad_json{R"(is not in Shakedown's format: "better" must be "higher" or "lower")"};
  }
  return {required<double>(in, "value"), required<std::string>(in, "unit"), better == "higher",
          std::max(0.0, optional<double>(in, "noise"))};
}

result read_result(const json& in) {
  result one{.sample = required<std::string>(in, "sample"),
             .status = required<std::string>(in, "status"),
             .why = read_finding(in),
             .seed = optional<std::uint64_t>(in, "seed"),
             .times = static_cast<std::uint64_t>(std::clamp(optional(in, "times", 1.0), 1.0, 1e12)),
             .seconds = optional<double>(in, "seconds")};
  if (!in.contains("gpu") || !in["gpu"].is_null()) {
    const json& device = member(in, "device", object);
    one.ordinal = device.empty() ? ordinal_of(in, "gpu") : ordinal_of(device, "ordinal");
  }
  for (const auto& [name, value] : member(in, "metrics", object).items()) {
    one.metrics[name] = read_metric(value);
  }
  return one;
}

// A sample's own word for the GPU that it ran on outranks the doctor's.
void name_gpu(run_record& run, const json& device) {
  gpu& named = run.gpus[ordinal_of(device, "ordinal")];
  named.name = text_of(device, "name");
  named.uuid = text_of(device, "uuid");
}

run_record read_record(const json& in) {
  check_schema(in);
  if (member(in, "results", array).is_null()) {
    throw bad_json{R"(is not a result of shakedown run: "results" is missing)"};
  }
  run_record run{.host = required<std::string>(in, "host"),
                 .started = text_of(in, "started"),
                 .seconds = optional<double>(in, "seconds"),
                 .complete = optional(in, "complete", true),
                 .environment = read_facts(member(in, "environment", object))};
  for (const json& device : member(in, "gpus", array)) {
    name_gpu(run, device);
    run.gpus[ordinal_of(device, "ordinal")].details = read_facts(member(device, "details", object));
  }
  for (const json& entry : member(in, "findings", array)) {
    finding& found = run.findings.emplace_back(read_finding(entry));
    found.blame = text_of(entry, "blame");
    found.warning = required<std::string>(entry, "severity") == "warning";
  }
  for (const json& entry : in["results"]) {
    run.results.push_back(read_result(entry));
    if (const json& device = member(entry, "device", object); !device.empty()) {
      name_gpu(run, device);
    }
  }
  conclude(run);
  return run;
}

} // namespace

run_record read_run(const std::string& path) {
  try {
    return read_record(parse_object(read_text(path)));
  } catch (const bad_json& problem) {
    throw refusal{format("{} {}", path, problem.what())};
  }
}

result read_sample_output(const std::string& text) {
  try {
    // A result file holds it two levels down, and must stay readable.
    const json in = parse_object(text, deepest_nesting - 2);
    check_schema(in);
    result one = read_result(in);
    run_record scratch;
    name_gpu(scratch, member(in, "device", object)); // only to see that it can be read
    if (one.status == "pass" && required<double>(in, "checks") < 1) {
      throw bad_json{"claims a pass without a check"};
    }
    if (member(in, "device", object).empty()) {
      one.ordinal = every_gpu;
    }
    one.original = text;
    return one;
  } catch (const bad_json& problem) {
    throw refusal{problem.what()};
  }
}

} // namespace shakedown
