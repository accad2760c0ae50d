#include "run/schedule.hpp"

#include "symptoms/symptoms.hpp"

#include <core/resources.hpp>

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <tuple>
#include <utility>

namespace shakedown {
namespace {

enum class company : std::uint8_t { any_untimed, own_copies, none };

company company_of(const trial& what) {
  const sample_entry& sample = *what.sample;
  if (sample.every_gpu || !sample.side_by_side) {
    return company::none;
  }
  return sample.alone ? company::own_copies : company::any_untimed;
}

bool may_overlap(const trial& one, const trial& other) {
  const company kind = company_of(one);
  return kind == company_of(other) && (kind == company::any_untimed ||
                                       (kind == company::own_copies && one.sample == other.sample));
}

// Copies wait for each other's turns, and the last must not seem to hang. Those of a burn-in take
// no turns, and should all draw their power at once.
constexpr std::size_t most_copies = 8;

// What one sample takes, with room to spare. Most of its time is spent waiting for the driver.
constexpr std::size_t most_on_a_gpu = 4;
constexpr std::size_t gpu_mib_each = 4096;
constexpr std::size_t host_mib_each = 1024;
constexpr std::size_t threads_each = 64;
constexpr std::size_t jobs_on_a_core = 8;

std::size_t number_or(const facts& known, fact_key name, std::size_t fallback) {
  const auto limit = limit_of(known, name);
  return limit ? static_cast<std::size_t>(*limit) : fallback;
}

std::size_t room_on_host(const facts& known, const std::string& root) {
  cpu_set_t allowed{};
  const bool told = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  const std::size_t cores = told ? static_cast<std::size_t>(CPU_COUNT(&allowed)) : CPU_SETSIZE;
  return std::min({jobs_on_a_core * std::min(cores, number_or(known, "cgroup.cores", cores)),
                   (core::available_host_memory(root) >> 20U) / host_mib_each,
                   number_or(known, "cgroup.tasks", SIZE_MAX) / threads_each,
                   number_or(known, "limit.processes", SIZE_MAX) / threads_each});
}

} // namespace

job_limits choose_job_limits(const run_record& run, const std::vector<int>& ordinals,
                             std::optional<std::size_t> jobs, const std::string& root) {
  // Two pipes for each.
  const std::size_t files = number_or(run.environment, "limit.open_files", SIZE_MAX) / 4;
  job_limits limits{std::max<std::size_t>(
      1, std::min(files, jobs.value_or(room_on_host(run.environment, root))))};
  for (const int ordinal : ordinals) {
    const facts& details = run.gpus.at(ordinal).details;
    const std::size_t free = std::min(number_or(details, "memory_mib", SIZE_MAX),
                                      number_or(details, "now.memory_free_mib", SIZE_MAX));
    const std::size_t room = jobs ? (limits.total + ordinals.size() - 1) / ordinals.size()
                                  : std::clamp<std::size_t>(free / gpu_mib_each, 1, most_on_a_gpu);
    limits.on_gpu[ordinal] = fact(details, "compute_mode") == "exclusive" ? 1 : room;
  }
  return limits;
}

schedule::schedule(const std::vector<trial>& round, job_limits limits)
    : round_{round}, limits_{std::move(limits)}, waiting_(round.size()) {
  std::iota(waiting_.begin(), waiting_.end(), 0);
  if (limits_.total > 1) {
    // A long one starts early, so that the rest run beside it. The first may have to run alone.
    const auto place = [&](std::size_t index) {
      const trial& one = round[index];
      const bool is_long = company_of(one) == company::any_untimed && one.sample->seconds >= 2;
      return std::tuple{company_of(one), one.sample != round.front().sample, !is_long};
    };
    waiting_.sort([&](std::size_t a, std::size_t b) { return place(a) < place(b); });
  }
}

bool schedule::has_room(int ordinal) const {
  const bool one_only =
      !limits_.on_gpu.contains(ordinal) || (gently_ && !covered_.contains(ordinal));
  const auto busy = std::ranges::count_if(
      running_, [&](std::size_t index) { return round_[index].ordinal == ordinal; });
  return std::cmp_less(busy, one_only ? 1 : limits_.on_gpu.at(ordinal));
}

std::optional<std::size_t> schedule::next() {
  for (auto it = waiting_.begin(); it != waiting_.end() && running_.size() < limits_.total; ++it) {
    if (running_.empty()) {
      started_together_ = 0;
    } else if (!may_overlap(round_[*it], round_[running_.front()]) ||
               (company_of(round_[*it]) == company::own_copies && !round_[*it].sample->open_ended &&
                started_together_ == most_copies)) {
      break;
    }
    if (has_room(round_[*it].ordinal)) {
      ++started_together_;
      running_.splice(running_.end(), waiting_, it);
      return running_.back();
    }
  }
  return std::nullopt;
}

void schedule::ended(std::size_t index) {
  running_.remove(index);
  covered_.insert(round_[index].ordinal);
}

} // namespace shakedown
