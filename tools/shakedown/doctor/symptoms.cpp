#include "doctor/symptoms.hpp"

#include "model/advice.hpp"

#include <algorithm>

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

} // namespace

std::vector<finding> install_symptoms(const run_record& run) {
  const facts& known = run.environment;
  const std::string first = run.findings.front().code;
  // These causes are certain, and lie in the library.
  const bool explained =
      first == code{"no_driver"} || first == code{"broken_driver"} || first == code{"stub_driver"};
  if (explained || fact(known, "system.wsl") == "yes") {
    return {};
  }
  std::vector<finding> found;
  const std::string library = fact(known, "driver.version");
  const std::string kernel = fact(known, "module.version");
  if (!library.empty() && !kernel.empty() && library != kernel) {
    found.push_back(advise("module_mismatch",
                           format("libcuda is {}, and the kernel module is {}", library, kernel)));
  }
  // A sandbox hides the modules. NVML or a node shows that they are there all the same.
  if (kernel.empty() && run.other_gpus.empty()) {
    found.push_back(advise("no_module", "neither /proc nor /sys shows the nvidia module"));
  } else if (fact(known, "module.uvm") != "loaded" && !known.contains("dev.nvidia-uvm")) {
    found.push_back(advise("no_uvm", "the nvidia_uvm module is not loaded"));
  }
  words missing;
  words denied;
  for (const std::string name : {"nvidiactl", "nvidia-uvm"}) {
    if (!known.contains("dev." + name)) {
      missing.push_back("/dev/" + name);
    }
  }
  for (const auto& [name, value] : known) {
    if (name.starts_with("dev.") && value.ends_with("denied")) {
      denied.push_back("/dev/" + name.substr(4));
    }
  }
  if (!missing.empty()) {
    found.push_back(advise("no_device_node", "there is no " + join(missing, " and no ")));
  }
  if (!denied.empty()) {
    found.push_back(advise("device_permissions", "access is denied to " + join(denied)));
  }
  return found;
}

std::vector<finding> system_symptoms(const run_record& run) {
  const facts& known = run.environment;
  std::vector<finding> found;
  if (const std::string limit = fact(known, "limit.address_space");
      !limit.empty() && limit != "unlimited") {
    found.push_back(advise("address_limit", format("addresses are limited to {} bytes", limit)));
  }
  const bool peers = std::ranges::any_of(
      run.gpus, [](const auto& entry) { return entry.second.details.contains("peers"); });
  if (peers && fact(known, "system.iommu") == "on" &&
      fact(known, "system.virtual_machine") == "no") {
    found.push_back(advise("iommu_on", "the IOMMU is on, and some GPUs are peers"));
  }
  return found;
}

std::vector<finding> gpu_symptoms(const gpu& device, const std::string& called) {
  const auto detail = [&](const char* name) { return fact(device.details, name); };
  const auto counted = [&](const char* name) {
    return !detail(name).empty() && detail(name) != "0";
  };
  std::vector<finding> found;
  if (!detail("state").empty()) {
    found.push_back(advise("gpu_lost", format("{} is {}", called, detail("state"))));
  }
  if (counted("ecc.uncorrected")) {
    found.push_back(
        advise("ecc_error", format("{} has uncorrected ECC errors: {} since the driver loaded",
                                   called, detail("ecc.uncorrected"))));
  } else if (counted("ecc.corrected")) {
    found.push_back(
        advise("ecc_corrected", format("{} has corrected ECC errors: {} since the driver loaded",
                                       called, detail("ecc.corrected"))));
  }
  // The generation is not judged: an idle link drops to a lower one.
  if (counted("pcie.width") &&
      leading_number(detail("pcie.width")) < leading_number(detail("pcie.width_max"))) {
    found.push_back(advise("pcie_narrow", format("{} has a PCIe link of x{}, out of x{}", called,
                                                 detail("pcie.width"), detail("pcie.width_max"))));
  }
  if (detail("compute_mode") == "prohibited") {
    found.push_back(advise("device_busy", called + " is in the prohibited compute mode"));
  } else if (detail("compute_mode") == "exclusive") {
    found.push_back(advise("exclusive_mode", called + " is in an exclusive compute mode"));
  }
  if (detail("mig") == "on") {
    found.push_back(advise("mig_enabled", called + " is in MIG mode"));
  }
  if (const std::string fabric = detail("fabric");
      !fabric.empty() && fabric != "none" && fabric != "ready") {
    found.push_back(
        advise("fabric_not_ready", format("the fabric state of {} is: {}", called, fabric)));
  }
  return found;
}

std::vector<finding> unseen_gpu_symptoms(const run_record& run) {
  // A GPU that was hidden on purpose is somebody else's business.
  if (run.environment.contains("env.CUDA_VISIBLE_DEVICES")) {
    return {};
  }
  std::vector<finding> found;
  for (const gpu& device : run.other_gpus) {
    const std::string called = device.uuid.empty() ? "a GPU that CUDA does not see" : device.uuid;
    for (finding& one : gpu_symptoms(device, called)) {
      found.push_back(std::move(one));
    }
  }
  return found;
}

std::vector<finding> build_symptoms(const catalog& build, const run_record& run, int ordinal) {
  const int wanted = leading_number(fact(run.gpus.at(ordinal).details, "architecture"));
  if (wanted == 0 || build.architectures.empty()) {
    return {};
  }
  const coverage built = coverage_of(build.architectures, wanted);
  const std::string evidence = format("GPU {} is sm_{}, and the samples were built for {}", ordinal,
                                      wanted, join(build.architectures));
  if (!built.native && !built.ptx) {
    return {advise("no_kernel_image", evidence)};
  }
  const std::string driver = fact(run.environment, "driver.cuda");
  if (!built.native && !driver.empty() &&
      major_and_minor(driver) < major_and_minor(build.toolkit)) {
    return {advise("ptx_too_new", format("{} with CUDA {}; the driver supports {}", evidence,
                                         build.toolkit, driver))};
  }
  return {};
}

} // namespace shakedown
