#include "symptoms/symptoms.hpp"

#include "model/advice.hpp"

#include <core/resources.hpp>

#include <algorithm>
#include <optional>

namespace shakedown {
namespace {

constexpr double mib = 1U << 20U;

findings node_symptoms(const facts& known) {
  words missing;
  words denied;
  words forbidden;
  for (const std::string name : {"nvidiactl", "nvidia-uvm"}) {
    if (!known.contains("dev." + name)) {
      missing.push_back("/dev/" + name);
    }
  }
  for (const auto& [name, value] : known) {
    if (name.starts_with("dev.") && !value.ends_with("usable")) {
      const bool by_mode = value.ends_with("denied") && !value.starts_with("0666");
      (by_mode ? denied : forbidden).push_back("/dev/" + name.substr(4));
    }
  }
  findings found;
  if (!missing.empty()) {
    found.push_back(advise("no_device_node", "there is no " + join(missing, " and no ")));
  }
  if (!denied.empty()) {
    found.push_back(advise("device_permissions", "access is denied to " + join(denied)));
  }
  if (!forbidden.empty()) {
    found.push_back(
        advise("device_permissions:cgroup", "it is not permitted to open " + join(forbidden)));
  }
  return found;
}

// A node that never had one must not be taken for one whose driver is broken.
findings absence_symptoms(const run_record& run) {
  const facts& known = run.environment;
  if (leading_number(fact(known, "count.pci")) > 0 || !run.other_gpus.empty() ||
      known.contains("module.version") || fact(known, "system.wsl") == "yes") {
    return {};
  }
  if (const std::string others = fact(known, "count.foreign"); !others.empty()) {
    return {
        advise("foreign_gpu",
               format("the PCI bus has no GPU of NVIDIA's, and {} of AMD's or Intel's", others))};
  }
  return {advise("no_nvidia_gpu", "neither the PCI bus nor a kernel module shows an NVIDIA GPU")};
}

findings limit_symptoms(const run_record& run) {
  const facts& known = run.environment;
  findings found;
  if (const auto limit = limit_of(known, "limit.address_space")) {
    found.push_back(
        advise("address_limit", format("addresses are limited to {}", size_text(*limit))));
  }
  if (const auto limit = limit_of(known, "limit.open_files");
      limit && *limit < core::enough_open_files) {
    found.push_back(advise("file_limit", format("ulimit -n allows only {} open files", *limit)));
  }
  // Many systems allow an eighth of their memory, which is plenty.
  if (const auto limit = limit_of(known, "limit.locked_memory");
      limit && *limit < 1024 * mib && fact(known, "system.rdma") == "yes") {
    found.push_back(advise(
        "memlock_limit", format("this node has RDMA, and ulimit -l allows only {} bytes", *limit)));
  }
  const std::string shm = fact(known, "shm.state");
  if (!shm.empty() && shm != "usable") {
    found.push_back(advise("shm_small", shm));
  } else if (const auto size = limit_of(known, "shm.size");
             size && *size < 512 * mib && run.gpus.size() > 1) {
    found.push_back(advise("shm_small", format("/dev/shm holds only {}, for {} GPUs",
                                               size_text(*size), run.gpus.size())));
  }
  return found;
}

} // namespace

std::optional<double> limit_of(const facts& known, fact_key name) {
  const std::string value = fact(known, name);
  return value.empty() || value == "unlimited" ? std::nullopt
                                               : std::optional{leading_figure(value)};
}

findings install_symptoms(const run_record& run) {
  const facts& known = run.environment;
  const std::string first = run.findings.front().code;
  findings found;
  if (first == code{"no_driver"} || first == code{"no_gpu"} || first == code{"hidden_gpus"}) {
    found = absence_symptoms(run);
  }
  // These causes are certain, and lie in the library or the process.
  const bool explained = first == code{"no_driver"} || first == code{"broken_driver"} ||
                         first == code{"stub_driver"} || first == code{"out_of_files"};
  if (explained || fact(known, "system.wsl") == "yes") {
    return found;
  }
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
  append(found, node_symptoms(known));
  return found;
}

findings system_symptoms(const run_record& run) {
  const facts& known = run.environment;
  findings found = limit_symptoms(run);
  const bool peers = std::ranges::any_of(
      run.gpus, [](const auto& entry) { return entry.second.details.contains("peers"); });
  if (peers && fact(known, "system.iommu") == "on" &&
      fact(known, "system.virtual_machine") == "no") {
    found.push_back(advise("iommu_on", "the IOMMU is on, and some GPUs are peers"));
  }
  return found;
}

} // namespace shakedown
