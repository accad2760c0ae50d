#include "plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <tuple>

namespace fault {
namespace {

// Guesses that allow for several processes starting at once. A trial that they prove too short for
// is repeated with more.
constexpr double stall_timeout = 4;
constexpr double hold_in_process = 0.5;
constexpr double hold_across_processes = 4;

bool is_work(const operation& call) {
  return call.type == kind::copy || call.type == kind::fill || call.type == kind::launch ||
         call.type == kind::graph;
}

fault at(action what, const operation& call) {
  return {what, std::string{name_of(call.type)}, call.number, call.in_child};
}

// The first and the last operation of each call site, in the order of the trace.
std::vector<std::size_t> representatives(const std::vector<operation>& trace) {
  std::map<std::tuple<bool, std::uint64_t>, std::pair<std::size_t, std::size_t>> sites;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    sites.try_emplace({trace[i].in_child, trace[i].site}, i, i).first->second.second = i;
  }
  std::set<std::size_t> chosen;
  for (const auto& [site, ends] : sites) {
    chosen.insert({ends.first, ends.second});
  }
  return {chosen.begin(), chosen.end()};
}

template <class Matches>
std::size_t latest_before(const std::vector<operation>& trace, std::size_t end,
                          const Matches& matches) {
  while (end-- > 0) {
    if (matches(trace[end])) {
      return end;
    }
  }
  return trace.size();
}

// The last work that was queued before the event, value or semaphore that a wait is for. An event
// has another handle in another process, so any record there counts.
const operation& producer_of(const std::vector<operation>& trace, std::size_t position) {
  const operation& wait = trace[position];
  const std::size_t recorded = latest_before(trace, position, [&](const operation& call) {
    return (call.type == kind::record || call.type == kind::signal) &&
           (call.in_child != wait.in_child || call.event == wait.event);
  });
  if (recorded < trace.size()) {
    const operation& record = trace[recorded];
    const std::size_t work = latest_before(trace, recorded, [&](const operation& call) {
      return is_work(call) && call.in_child == record.in_child && call.stream == record.stream;
    });
    if (work < trace.size()) {
      return trace[work];
    }
  }
  throw std::runtime_error{"wait " + std::to_string(wait.number) + " in the step \"" + wait.step +
                           "\" waits for no work"};
}

void add_ordering(std::vector<trial>& plan, const operation& wait, const operation& producer) {
  const double hold = producer.in_child == wait.in_child ? hold_in_process : hold_across_processes;
  plan.push_back(
      {{at(action::hold, producer), at(action::drop, wait)}, wait, ending::mismatch, hold});
  plan.push_back({{at(action::hold, producer)}, producer, ending::pass, hold});
}

// The last work of a step is held back, and the sync that follows it returns at once, as do the
// rest.
void add_early_sync(std::vector<trial>& plan, const std::vector<operation>& trace,
                    const std::string& step) {
  const auto in_step = [&](const operation& call) {
    return call.step.starts_with(step + '.') && !call.in_child;
  };
  const auto is_sync = [&](const operation& call) {
    return in_step(call) && call.type == kind::sync;
  };
  const std::size_t last_sync = latest_before(trace, trace.size(), is_sync);
  const std::size_t work = latest_before(trace, last_sync, is_work);
  if (last_sync == trace.size() || work == trace.size()) {
    throw std::runtime_error{"step " + step + " has no sync that waits for work"};
  }
  const operation& sync =
      *std::find_if(trace.begin() + static_cast<std::ptrdiff_t>(work), trace.end(), is_sync);
  plan.push_back({{at(action::hold, trace[work]), at(action::hurry, sync)},
                  sync,
                  ending::mismatch,
                  hold_in_process});
  plan.push_back({{at(action::hold, trace[work])}, trace[work], ending::pass, hold_in_process});
}

void add_single_faults(std::vector<trial>& plan, const operation& call, const plan_options& options,
                       bool two_processes) {
  const auto add = [&](action what, ending expected) {
    plan.push_back({{at(what, call)}, call, expected});
  };
  add(action::error, ending::error);
  if (is_work(call) || call.type == kind::signal || call.type == kind::update) {
    add(action::drop, ending::mismatch);
  }
  if (call.type == kind::copy) {
    add(action::shorten, ending::mismatch);
    add(action::flip, ending::mismatch);
  }
  if (call.type == kind::alloc && options.simulated) {
    add(action::misplace, ending::mismatch);
  }
  if (call.type == kind::grant && options.drop_grants) {
    add(action::drop, ending::failure);
  }
  if (two_processes) {
    add(action::kill, call.in_child ? ending::error : ending::killed);
  }
}

} // namespace

std::vector<operation> read_trace(const std::string& output) {
  std::vector<operation> trace;
  std::istringstream lines{output};
  std::string step;
  for (std::string line; std::getline(lines, line);) {
    if (auto call = from_line(line)) {
      call->step = step;
      trace.push_back(*call);
    } else if (!line.empty() && line[0] >= '0' && line[0] <= '9') {
      step = line;
    }
  }
  return trace;
}

std::vector<trial> make_plan(const std::vector<operation>& trace, const plan_options& options) {
  const bool two_processes = std::ranges::any_of(trace, &operation::in_child);
  // To kill a process that has been restored is reported to hang the host.
  const auto restore = static_cast<std::size_t>(
      std::ranges::find(trace, "cuCheckpointProcessRestore", &operation::function) - trace.begin());
  std::vector<trial> plan;
  std::set<std::pair<bool, char>> stalled; // a step in a loop keeps its number
  for (const std::size_t position : representatives(trace)) {
    const operation& call = trace[position];
    const bool may_kill = position < restore; // a stall ends in a kill too
    if (may_kill && stalled.emplace(call.in_child, call.step.empty() ? '0' : call.step[0]).second) {
      plan.push_back({{at(action::stall, call)}, call, ending::timeout, stall_timeout});
    }
    if (call.type == kind::wait) {
      add_ordering(plan, call, producer_of(trace, position));
    }
    add_single_faults(plan, call, options, two_processes && may_kill);
  }
  for (const std::string& step : options.host_waits) {
    add_early_sync(plan, trace, step);
  }
  std::ranges::sort(plan, std::greater{}, &trial::seconds);
  return plan;
}

} // namespace fault
