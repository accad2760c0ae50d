// What happened between each pair of GPUs. One bad pair says little, but all of them together tell
// a GPU from a link or a switch.
#pragma once

#include <core/gpu_fault.hpp>
#include <sample/context.hpp>

#include <set>

namespace bench {

class pair_ledger {
public:
  explicit pair_ledger(const sample::context& run) : run_{run} {}

  /// Goes on after a failure, unless that has spoilt a context. Wrong data gets `wrong_data_code`.
  void attempt(int from, int to, const char* wrong_data_code, const std::function<void()>& work) {
    gpus_.insert({from, to});
    if (spoilt_) {
      return;
    }
    try {
      work();
      passed_[{from, to}] = true;
    } catch (const std::exception& thrown) {
      run_.note("FAILED from GPU {} to GPU {}: {}", from, to, thrown.what());
      passed_[{from, to}] = false;
      spoilt_ = core::is_gpu_fault(sample::this_program.cuda_error_in(thrown));
      const auto* known = dynamic_cast<const sample::failure*>(&thrown);
      if (!first_ && known != nullptr && known->code == std::string_view{"wrong_data"}) {
        first_ =
            std::make_exception_ptr(sample::failure{wrong_data_code, known->what(), known->found});
      }
      first_ = first_ ? first_ : std::current_exception();
    }
  }

  /// After any failure it prints the matrix, and throws the first. The step then names the pairs.
  void conclude(std::string_view memory) const {
    if (!first_) {
      return;
    }
    run_.step("In {}, {}", memory, summary());
    std::string heading = "from\\to";
    for (const int to : gpus_) {
      heading += cell(std::to_string(to));
    }
    run_.note("{}", heading);
    for (const int from : gpus_) {
      std::string row = cell(std::to_string(from));
      for (const int to : gpus_) {
        const auto found = passed_.find({from, to});
        const char* tried = found != passed_.end() && found->second ? "ok" : "FAIL";
        row += cell(found == passed_.end() ? "-" : tried);
      }
      run_.note("{}", row);
    }
    std::rethrow_exception(first_);
  }

private:
  static std::string cell(const std::string& text) {
    return std::string(7 - std::min<std::size_t>(text.size(), 6), ' ') + text;
  }

  [[nodiscard]] std::string summary() const {
    std::string pairs;
    std::size_t failed = 0;
    std::set<int> in_all = gpus_;
    for (const auto& [pair, passed] : passed_) {
      if (!passed) {
        pairs += sample::format("{}{}>{}", failed++ == 0 ? "" : " ", pair.first, pair.second);
        std::erase_if(
            in_all, [&, pair = pair](int gpu) { return gpu != pair.first && gpu != pair.second; });
      }
    }
    std::string suspect = "no one GPU is in them all, so suspect a switch or the host";
    if (spoilt_) {
      suspect = "a fault on the GPU ended the search";
    } else if (in_all.size() == 1) {
      suspect = sample::format("GPU {} is in them all", *in_all.begin());
    } else if (in_all.size() == 2) {
      suspect = "suspect the path between those two";
    }
    return sample::format("{} of {} pairs failed ({}); {}", failed, passed_.size(), pairs, suspect);
  }

  sample::context run_;
  std::set<int> gpus_;
  std::map<std::pair<int, int>, bool> passed_;
  std::exception_ptr first_;
  bool spoilt_ = false;
};

} // namespace bench
