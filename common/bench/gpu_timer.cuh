// Times work on the GPU's own clock, without making the host wait between repeats.
#pragma once

#include <cuda/stream>

#include <cstddef>
#include <utility>
#include <vector>

namespace bench {

class gpu_timer {
public:
  /// Puts an event before and after what `enqueue` queues on `stream`. The first lap is a warm-up.
  /// Queue the laps without a sync: while one runs the host queues the next, so that the time
  /// which that takes stays out of the measurement.
  template <class Enqueue>
  void lap(cuda::stream_ref stream, const Enqueue& enqueue) {
    cuda::timed_event end{stream}; // making one asks the driver several things, so not in the lap
    cuda::timed_event start{stream};
    enqueue();
    end.record(stream);
    laps_.emplace_back(std::move(start), std::move(end));
  }

  /// The length of each lap but the first. The stream must have finished them.
  [[nodiscard]] std::vector<double> seconds() const {
    std::vector<double> lengths;
    for (std::size_t i = 1; i < laps_.size(); ++i) {
      lengths.push_back(static_cast<double>((laps_[i].second - laps_[i].first).count()) / 1e9);
    }
    return lengths;
  }

private:
  std::vector<std::pair<cuda::timed_event, cuda::timed_event>> laps_;
};

} // namespace bench
