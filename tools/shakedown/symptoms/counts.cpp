#include "model/advice.hpp"
#include "symptoms/symptoms.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace shakedown {
namespace {

class census {
public:
  explicit census(const run_record& run)
      : run_{run}, known_{run.environment}, cuda_{run.gpus.size()}, nvml_{count("count.nvml")} {}

  void bus_against_nvml() {
    const std::size_t bound = count_bound();
    const std::size_t excluded = count("count.excluded");
    if (excluded > 0) {
      explanations.push_back(format("the module's options exclude {}", excluded));
    }
    const auto [usable, refused] = count_nodes();
    if (!known_.contains("count.nvml")) {
      // Only NVML could tell a GPU that has failed from one in MIG mode.
      const std::size_t wanted =
          known_.contains("env.CUDA_VISIBLE_DEVICES") ? 0 : std::min(bound, usable);
      if (cuda_ > 0 && wanted > cuda_) {
        found.push_back(advise("gpu_unseen",
                               format("the driver is bound to {} on the PCI bus, and CUDA sees {}",
                                      count_of(bound, "GPU"), cuda_)));
      }
      return;
    }
    if (bound <= nvml_ + excluded) {
      return;
    }
    const std::string evidence =
        format("the driver is bound to {} on the PCI bus, and NVML sees {}", count_of(bound, "GPU"),
               nvml_);
    if (std::min(bound, usable) > nvml_ + excluded) {
      found.push_back(advise("gpu_count:driver", evidence));
    } else if (refused > 0 || fact(known_, "system.container") != "none") {
      explanations.push_back(format("this container or job was given {} of {}", nvml_, bound));
    } else {
      found.push_back(advise("gpu_unseen", evidence));
    }
  }

  void nvml_against_cuda() {
    const words entries = visible_entries(known_);
    const bool listed = known_.contains("env.CUDA_VISIBLE_DEVICES");
    const std::size_t denied = boards_with("access");
    const std::size_t offered = nvml_ - std::min(nvml_, denied);
    if (denied > 0) {
      explanations.push_back(format("this job may not open {}", denied));
    }
    const bool mig = any_says("mig", "on");
    const bool comparable = !mig && !any_says("mps", "yes");
    if (!comparable && cuda_ != offered) {
      explanations.emplace_back(mig ? "under MIG, CUDA shows instances and not boards"
                                    : "the MPS server chooses the GPUs");
    }
    // A GPU that is known to be lost has been reported as that, unless the list may hide it.
    const std::size_t expected = listed && entries.size() < offered
                                     ? count_real(entries, offered)
                                     : std::min(listed ? count_real(entries, offered) : offered,
                                                offered - std::min(offered, boards_with("state")));
    if (comparable && expected > cuda_) {
      found.push_back(
          advise("gpu_count:cuda",
                 format("NVML sees {}{}, and CUDA sees {}{}", count_of(offered, "GPU"),
                        listed ? format(", CUDA_VISIBLE_DEVICES names {} of them", expected) : "",
                        cuda_, listed ? "" : "; it lacks " + unseen_names())));
    } else if (entries.size() > cuda_) {
      found.push_back(
          advise("visible_mismatch", format("CUDA_VISIBLE_DEVICES names {}, and CUDA sees {}",
                                            count_of(entries.size(), "GPU"), cuda_)));
    } else if (comparable && listed && entries.size() < offered) {
      explanations.push_back(format("CUDA_VISIBLE_DEVICES hides {}", offered - cuda_));
    }
  }

  findings found;
  words explanations;

private:
  [[nodiscard]] std::size_t count(fact_key name) const {
    return static_cast<std::size_t>(leading_number(fact(known_, name)));
  }

  std::size_t count_bound() {
    std::size_t bound = 0;
    for (const auto& [name, driver] : known_) {
      if (!name.starts_with("pci.")) {
        continue;
      }
      const std::string address = name.substr(4);
      if (driver == "nvidia") {
        ++bound;
      } else if (mentions(driver, "vfio") || driver == "pci-stub") {
        explanations.push_back(format("{} is kept for a virtual machine", address));
      } else {
        found.push_back(
            advise("gpu_unbound", format("the GPU at {} has {}{}", address,
                                         driver == "no driver" ? "" : "the driver ", driver)));
      }
    }
    return bound;
  }

  // Of /dev/nvidiaN, those that this process may open and those that it may not.
  [[nodiscard]] std::pair<std::size_t, std::size_t> count_nodes() const {
    constexpr std::string_view stem = "dev.nvidia";
    std::pair<std::size_t, std::size_t> nodes;
    for (const auto& [name, value] : known_) {
      if (name.starts_with(stem) && is_number(name.substr(stem.size()))) {
        ++(value.ends_with("usable") ? nodes.first : nodes.second);
      }
    }
    return nodes;
  }

  [[nodiscard]] std::size_t boards_with(fact_key name) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        run_.other_gpus, [&](const gpu& one) { return one.details.contains(name); }));
  }

  template <class Test>
  [[nodiscard]] bool any_gpu(const Test& test) const {
    return std::ranges::any_of(run_.other_gpus, test) ||
           std::ranges::any_of(run_.gpus, [&](const auto& one) { return test(one.second); });
  }

  [[nodiscard]] bool any_says(fact_key name, const char* value) const {
    return any_gpu([&](const gpu& one) { return fact(one.details, name) == value; });
  }

  // How many the list names, up to the first entry that CUDA would not accept.
  [[nodiscard]] std::size_t count_real(const words& entries, std::size_t offered) const {
    std::set<std::string> real;
    for (const std::string& entry : entries) {
      const auto is_named = [&](const gpu& one) { return one.uuid.starts_with(entry); };
      const bool by_index = is_number(entry) && std::cmp_less(leading_number(entry), offered);
      if (is_number(entry) != is_number(entries[0]) || !(by_index || any_gpu(is_named))) {
        break;
      }
      real.insert(entry);
    }
    return real.size();
  }

  [[nodiscard]] std::string unseen_names() const {
    words names;
    for (const gpu& one : run_.other_gpus) {
      if (!one.uuid.empty()) {
        names.push_back(format("{} at {}", one.uuid, fact(one.details, "pci")));
      }
    }
    return first_few(names, 3);
  }

  const run_record& run_;
  const facts& known_;
  std::size_t cuda_;
  std::size_t nvml_;
};

} // namespace

// CUDA stops at an empty entry or a negative number, and some people end a list so on purpose.
words visible_entries(const facts& known) {
  const std::string list = ',' + fact(known, "env.CUDA_VISIBLE_DEVICES");
  return split(list.substr(0, std::min(list.find(",,"), list.find(",-"))), ", ");
}

findings count_symptoms(run_record& run) {
  facts& known = run.environment;
  census all{run};
  all.bus_against_nvml();
  if (!run.gpus.empty()) { // or the reason has been given
    all.nvml_against_cuda();
  }
  known["count.cuda"] = std::to_string(run.gpus.size());
  if (known.contains("env.CUDA_VISIBLE_DEVICES")) {
    known["count.visible"] = std::to_string(visible_entries(known).size());
  }
  if (known.contains("count.pci") &&
      leading_number(known["count.pci"]) < leading_number(fact(known, "count.nvml"))) {
    all.explanations.emplace_back("some GPUs are not on a PCI bus that this system shows");
  }
  if (!all.explanations.empty()) {
    known["count.explanation"] = join(all.explanations, "; ");
  }
  return all.found;
}

} // namespace shakedown
