// Times each rung of a ladder: several kernels for one problem, from the obvious to the fast.
#pragma once

#include <bench/bench.cuh>

namespace bench {

/// Takes the arguments that `work` takes, and calls it for a warm-up and then for each lap.
template <class Work>
struct repeated {
  const Work& work;
  gpu_timer& timer;

  template <class... Args>
    requires std::is_invocable_v<Work&, cuda::stream_ref, Args...>
  void operator()(cuda::stream_ref stream, Args... arguments) const {
    const auto once = std::bind_front(std::cref(work), stream, arguments...);
    timer.lap(stream, once);
    timer.lap(stream, once);
    stream.sync();
    constexpr double slow = 0.02; // a lap of so many seconds is too long to be noisy
    for (int more = timer.seconds().front() < slow ? 19 : 0; more > 0; --more) {
      timer.lap(stream, once);
    }
  }
};

/// `problem.expect(rung)` must call rung(stream, ...) once, and then check what it computed.
template <class Problem>
class ladder {
public:
  /// `amount` is the bytes that must be read and written, or the operations.
  ladder(const sample::context& run, const Problem& problem, kind what, std::size_t amount)
      : run_{run}, problem_{problem}, what_{what}, amount_{amount} {}

  void climb(const std::string& name, const auto& rung) {
    const std::vector<double> seconds = beside(name, rung);
    if (best_.empty() || core::median(seconds) < core::median(best_)) {
      best_ = seconds;
    }
  }

  /// For what is only compared with the rungs, and so cannot be the best.
  template <class Work>
  std::vector<double> beside(const std::string& name, const Work& work) {
    run_.step("Time {}", name);
    gpu_timer timer;
    problem_.expect(repeated<Work>{work, timer});
    report(run_, what_, name, {timer.seconds(), amount_});
    return timer.seconds();
  }

  void report_best() const { report(run_, what_, "best", {best_, amount_}); }

private:
  sample::context run_;
  const Problem& problem_;
  kind what_;
  std::size_t amount_;
  std::vector<double> best_;
};

/// A benchmark that runs only with --benchmark. `shape` says on what, for --help.
template <sample::lesson Measure>
benchmark on_request(const std::string& shape) {
  const auto if_asked = [](const sample::context& run) {
    if (run.flag("--benchmark")) {
      Measure(run);
    }
  };
  return benchmark{if_asked, {{"--benchmark", "", "Also time each rung, on " + shape}}};
}

} // namespace bench
