#include "doctor/doctor.hpp"

#include "doctor/probes.hpp"
#include "doctor/symptoms.hpp"
#include "model/advice.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <iterator>

namespace shakedown {
namespace {

struct answer {
  facts told;
  std::vector<finding> trouble; // if the probe did not finish
};

answer ask(const std::string& whom, const std::function<void(const teller&)>& probe,
           double seconds) {
  const auto work = [&] {
    // A library that prints must not get among the facts.
    const int out = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    probe([out](const std::string& name, const std::string& value) {
      dprintf(out, "%s=%s%c", name.c_str(), value.c_str(), 0);
    });
    return 0;
  };
  const ending end = supervise(work, {seconds});
  answer got;
  for (const std::string& entry : split(end.out, {"\0", 1})) {
    const std::size_t equals = entry.find('=');
    got.told[entry.substr(0, equals)] = entry.substr(equals + 1);
  }
  if (end.hung) {
    got.trouble = {
        advise("driver_hang", format("{} did not answer within {} s", whom, figure(seconds)))};
  } else if (end.exit_code != 0 && !interrupted()) {
    const std::string how =
        end.exit_code ? format("exit code {}", *end.exit_code) : strsignal(end.signal);
    got.trouble = {advise("driver_crash", format("{} ended the process: {}", whom, how))};
  }
  return got;
}

// Removes the facts whose names start with `prefix`, and returns them without it.
facts take(facts& all, const std::string& prefix) {
  facts taken;
  for (auto it = all.lower_bound(prefix); it != all.end() && it->first.starts_with(prefix);) {
    taken[it->first.substr(prefix.size())] = it->second;
    it = all.erase(it);
  }
  return taken;
}

std::vector<gpu> take_gpus(facts& all) {
  std::vector<gpu> gpus;
  for (facts one; !(one = take(all, format("gpu.{}.", gpus.size()))).empty();) {
    gpu& device = gpus.emplace_back(gpu{fact(one, "name"), fact(one, "uuid"), one});
    device.details.erase("name");
    device.details.erase("uuid");
  }
  return gpus;
}

// CUDA and NVML number the GPUs differently, and CUDA may see only some.
void merge_gpus(run_record& run, std::vector<gpu> visible, std::vector<gpu> boards) {
  words seen;
  for (gpu& device : visible) {
    const auto board = std::ranges::find_if(boards, [&](const gpu& one) {
      return !one.uuid.empty() &&
             (one.uuid == device.uuid || one.uuid == fact(device.details, "board"));
    });
    device.uuid = device.uuid.empty() ? fact(device.details, "board") : device.uuid;
    device.details.erase("board");
    if (board != boards.end()) {
      device.details.insert(board->details.begin(), board->details.end());
      seen.push_back(board->uuid);
    }
    run.gpus.emplace(static_cast<int>(run.gpus.size()), device);
  }
  std::erase_if(boards, [&](const gpu& one) { return std::ranges::count(seen, one.uuid) > 0; });
  run.other_gpus = boards;
}

std::string time_now() {
  const std::time_t seconds = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts));
  return text.data();
}

void add(run_record& run, const std::vector<finding>& more) {
  std::ranges::copy(more, std::back_inserter(run.findings));
}

} // namespace

bool doctor_options::chose(int ordinal) const {
  return devices.empty() || std::ranges::count(devices, ordinal) > 0;
}

run_record examine(const catalog& build, const doctor_options& options) {
  const double start = now();
  run_record run{.host = host_name(), .started = time_now()};

  answer cuda = ask("the driver's libcuda", probe_cuda, options.timeout);
  answer nvml = cuda.trouble.empty() ? ask("NVML", probe_nvml, options.timeout) : answer{};
  // Last, since starting the driver may load its modules and make its nodes.
  answer system = ask(
      "/proc, /sys or /dev", [&](const teller& tell) { probe_system(tell, options.root); },
      std::min(options.timeout, 5.0));

  const facts problem = take(cuda.told, "problem.");
  merge_gpus(run, take_gpus(cuda.told), take_gpus(nvml.told));
  run.environment = cuda.told;
  run.environment.merge(system.told);
  if (nvml.told.contains("version")) {
    run.environment.emplace("driver.version", nvml.told["version"]);
  }
  run.environment["build.version"] = SHAKEDOWN_VERSION;
  run.environment["build.toolkit"] = build.toolkit;
  run.environment["build.architectures"] = join(build.architectures);

  if (!problem.empty()) {
    run.findings.push_back({fact(problem, "code"), fact(problem, "reason"), fact(problem, "cause"),
                            fact(problem, "next"), "machine"});
  }
  add(run, cuda.trouble);
  const bool started = run.findings.empty();
  // CUDA needs no NVML, so its crash is no fault. Its hang is, as that happens in the kernel.
  if (!nvml.trouble.empty() && nvml.trouble[0].code == code{"driver_crash"}) {
    nvml.told["error"] = nvml.trouble[0].reason;
  } else {
    add(run, nvml.trouble);
  }
  add(run, system.trouble);
  if (started && nvml.told.contains("error")) {
    run.findings.push_back(advise("no_nvml", "NVML cannot be used: " + nvml.told["error"]));
  }
  if (!started && system.trouble.empty()) {
    add(run, install_symptoms(run));
  }
  add(run, system_symptoms(run));
  for (const auto& [ordinal, device] : run.gpus) {
    if (options.chose(ordinal)) {
      add(run, gpu_symptoms(device, format("GPU {}", ordinal)));
      add(run, build_symptoms(build, run, ordinal));
    }
  }
  add(run, unseen_gpu_symptoms(run));
  run.seconds = now() - start;
  return run;
}

} // namespace shakedown
