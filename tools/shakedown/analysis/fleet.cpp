#include "analysis/fleet.hpp"

#include "analysis/acceptance.hpp"
#include "analysis/hosts.hpp"
#include "analysis/outliers.hpp"
#include "model/advice.hpp"
#include "model/results.hpp"
#include "os/paths.hpp"
#include "text/refusal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <deque>
#include <future>
#include <set>
#include <thread>

namespace shakedown {
namespace {

constexpr std::string_view extension = ".json";

// Most outcomes are a bare pass. A fleet has too many to keep, and to go through for each table.
void condense(node& one) {
  for (const auto& [which, seen] : one.outcomes) {
    sample_grades& grades = one.samples.try_emplace(one.samples.end(), which.first)->second;
    grades.worst = std::max(grades.worst, seen.worst);
    grades.by_ordinal.emplace_back(which.second, seen.worst);
    if (grades.topic.empty()) {
      grades.topic = seen.topic;
    }
  }
  std::erase_if(one.outcomes, [](const auto& entry) {
    const outcome& seen = entry.second;
    return seen.worst == grade::pass && seen.metrics.empty() && seen.timeline.empty();
  });
  one.run.results = std::vector<result>{}; // assigning {} would keep the memory
}

node read_node(const std::string& file, const fleet_expectations& expected) {
  node one{.file = file, .run = read_run(file)};
  one.name = one.run.host;
  one.outcomes = outcomes_of(one.run);
  hold_to(expected.of_each, one.run, one.outcomes);
  if (expected.max_age) {
    limit_age(one.run, *expected.max_age, static_cast<double>(std::time(nullptr)));
  }
  one.tally = tally(one.run);
  one.problems = problems_of(one.run, one.outcomes);
  condense(one);
  return one;
}

node absent_node(const std::string& host, const std::string& file, const finding& why) {
  return {
      .name = host, .file = file, .run = {.host = host}, .tally = why.reason, .problems = {why}};
}

struct source {
  std::string file;
  bool in_folder{};
};

std::vector<source> list_sources(const words& paths) {
  std::vector<source> sources;
  std::set<std::string> seen;
  const auto add = [&](const std::string& file, bool in_folder) {
    if (seen.insert(resolve(file)).second) {
      sources.push_back({file, in_folder});
    }
  };
  for (const std::string& path : paths) {
    if (!is_folder(path)) {
      add(path, false);
      continue;
    }
    if (access(path.c_str(), R_OK) != 0) {
      throw refusal{format("{} cannot be read: {}", path, std::strerror(errno))};
    }
    for (const std::string& name : names_in(path)) {
      if (name.ends_with(extension) && !name.starts_with('.')) {
        add(format("{}{}{}", path, path.ends_with('/') ? "" : "/", name), true);
      }
    }
  }
  return sources;
}

node read_source(const source& from, const fleet_expectations& expected) try {
  return read_node(from.file, expected);
} catch (const refusal& problem) {
  if (!from.in_folder) {
    throw;
  }
  const std::string name = base_name(from.file);
  return absent_node(name.substr(0, name.size() - extension.size()), from.file,
                     advise("unreadable_result", problem.what()));
}

// Reading takes most of the time, so several files are read at once.
std::vector<node> read_nodes(const words& paths, const fleet_expectations& expected) {
  const std::vector<source> sources = list_sources(paths);
  const std::size_t readers = std::clamp(std::thread::hardware_concurrency(), 1U, 8U) + 1;
  std::deque<std::future<node>> under_way;
  std::vector<node> nodes;
  nodes.reserve(sources.size());
  for (std::size_t next = 0; nodes.size() < sources.size(); under_way.pop_front()) {
    for (; next < sources.size() && under_way.size() < readers; ++next) {
      under_way.push_back(std::async(read_source, sources[next], std::cref(expected)));
    }
    nodes.push_back(under_way.front().get());
  }
  return nodes;
}

void add_missing(std::vector<node>& nodes, const host_list& expected) {
  words present;
  for (const node& one : nodes) {
    present.push_back(one.run.host);
  }
  for (const auto& [host, ambiguous] : find_absent(expected, present)) {
    nodes.push_back(absent_node(
        host, "",
        ambiguous.empty()
            ? advise("missing_node", "it has no result")
            : advise("ambiguous_host",
                     format("the one result from {} may be another host's", ambiguous))));
  }
}

void name_apart(std::vector<node>& nodes) {
  std::map<std::string, int> uses;
  for (const node& one : nodes) {
    ++uses[one.name];
  }
  for (node& one : nodes) {
    if (uses[one.run.host] > 1) {
      one.name = format("{} ({})", one.name, one.file);
    }
  }
  std::ranges::sort(nodes, {}, &node::name);
}

template <class Part>
findings gather(const std::vector<node>& nodes, const Part& part) {
  findings all;
  for (const node& one : nodes) {
    for (finding each : part(one)) {
      if (nodes.size() > 1) {
        each.subject = one.name + (each.subject.empty() ? "" : ", " + each.subject);
      }
      all.push_back(std::move(each));
    }
  }
  return all;
}

// By itself a node stands out from no other, and its verdict must be that of its own run.
void weigh_outliers(std::vector<node>& nodes) {
  for (node& one : nodes) {
    const expectations& expected = one.run.expected;
    weigh(one.problems, nodes.size() == 1 ? expectations{.ignore = expected.ignore} : expected,
          one.run.ignored);
  }
}

} // namespace

words node::codes() const {
  words all;
  for (const findings& group : by_cause(problems)) {
    if (std::ranges::count(all, group.front().code) == 0) {
      all.push_back(group.front().code);
    }
  }
  return all;
}

std::optional<grade> sample_grades::on_gpu(int ordinal) const {
  std::optional<grade> found;
  for (const auto& [where, each] : by_ordinal) {
    if (where == ordinal || where == every_gpu) {
      found = std::max(found.value_or(each), each);
    }
  }
  return found;
}

bool fleet::passed() const {
  return std::ranges::none_of(nodes, &node::failed);
}

std::string fleet::verdict() const {
  if (nodes.size() == 1) {
    return format("{}: {}", nodes[0].name, nodes[0].tally);
  }
  const auto failures = std::ranges::count_if(nodes, &node::failed);
  const auto warned = std::ranges::count_if(
      nodes, [](const node& one) { return !one.failed() && !one.problems.empty(); });
  return (failures == 0 ? format("all {} nodes passed", nodes.size())
                        : format("{} of {} nodes failed", failures, nodes.size())) +
         (warned == 0 ? "" : format("; {} passed with warnings", warned));
}

findings fleet::problems() const {
  return gather(nodes, [](const node& one) { return one.problems; });
}

findings fleet::ignored() const {
  return gather(nodes, [](const node& one) { return one.run.ignored; });
}

fleet read_fleet(const words& paths, const fleet_expectations& expected) {
  const host_list hosts = read_hosts(expected.hosts);
  fleet all;
  all.nodes = read_nodes(paths, expected);
  add_missing(all.nodes, hosts);
  if (all.nodes.empty()) {
    throw refusal{format("there is no *.json file to read in {}", join(paths))};
  }
  name_apart(all.nodes);
  find_outliers(all);
  weigh_outliers(all.nodes);
  for (const node& one : all.nodes) {
    for (const auto& [name, grades] : one.samples) {
      if (!grades.topic.empty()) {
        all.topics.try_emplace(name, grades.topic);
      }
    }
  }
  return all;
}

} // namespace shakedown
