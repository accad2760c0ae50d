// What happened to one GPU during a run, in memory that does not grow with its length.
#pragma once

#include "model/model.hpp"
#include "watch/xid.hpp"

#include <map>
#include <set>
#include <string>

namespace shakedown {

using sample_names = std::set<std::string>;

class history {
public:
  /// `before` is what the doctor found.
  history(int ordinal, const facts& before) : ordinal_{ordinal}, before_{before}, latest_{before} {}

  /// `running` were on the GPU when it was read, and `lately` at some time in the second before.
  void add_reading(const facts& reading, const sample_names& running, const sample_names& lately);
  void add_xid(const xid& event, const sample_names& lately);

  /// The peaks under load, as "load.*", and "state" if the GPU was lost.
  [[nodiscard]] facts summary() const;

  /// The Xids, and the counts of errors that have risen.
  [[nodiscard]] findings events(double seconds) const;

  /// What was running when a fact, such as "state", turned bad.
  [[nodiscard]] sample_names during(const std::string& name) const;

private:
  struct xid_record {
    xid event;
    sample_names during;
  };

  [[nodiscard]] double rise(fact_key counter) const;

  int ordinal_;
  facts before_;
  facts latest_;
  int loaded_readings_ = 0;
  std::map<std::string, int> peaks_;
  std::string slowdown_;
  std::map<std::string, sample_names> during_;
  std::map<int, xid_record> xids_;
};

/// Adds to the reason what was running.
void tie_to_samples(finding& found, const sample_names& running);

} // namespace shakedown
