#include "model/advice.hpp"
#include "symptoms/symptoms.hpp"

#include <core/driver.hpp>

#include <map>
#include <optional>

namespace shakedown {
namespace {

struct coverage {
  bool native = false;
  bool ptx = false;
};

// Native code runs on later GPUs of its major version, and PTX on all later ones. The suffix "f"
// keeps both within the major version, and "a" to the one architecture.
coverage coverage_of(const words& architectures, int wanted) {
  coverage found;
  for (const std::string& entry : architectures) {
    const std::string name = entry.substr(0, entry.find('-'));
    const int built = leading_number(name);
    const bool later = name.ends_with('a') ? wanted == built : wanted >= built;
    const bool kin = later && wanted / 10 == built / 10;
    found.native = found.native || (!entry.ends_with("-virtual") && kin);
    found.ptx = found.ptx || (!entry.ends_with("-real") && (name.ends_with('f') ? kin : later));
  }
  return found;
}

std::pair<int, int> major_and_minor(const std::string& version) {
  return {leading_number(version), leading_number(version.substr(version.find('.') + 1))};
}

// `which` is "GPU 0 is" or "GPUs 0, 1 are".
std::optional<finding> misfit(const catalog& build, const facts& known, int wanted,
                              const std::string& which) {
  if (wanted < core::oldest_architecture) {
    return advise("no_kernel_image:old_gpu", format("{} sm_{}", which, wanted));
  }
  if (build.architectures.empty()) {
    return std::nullopt;
  }
  const coverage built = coverage_of(build.architectures, wanted);
  const std::string evidence = format("{} sm_{}, and the samples were built for {}", which, wanted,
                                      join(build.architectures));
  if (!built.native && !built.ptx) {
    return advise("no_kernel_image", evidence);
  }
  const std::string forced = core::forced_jit();
  if (!forced.empty() && !built.ptx) {
    return advise("no_kernel_image:forced_jit", format("{} is set; {}", forced, evidence));
  }
  if (built.native && forced.empty()) {
    return std::nullopt;
  }
  for (const std::string name : {"CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT"}) {
    if (forced.empty() && fact(known, "env." + name) == "1") {
      return advise("no_kernel_image:no_jit", format("{}=1 is set; {}", name, evidence));
    }
  }
  const std::string driver = fact(known, "driver.cuda");
  if (!driver.empty() && major_and_minor(driver) < major_and_minor(build.toolkit)) {
    return advise("ptx_too_new",
                  format("{} with CUDA {}; the driver supports {}{}", evidence, build.toolkit,
                         driver, forced.empty() ? "" : format(", and {} is set", forced)));
  }
  return std::nullopt;
}

} // namespace

findings build_symptoms(const catalog& build, const run_record& run,
                        const std::vector<int>& ordinals) {
  std::map<int, words> by_architecture;
  for (const int ordinal : ordinals) {
    by_architecture[leading_number(fact(run.gpus.at(ordinal).details, "architecture"))].push_back(
        std::to_string(ordinal));
  }
  by_architecture.erase(0);
  findings found;
  for (const auto& [wanted, gpus] : by_architecture) {
    const std::string which =
        gpus.size() == 1 ? format("GPU {} is", gpus[0]) : format("GPUs {} are", join(gpus));
    if (const auto problem = misfit(build, run.environment, wanted, which)) {
      found.push_back(*problem);
    }
  }
  return found;
}

} // namespace shakedown
