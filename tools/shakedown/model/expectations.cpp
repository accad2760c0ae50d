#include "model/expectations.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace shakedown {

void expectations::overlay(const expectations& later) {
  for (const std::string& code : later.fail_on) {
    ignore.erase(code);
    fail_on.insert(code);
  }
  for (const std::string& code : later.ignore) {
    fail_on.erase(code);
    ignore.insert(code);
  }
  for (const auto& [name, value] : later.min) {
    min[name] = value;
  }
  for (const auto& [name, value] : later.max) {
    max[name] = value;
  }
  if (!later.driver.empty()) {
    driver = later.driver;
  }
}

bool expectations::fails_on(const std::string& warning) const {
  return !ignore.contains(warning) &&
         (fail_on.contains(warning) || fail_on.contains(every_warning));
}

words expectations::flags() const {
  words all;
  if (!driver.empty()) {
    all.push_back("--expect-driver " + driver);
  }
  for (const auto& [flag, codes] : {std::pair{"--fail-on", &fail_on}, {"--ignore", &ignore}}) {
    if (!codes->empty()) {
      all.push_back(format("{} {}", flag, join({codes->begin(), codes->end()}, ",")));
    }
  }
  for (const auto& [flag, bounds] : {std::pair{"--min", &min}, {"--max", &max}}) {
    for (const auto& [name, value] : *bounds) {
      all.push_back(format("{} {}={}", flag, name, value));
    }
  }
  return all;
}

metric_name::metric_name(std::string_view both)
    : sample{both.substr(0, both.find('.'))},
      metric{both.substr(std::min(both.size(), sample.size() + 1))} {}

bool metric_name::fits(const std::string& measured) const {
  return fnmatch(metric.c_str(), measured.c_str(), 0) == 0;
}

} // namespace shakedown
