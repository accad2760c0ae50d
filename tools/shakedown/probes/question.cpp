#include "probes/question.hpp"

#include "model/advice.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace shakedown {

int tell_parent(const probe& ask) {
  // A library that prints must not get among the facts.
  const int out = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  ask([out](fact_key name, const std::string& value) {
    dprintf(out, "%s=%s%c", name.text().c_str(), value.c_str(), 0);
  });
  return 0;
}

std::vector<std::pair<std::string, std::string>> read_told(const std::string& output) {
  std::vector<std::pair<std::string, std::string>> told;
  for (const std::string& entry : split(output, {"\0", 1})) {
    const std::size_t equals = entry.find('=');
    told.emplace_back(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return told;
}

question::question(std::string whom, const probe& ask, patience limits)
    : whom_{std::move(whom)}, seconds_{std::clamp(limits.deadline - now(), 0.0, limits.timeout)},
      cut_short_{seconds_ < limits.timeout},
      process_{[&ask] { return tell_parent(ask); }, {seconds_}} {}

answer question::wait() {
  const ending& end = process_.wait();
  answer got;
  for (auto& [name, value] : read_told(end.out)) {
    got.told[name] = std::move(value);
  }
  if (end.hung && cut_short_) {
    got.trouble =
        advise("nothing_checked:budget", format("--budget ran out before {} had answered", whom_));
  } else if (end.hung) {
    got.trouble =
        advise("driver_hang", format("{} did not answer within {} s", whom_, figure(seconds_)));
  } else if (end.exit_code != 0 && !interrupted()) {
    const std::string how =
        end.exit_code ? format("exit code {}", *end.exit_code) : strsignal(end.signal);
    got.trouble = advise("driver_crash", format("{} ended the process: {}", whom_, how));
  }
  return got;
}

facts take(facts& all, const std::string& prefix) {
  facts taken;
  for (auto it = all.lower_bound(prefix); it != all.end() && it->first.starts_with(prefix);) {
    taken[it->first.substr(prefix.size())] = it->second;
    it = all.erase(it);
  }
  return taken;
}

std::vector<gpu> take_gpus(facts& all) {
  std::vector<gpu> gpus;
  for (facts one; !(one = take(all, format("gpu.{}.", gpus.size()))).empty();) {
    gpu& device = gpus.emplace_back(gpu{fact(one, "name"), fact(one, "uuid"), one});
    device.details.erase("name");
    device.details.erase("uuid");
  }
  return gpus;
}

} // namespace shakedown
