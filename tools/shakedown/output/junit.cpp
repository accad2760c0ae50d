#include "output/exports.hpp"
#include "output/render.hpp"

namespace shakedown {
namespace {

using nlohmann::json;

json test_case(const std::string& name, grade worst, const finding& why, double seconds) {
  words details;
  for (const auto& [label, text] : {std::pair{"step", why.step},
                                    {"cause", why.cause},
                                    {"next", why.next},
                                    {"rerun", why.command},
                                    {"output", why.output}}) {
    if (!text.empty()) {
      details.push_back(format("{}: {}", label, text));
    }
  }
  return {{"name", name},
          {"grade", name_of(worst)},
          {"code", why.code},
          {"reason", why.reason},
          {"details", join(details, "\n")},
          {"time", format("{:.3f}", seconds)}};
}

} // namespace

std::string to_junit(const run_record& run) {
  json cases = json::array();
  std::map<grade, int> counts;
  const auto add = [&](const std::string& name, grade worst, const finding& why, double seconds) {
    cases.push_back(test_case(name, worst, why, seconds));
    ++counts[worst];
  };
  // An error that belongs to no sample must turn a dashboard red too.
  for (const finding& one : run.findings) {
    if (!one.warning) {
      add(one.code + (one.subject.empty() ? "" : ": " + one.subject), grade::fail, one, 0);
    }
  }
  for (const auto& [which, all] : outcomes_of(run)) {
    add(describe(which), all.worst, all.why, all.seconds);
  }
  return render(junit_template, {{"host", run.host},
                                 {"started", run.started},
                                 {"time", format("{:.3f}", run.seconds)},
                                 {"failures", counts[grade::fail]},
                                 {"skipped", counts[grade::skip]},
                                 {"cases", cases}});
}

} // namespace shakedown
