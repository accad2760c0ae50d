#include "analysis/compare.hpp"

#include "analysis/tolerance.hpp"
#include "model/advice.hpp"

#include <set>

namespace shakedown {
namespace {

// From an earlier ordinal to the later one of the same GPU. On one host, another UUID is another
// GPU; only across hosts does one of the same model stand in for it.
std::map<int, int> match_gpus(const run_record& before, const run_record& after) {
  std::map<int, int> matches{{every_gpu, every_gpu}};
  std::set<int> taken;
  const auto match_by = [&](std::string gpu::* key) {
    for (const auto& [earlier, old_gpu] : before.gpus) {
      for (const auto& [later, new_gpu] : after.gpus) {
        if (old_gpu.*key == new_gpu.*key && !matches.contains(earlier) && !taken.contains(later)) {
          matches[earlier] = later;
          taken.insert(later);
        }
      }
    }
  };
  match_by(&gpu::uuid);
  if (before.host != after.host) {
    match_by(&gpu::name);
  }
  return matches;
}

using link_names = std::map<sample::gpu_link, std::string>;

link_names names_of_links(const outcome& seen) {
  link_names names;
  for (const auto& [name, value] : seen.metrics) {
    if (value.link) {
      names[*value.link] = name;
    }
  }
  return names;
}

class comparer {
public:
  comparer(const run_record& before, const run_record& after)
      : before_{before}, after_{after}, matches_{match_gpus(before, after)} {}

  comparison run(const std::function<bool(const sample_on_gpu&)>& expected) {
    compare_facts("", {{"host", before_.host}}, {{"host", after_.host}});
    compare_facts("", before_.environment, after_.environment);
    compare_gpus();
    if (!before_.complete) {
      found_.regressions.push_back(advise("incomplete", "the earlier run is incomplete"));
    }
    // If the doctor stopped the later run, that is the one cause.
    if (after_.results.empty() && !passed(after_)) {
      return found_;
    }
    const outcome_map later = outcomes_of(after_);
    for (const auto& [earlier, was] : outcomes_of(before_)) {
      const auto match = matches_.find(earlier.second);
      if (match == matches_.end()) {
        continue;
      }
      const sample_on_gpu which{earlier.first, match->second};
      if (const auto is = later.find(which); is != later.end()) {
        compare_outcomes(which, was, is->second);
      } else if (after_.complete && expected(which)) {
        regress("sample_vanished", which, "it is not in the later run");
      }
    }
    if (found_.results == 0 && found_.regressions.empty()) {
      found_.regressions.push_back(advise("nothing_compared", "the runs have no result in common"));
    }
    return found_;
  }

private:
  void regress(code kind, const sample_on_gpu& which, const std::string& reason) {
    found_.regressions.emplace_back(advise(kind, reason)).subject = describe(which);
  }

  void compare_facts(const std::string& prefix, const facts& was, const facts& is) {
    const auto shown = [](const facts& known, const std::string& name) {
      return known.contains(name) ? format("\"{}\"", known.at(name)) : "nothing";
    };
    facts either = was;
    either.insert(is.begin(), is.end());
    either.erase("pcie.generation"); // it drops whenever the link is idle
    for (const auto& [name, value] : either) {
      if (shown(was, name) != shown(is, name)) {
        found_.changes.push_back(
            format("{}{}: {} -> {}", prefix, name, shown(was, name), shown(is, name)));
      }
    }
  }

  void compare_gpus() {
    std::map<int, gpu> added = after_.gpus;
    for (const auto& [ordinal, was] : before_.gpus) {
      if (const auto match = matches_.find(ordinal); match != matches_.end()) {
        compare_facts(format("GPU {} ", match->second), was.details, added[match->second].details);
        added.erase(match->second);
      } else {
        found_.regressions.push_back(
            advise("gpu_vanished",
                   format("GPU {} ({}, {}) is not in the later run", ordinal, was.name, was.uuid)));
      }
    }
    for (const auto& [ordinal, is] : added) {
      found_.changes.push_back(format("GPU {} is new: {}, {}", ordinal, is.name, is.uuid));
    }
  }

  void compare_outcomes(const sample_on_gpu& which, const outcome& was, const outcome& is) {
    ++found_.results;
    if (was.worst != grade::fail && is.worst == grade::fail) {
      regress(
          "now_fails", which,
          format("{} became {}", name_of(was.worst), is.why.code.empty() ? "fail" : is.why.code));
    } else if (was.worst == grade::pass && is.worst == grade::skip) {
      regress("now_skips", which, "pass became skip: " + is.why.reason);
    } else if (was.worst != is.worst) {
      found_.changes.push_back(
          format("{}: {} -> {}", describe(which), name_of(was.worst), name_of(is.worst)));
    } else if (is.worst == grade::pass) {
      compare_metrics(which, was, is);
    }
  }

  void compare_metrics(const sample_on_gpu& which, const outcome& was, const outcome& is) {
    const link_names links = names_of_links(is);
    for (const auto& [name, value] : was.metrics) {
      const auto& link = value.link;
      if (link && (!matches_.contains(link->from) || !matches_.contains(link->to))) {
        continue; // a GPU has vanished, which is reported once
      }
      const auto now = link ? later_name(*link, links) : name;
      const auto later = now ? is.metrics.find(*now) : is.metrics.end();
      if (later == is.metrics.end() || later->second.unit != value.unit) {
        found_.changes.push_back(
            format("{}: {} is no longer measured in {}", describe(which), name, value.unit));
      } else {
        compare_metric(which, later->first, value, later->second);
      }
    }
  }

  // The name under which the later run has the link between the same two GPUs.
  [[nodiscard]] std::optional<std::string> later_name(sample::gpu_link link,
                                                      const link_names& later) const {
    link.from = matches_.at(link.from);
    link.to = matches_.at(link.to);
    if (link.both_ways && !later.contains(link)) { // it may be measured for one order alone
      std::swap(link.from, link.to);
    }
    return later.contains(link) ? std::optional{later.at(link)} : std::nullopt;
  }

  void compare_metric(const sample_on_gpu& which, const std::string& name, const metric& was,
                      const metric& is) {
    const double loss = worsening(was, is);
    const std::string line =
        format("{}: {} -> {} {}, {:.0f}% {} (tolerance {:.0f}%)", name, figure(was.value),
               figure(is.value), was.unit, std::abs(loss) * 100, loss > 0 ? "worse" : "better",
               tolerance(was, is) * 100);
    found_.measurements.push_back(format("{}: {}", describe(which), line));
    if (too_much_worse(was, is)) {
      regress("slower", which, line);
    }
  }

  const run_record& before_;
  const run_record& after_;
  std::map<int, int> matches_;
  comparison found_;
};

} // namespace

comparison compare(const run_record& before, const run_record& after,
                   const std::function<bool(const sample_on_gpu&)>& expected) {
  return comparer{before, after}.run(expected);
}

} // namespace shakedown
