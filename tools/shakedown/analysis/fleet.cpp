#include "analysis/fleet.hpp"

#include "analysis/tolerance.hpp"
#include "model/advice.hpp"
#include "model/results.hpp"
#include "os/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>

namespace shakedown {
namespace {

constexpr std::string_view extension = ".json";

node read_node(const std::string& file) {
  node one{.file = file, .run = read_run(file)};
  one.name = one.run.host;
  one.tally = tally(one.run);
  one.outcomes = outcomes_of(one.run);
  one.problems = problems_of(one.run);
  one.run.results = std::vector<result>{}; // assigning {} would keep the memory
  return one;
}

node absent_node(const std::string& host, const std::string& file, const finding& why) {
  return {
      .name = host, .file = file, .run = {.host = host}, .tally = why.reason, .problems = {why}};
}

std::vector<node> read_nodes(const words& paths) {
  std::vector<node> nodes;
  std::set<std::string> seen;
  const auto is_new = [&](const std::string& file) { return seen.insert(resolve(file)).second; };
  for (const std::string& path : paths) {
    if (!is_folder(path)) {
      if (is_new(path)) {
        nodes.push_back(read_node(path));
      }
      continue;
    }
    if (access(path.c_str(), R_OK) != 0) {
      throw refusal{format("{} cannot be read: {}", path, std::strerror(errno))};
    }
    for (const std::string& name : names_in(path)) {
      const std::string file = format("{}{}{}", path, path.ends_with('/') ? "" : "/", name);
      if (!name.ends_with(extension) || name.starts_with('.') || !is_new(file)) {
        continue;
      }
      try {
        nodes.push_back(read_node(file));
      } catch (const refusal& problem) {
        nodes.push_back(absent_node(name.substr(0, name.size() - extension.size()), file,
                                    advise("unreadable_result", problem.what())));
      }
    }
  }
  return nodes;
}

std::set<std::string> read_hosts(const words& expected) {
  std::set<std::string> hosts;
  for (const std::string& entry : expected) {
    const bool is_file = entry.find('/') != std::string::npos || entry.ends_with(".txt") ||
                         (file_exists(entry) && !is_folder(entry));
    for (const std::string& line : split(is_file ? read_text(entry) : entry, "\r\n")) {
      if (line.find('[') < line.find('#')) {
        throw refusal{format(
            "--expect-hosts: {:?} is a range; expand it with scontrol show hostnames", line)};
      }
      for (const std::string& word : split(line.substr(0, line.find('#')), " \t,")) {
        if (word.find('=') == std::string::npos) { // an MPI hostfile adds slots=8
          hosts.insert(word);
        }
      }
    }
    if (hosts.empty()) {
      throw refusal{format("--expect-hosts: {:?} names no host", entry)};
    }
  }
  return hosts;
}

// Schedulers say node7 where the host says node7.example.org, and the other way round.
void add_missing(std::vector<node>& nodes, const std::set<std::string>& expected) {
  const auto short_name = [](const std::string& host) { return host.substr(0, host.find('.')); };
  std::set<std::string> full;
  std::set<std::string> shortened;
  for (const node& one : nodes) {
    full.insert(one.run.host);
    shortened.insert(short_name(one.run.host));
  }
  for (const std::string& host : expected) {
    if (!full.contains(host) && !shortened.contains(host) && !full.contains(short_name(host))) {
      nodes.push_back(absent_node(host, "", advise("missing_node", "it has no result")));
    }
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

void gather_measurements(fleet& all) {
  for (std::size_t index = 0; index < all.nodes.size(); ++index) {
    for (const auto& [which, seen] : all.nodes[index].outcomes) {
      const std::string model = model_of(all.nodes[index].run, which.second);
      for (const auto& [name, value] : seen.metrics) {
        all.measurements[{model, which.first, value.unit, name}].points.push_back(
            {index, which.second, value});
      }
    }
  }
}

void find_slow(fleet& all, const series_key& key, series& line) {
  std::vector<metric> measured(line.points.size());
  std::ranges::transform(line.points, measured.begin(), &series::point::measured);
  line.typical = median_of(measured);
  // Of two, neither is the typical one.
  if (line.points.size() < 3) {
    return;
  }
  for (series::point& one : line.points) {
    one.slow = too_much_worse(line.typical, one.measured);
    if (one.slow) {
      finding why = advise("slow_node", format("{} is {} {}, and the median for {} is {}",
                                               key.metric, figure(one.measured.value), key.unit,
                                               key.model, figure(line.typical.value)));
      why.subject = describe({key.sample, one.ordinal});
      all.nodes[one.node].problems.push_back(why);
    }
  }
}

void find_odd_drivers(fleet& all) {
  const auto version_of = [](const node& one) {
    return fact(one.run.environment, "driver.version");
  };
  std::string usual;
  std::size_t most = 0;
  for (const node& one : all.nodes) {
    if (const std::string version = version_of(one); !version.empty()) {
      words& users = all.drivers[version];
      users.push_back(one.name);
      usual = users.size() > most ? version : usual;
      most = std::max(most, users.size());
    }
  }
  for (node& one : all.nodes) {
    if (const std::string version = version_of(one); !version.empty() && version != usual) {
      one.problems.push_back(advise("odd_driver", format("its driver is {}, against {} on {}",
                                                         version, usual, count_of(most, "node"))));
    }
  }
}

} // namespace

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

std::vector<finding> fleet::problems() const {
  std::vector<finding> all;
  for (const node& one : nodes) {
    for (finding problem : one.problems) {
      if (nodes.size() > 1) {
        problem.subject = one.name + (problem.subject.empty() ? "" : ", " + problem.subject);
      }
      all.push_back(std::move(problem));
    }
  }
  return all;
}

fleet read_fleet(const words& paths, const words& expected) {
  const std::set<std::string> hosts = read_hosts(expected);
  fleet all;
  all.nodes = read_nodes(paths);
  add_missing(all.nodes, hosts);
  if (all.nodes.empty()) {
    throw refusal{format("there is no *.json file to read in {}", join(paths))};
  }
  name_apart(all.nodes);
  gather_measurements(all);
  for (auto& [key, line] : all.measurements) {
    find_slow(all, key, line);
  }
  find_odd_drivers(all);
  return all;
}

} // namespace shakedown
