#include "run/run.hpp"

#include "model/advice.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "output/console.hpp"
#include "run/trial.hpp"

#include <algorithm>
#include <tuple>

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

std::vector<sample_entry> select(const catalog& build, const run_options& options) {
  refuse_unless_among(build.samples, options.names, "there is no sample or topic");
  refuse_unless_among(build.samples, options.excluded, "--exclude: there is no sample or topic");
  std::vector<sample_entry> chosen = build.samples;
  std::erase_if(chosen, [&](const sample_entry& one) { return !options.chose(one); });
  refuse_unless_among(chosen, options.required, "--require: the selection holds no");
  return chosen;
}

void check_gpu_count(run_record& run, const run_options& options, const doctor_options& doctor) {
  const std::string visible = "CUDA sees " + count_of(run.gpus.size(), "GPU");
  if (options.gpus && *options.gpus != run.gpus.size()) {
    run.findings.push_back(
        advise("gpu_count", format("{}, and --gpus asks for {}", visible, *options.gpus)));
  }
  for (const int ordinal : doctor.devices) {
    if (!run.gpus.contains(ordinal)) {
      run.findings.push_back(
          advise("gpu_count", format("{}, and --device asks for GPU {}", visible, ordinal)));
    }
  }
}

std::vector<trial> one_round(const std::vector<sample_entry>& samples, const run_record& run,
                             const run_options& options, const doctor_options& doctor) {
  std::vector<trial> trials;
  for (const sample_entry& sample : samples) {
    if (sample.every_gpu) {
      trials.push_back({sample, every_gpu, 0, options.timeout, options.step_timeout});
      continue;
    }
    for (const auto& [ordinal, device] : run.gpus) {
      if (doctor.chose(ordinal)) {
        trials.push_back({sample, ordinal, 0, options.timeout, options.step_timeout});
      }
    }
  }
  return trials;
}

// Adds results to a record. So that the file of a long soak stays readable, only the first few that
// end in each way are kept whole, and the last of those counts the rest.
class recorder {
public:
  explicit recorder(run_record& run) : run_{run} {}

  void add(const result& one, bool required) {
    auto& kept = kept_[{one.sample, one.ordinal, one.status, one.why.code}];
    if (kept.empty() && required && grade_of(one) == grade::skip) {
      finding& why = run_.findings.emplace_back(advise("required_skip", one.why.reason));
      why.subject = describe({one.sample, one.ordinal});
    }
    if (kept.size() < most_kept) {
      kept.push_back(run_.results.size());
      run_.results.push_back(one);
    } else {
      result& last = run_.results[kept.back()];
      ++last.times;
      last.seconds += one.seconds;
    }
  }

private:
  static constexpr std::size_t most_kept = 25;

  run_record& run_;
  std::map<std::tuple<std::string, int, sample::status, std::string>, std::vector<std::size_t>>
      kept_;
};

// False if it was interrupted.
bool run_rounds(run_record& run, std::vector<trial> trials, const run_options& options) {
  const double end = now() + options.duration.value_or(0);
  recorder record{run};
  for (std::uint64_t round = 0; options.duration || round < options.repeat; ++round) {
    std::size_t number = 0;
    for (trial& next : trials) {
      if (options.duration && round > 0 && now() >= end) {
        return true;
      }
      next.seed = options.seed + round;
      const std::string heading =
          format("[{}{}/{}] {}", round == 0 ? "" : format("round {}, ", round + 1), ++number,
                 trials.size(), describe({next.sample.name, next.ordinal}));
      const auto show = [&](const std::string& step) {
        show_progress(format("{}  {}", heading, step));
      };
      show("");
      const std::optional<result> one = interrupted() ? std::nullopt : attempt(next, show);
      if (!one) {
        return false;
      }
      print_result(*one);
      record.add(*one, next.sample.named_in(options.required));
    }
  }
  return true;
}

} // namespace

bool run_options::chose(const sample_entry& sample) const {
  return (names.empty() || sample.named_in(names)) && !sample.named_in(excluded) &&
         (sample.quick || !quick);
}

run_record run_samples(const catalog& build, const run_options& options,
                       const doctor_options& doctor) {
  const std::vector<sample_entry> samples = select(build, options);
  const double start = now();
  show_progress("Examining the machine");
  run_record run = examine(build, doctor);
  run.complete = !interrupted();
  if (run.complete && !run.gpus.empty()) {
    check_gpu_count(run, options, doctor);
  }
  if (samples.empty()) {
    run.findings.push_back(advise("empty_selection", "no sample is selected"));
  }
  print_heading(run);
  if (run.complete && passed(run)) {
    run.complete = run_rounds(run, one_round(samples, run, options, doctor), options);
  }
  run.seconds = now() - start;
  conclude(run);
  return run;
}

} // namespace shakedown
