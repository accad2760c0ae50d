#include "run/run.hpp"

#include "analysis/acceptance.hpp"
#include "analysis/within_run.hpp"
#include "model/advice.hpp"
#include "os/host_names.hpp"
#include "output/console.hpp"
#include "run/rounds.hpp"
#include "text/refusal.hpp"

#include <algorithm>
#include <cmath>
#include <exception>

namespace shakedown {
namespace {

void refuse_unless_among(const std::vector<sample_entry>& samples, const words& names,
                         const char* complaint) {
  for (const std::string& name : names) {
    if (std::ranges::none_of(samples, [&](const auto& one) { return one.named_in({name}); })) {
      throw refusal{format("{} {:?}; see shakedown list", complaint, name)};
    }
  }
}

// A burn-in that is cut short would fail a healthy node, an hour later. Beside the margin that a
// budget keeps for any sample, it needs time for the doctor and for its own start.
void set_seconds(std::vector<sample_entry>& chosen, const run_options& options, double seconds) {
  if (std::ranges::none_of(chosen, &sample_entry::open_ended)) {
    throw refusal{"--seconds: the selection holds no sample that takes it, such as sustained_load"};
  }
  if (seconds > core::most_seconds) {
    throw refusal{format("--seconds: the limit is {} s, a week", core::most_seconds)};
  }
  for (const auto& [flag, limit] :
       {std::pair{"--timeout", options.timeout}, {"--budget", options.budget}}) {
    if (const double needed = (1.25 * seconds) + 15; limit && *limit < needed) {
      throw refusal{format("--seconds: {} s may not end within {} {}; allow at least {:.0f}",
                           seconds, flag, *limit, std::ceil(needed))};
    }
  }
  // Only the first gets the time, so that the run takes about that long.
  for (bool first = true; sample_entry& one : chosen) {
    one.open_ended = one.open_ended && std::exchange(first, false);
    one.seconds = one.open_ended ? seconds + 1 : one.seconds;
  }
}

void refuse_unknown_metric(const char* flag, const std::string& both, const sample_entry& sample) {
  const metric_name name{both};
  if (!sample.metrics.empty() &&
      std::ranges::none_of(sample.metrics, [&](const auto& one) { return name.fits(one); })) {
    throw refusal{format("{} {}: {} has no metric {:?}, only {}", flag, both, name.sample,
                         name.metric, join(sample.metrics))};
  }
}

// Such a limit would fail every node, and only after its run.
void refuse_futile_limits(const std::vector<sample_entry>& chosen, const expectations& expected) {
  for (const auto& [flag, bounds] : {std::pair{"--min", &expected.min}, {"--max", &expected.max}}) {
    for (const auto& [both, value] : *bounds) {
      const metric_name name{both};
      const auto sample = std::ranges::find(chosen, name.sample, &sample_entry::name);
      if (sample == chosen.end()) {
        throw refusal{format("{} {}: the selection holds no sample {:?}; see shakedown list", flag,
                             both, name.sample)};
      }
      refuse_unknown_metric(flag, both, *sample);
    }
  }
}

// A slip of the pen would accept nothing, and be found only after a rollout had failed.
void refuse_unknown_acceptances(const catalog& build, const expectations& expected) {
  for (const auto& [what, reason] : expected.accept) {
    const metric_name name{what};
    const auto sample = std::ranges::find(build.samples, name.sample, &sample_entry::name);
    if (sample != build.samples.end() && !name.metric.empty()) {
      refuse_unknown_metric("--accept", what, *sample);
    } else if (sample == build.samples.end() &&
               std::ranges::count(warning_rows(), what, &core::code_row::name) == 0) {
      throw refusal{
          format("--accept: there is no sample or warning {:?}; see shakedown list", what)};
    }
  }
}

selection record_selection(const catalog& build, const run_options& options,
                           const doctor_options& doctor) {
  words flags = options.names;
  if (options.quick) {
    flags.emplace_back("--quick");
  }
  if (!options.excluded.empty()) {
    flags.push_back("--exclude " + join(options.excluded, ","));
  }
  selection made{join(flags, " "), {}, {doctor.devices.begin(), doctor.devices.end()}};
  for (const sample_entry& one : build.samples) {
    if (!options.chose(one)) {
      made.passed_over.push_back(one.name);
    }
  }
  return made;
}

void check_gpus(run_record& run, const run_options& options, const doctor_options& doctor) {
  const std::string visible = "CUDA sees " + count_of(run.gpus.size(), "GPU");
  append(run.findings, check_gpu_count(run));
  if (run.gpus.size() < options.min_gpus && run.expected.gpus != options.min_gpus) {
    run.findings.push_back(
        advise("gpu_count", format("{}, and --min-gpus asks for {}", visible, options.min_gpus)));
  }
  for (const int ordinal : doctor.devices) {
    if (!run.gpus.contains(ordinal)) {
      run.findings.push_back(
          advise("gpu_count", format("{}, and --device asks for GPU {}", visible, ordinal)));
      run.findings.back().setup = true; // if one was lost, the counts say so
    }
  }
}

time_limits limits_for(const sample_entry& sample, const run_options& options,
                       const run_record& run) {
  constexpr double grace_seconds = 2; // the sample's own watchdog gets this long to speak first
  constexpr double gpus_in_default = 8;
  // One that uses every GPU tests each pair.
  const double size =
      sample.every_gpu ? std::max(1.0, static_cast<double>(run.gpus.size()) / gpus_in_default) : 1;
  const double asked_for = sample.open_ended ? options.seconds.value_or(0) : 0;
  // Each of its turns ends a little late.
  time_limits limits{options.timeout ? *options.timeout + grace_seconds
                                     : (default_sample_seconds * size * size) + (1.1 * asked_for)};
  // A sample starts the driver too, which may take as long as it took the doctor. A command has no
  // steps.
  if (options.step_timeout && !sample.is_command) {
    limits.step = *options.step_timeout + run.seconds;
  }
  return limits;
}

// As CUDA_VISIBLE_DEVICES spells it. Empty if the GPU is the only one anyway.
std::string sole_gpu(const run_record& run, int ordinal) {
  const gpu& device = run.gpus.at(ordinal);
  if (run.gpus.size() == 1 || device.uuid.empty()) {
    return "";
  }
  return device.board() == device.uuid ? device.uuid : "MIG" + device.uuid.substr(3);
}

std::vector<trial> one_round(const std::vector<sample_entry>& samples, const run_record& run,
                             const run_options& options, const doctor_options& doctor) {
  std::vector<trial> trials;
  for (const sample_entry& sample : samples) {
    for (const int ordinal : sample.every_gpu ? std::vector{every_gpu} : doctor.chosen_of(run)) {
      trials.push_back({.sample = &sample,
                        .ordinal = ordinal,
                        .only_gpu = sample.every_gpu ? "" : sole_gpu(run, ordinal),
                        .may_fault = options.provoke_faults,
                        .timeout = options.timeout,
                        .seconds = sample.open_ended ? options.seconds : std::nullopt,
                        .limits = limits_for(sample, options, run)});
    }
  }
  return trials;
}

// The system may refuse a process, a pipe or memory at any time. That must not cost the results.
void unless_refused(run_record& run, const std::function<void()>& work) try {
  work();
} catch (const std::exception& problem) {
  run.complete = false;
  run.findings.push_back(
      advise("incomplete:refused", format("the run could not go on: {}", problem.what())));
}

} // namespace

bool run_options::chose(const sample_entry& sample) const {
  return (names.empty() || sample.named_in(names)) && !sample.named_in(excluded) &&
         (sample.quick || !quick);
}

std::vector<sample_entry> select(const catalog& build, const run_options& options) {
  refuse_unless_among(build.samples, options.names, "there is no sample or topic");
  refuse_unless_among(build.samples, options.excluded, "--exclude: there is no sample or topic");
  std::vector<sample_entry> chosen = build.samples;
  std::erase_if(chosen, [&](const sample_entry& one) { return !options.chose(one); });
  refuse_unless_among(chosen, {options.expected.require.begin(), options.expected.require.end()},
                      "--require: the selection holds no");
  refuse_unknown_acceptances(build, options.expected);
  refuse_futile_limits(chosen, options.expected);
  if (options.seconds) {
    set_seconds(chosen, options, *options.seconds);
  }
  return chosen;
}

run_record run_samples(const catalog& build, const run_options& options, doctor_options doctor) {
  const std::vector<sample_entry> samples = select(build, options);
  const double start = now();
  if (options.budget) {
    doctor.limits.deadline = start + *options.budget;
  }
  show_progress("Examining the machine");
  run_record run{.host = host_name(), .started = date_now()};
  unless_refused(run, [&] {
    run = examine(build, doctor);
    run.complete = !interrupted();
  });
  run.selected = record_selection(build, options, doctor);
  run.expected = options.expected;
  if (run.complete && (!run.gpus.empty() || any_with(run.findings, "no_nvidia_gpu"))) {
    check_gpus(run, options, doctor);
  }
  if (samples.empty()) {
    run.findings.push_back(advise("empty_selection", "no sample is selected"));
  }
  print_heading(run);
  // So that nothing runs beside another process. Other warnings wait for the end, since a link
  // that is narrow now may only be saving power.
  if (options.expected.fails_on("gpu_in_use")) {
    weigh(run.findings, {.fail_on = {"gpu_in_use"}}, run.ignored);
  }
  if (run.complete && passed(run)) {
    unless_refused(run, [&] {
      watch watcher{run, doctor, std::ranges::any_of(samples, &sample_entry::every_gpu)};
      unless_refused(run, [&] {
        run_rounds(run, one_round(samples, run, options, doctor), options, doctor, watcher, start);
      });
      watcher.conclude(options.provoke_faults);
    });

    explain_failures(run);
  }
  run.seconds = now() - start;
  conclude(run);
  hold_to({}, run, outcomes_of(run));
  return run;
}

} // namespace shakedown
