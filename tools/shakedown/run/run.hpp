// The doctor, then each chosen sample on each chosen GPU.
#pragma once

#include "doctor/doctor.hpp"
#include "model/catalog.hpp"
#include "model/model.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace shakedown {

struct run_options {
  words names; // of samples and topics; all, if empty
  words excluded;
  words required;
  bool quick = false;
  std::optional<std::size_t> gpus;
  std::uint64_t repeat = 1;
  std::optional<double> duration;
  std::optional<double> seconds; // for the samples that are open-ended
  std::optional<double> budget;
  std::optional<std::size_t> jobs;
  bool provoke_faults = false;
  std::optional<double> timeout;
  std::optional<double> step_timeout;
  std::uint64_t seed = 1;
  expectations expected;
  /// Gets the run so far once a sample has failed, since SIGKILL leaves no time to save it.
  std::function<void(const run_record&)> on_first_failure;

  [[nodiscard]] bool chose(const sample_entry& sample) const;
};

/// Refuses a name that means nothing, before anything runs.
run_record run_samples(const catalog& build, const run_options& options, doctor_options doctor);

} // namespace shakedown
