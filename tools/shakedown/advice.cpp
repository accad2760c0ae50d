#include "advice.hpp"

#include <src/diagnosis.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace shakedown {
namespace {

struct advice {
  std::string_view code;
  const char* blame;
  const char* cause;
  const char* next;
};

// Where one of these stops CUDA, the driver's own error says so, and this explains it.
constexpr std::array warnings{
    advice{"no_module", "machine", "The nvidia kernel module is not loaded, or is hidden here.",
           "Run modprobe nvidia, and read dmesg. After a kernel upgrade, see dkms status."},
    advice{"no_uvm", "machine", "CUDA needs the nvidia_uvm module, which nvidia-smi does not.",
           "Run nvidia-modprobe -c 0 -u, or modprobe nvidia_uvm."},
    advice{"module_mismatch", "machine",
           "The driver was upgraded without a reboot, or a stale libcuda comes first on the path.",
           "Reboot. If that does not help, remove the stale library and run ldconfig."},
    advice{"no_device_node", "machine",
           "The node was never made, or this container was not given it.",
           "Run nvidia-modprobe -c 0 -u on the host, or start the container with --gpus all."},
    advice{"device_permissions", "machine", "This user may not read and write the node.",
           "Join the group that owns it, or load nvidia with NVreg_DeviceFileMode=0666."},
    advice{"address_limit", "machine",
           "CUDA reserves far more addresses than it uses, and memory pools fail under a limit.",
           "Run ulimit -v unlimited, or lift the scheduler's limit on virtual memory."},
    advice{"iommu_on", "machine",
           "On bare metal, an IOMMU can silently corrupt PCIe traffic between GPUs.",
           "Unless the GPUs use NVLink, turn the IOMMU off. Run shakedown run peer to test them."},
    advice{"no_nvml", "machine",
           "libnvidia-ml.so.1 is missing or does not work, so links and ECC were not examined.",
           "See if nvidia-smi works. Give a container the driver capability \"utility\"."},
    advice{"pcie_narrow", "machine",
           "The card is badly seated, is in a narrow slot, or is saving power.",
           "See LnkSta in lspci -vv under load. If it stays narrow, reseat or move the card."},
    advice{"ecc_corrected", "machine", "The GPU's memory made errors, and all were repaired.",
           "Watch nvidia-smi -q -d ECC,ROW_REMAPPER, and replace a GPU whose counts keep rising."},
    advice{"exclusive_mode", "machine",
           "Only one process may use the GPU, so the two-process samples skip.",
           "To test those too, run nvidia-smi -c DEFAULT as root."},
    advice{"mig_enabled", "machine",
           "The GPU is partitioned, and a run tests only an instance that CUDA shows.",
           "Run once for each instance in nvidia-smi -L, naming it in CUDA_VISIBLE_DEVICES."},
    advice{"fabric_not_ready", "machine", "The GPU has not joined its NVLink fabric.",
           "Run systemctl status nvidia-fabricmanager, and read its log."},
    advice{"slow_node", "run",
           "Its link, clocks or host differ from the others', or something else was using it.",
           "Run it again when idle. Compare its shakedown doctor with that of a normal node."},
    advice{"odd_driver", "machine", "An upgrade missed this node, or reached it early.",
           "Install the fleet's driver on it, and reboot."},
};

constexpr std::array errors{
    advice{"driver_hang", "machine", "The driver or a GPU is stuck, or is very slow to start.",
           "Read dmesg for Xid lines, and reboot. If it is only slow, run nvidia-persistenced."},
    advice{"driver_crash", "machine", "The driver's files are damaged, or of mixed versions.",
           "Reinstall the driver, and check LD_LIBRARY_PATH and LD_PRELOAD."},
    advice{"gpu_lost", "machine", "The GPU has fallen off the bus, or needs a reset.",
           "Read dmesg for Xid lines, and power-cycle the node. If it recurs, check the hardware."},
    advice{"gpu_count", "machine",
           "A GPU has failed or is hidden, or this is not the machine that was expected.",
           "Compare nvidia-smi -L with lspci -d 10de: and with CUDA_VISIBLE_DEVICES."},
    advice{"missing_program", "build", "The sample is listed, and was not built or not copied.",
           "Build everything, or copy the whole folder of samples with its permissions."},
    advice{"hang", "run", "The driver or the GPU hung so badly that the sample could not say so.",
           "Read dmesg for Xid lines. If there are none, pass a longer --timeout."},
    advice{"crash", "run", "The driver or the sample crashed, or the kernel ran out of memory.",
           "Read dmesg, then run the command under gdb or compute-sanitizer."},
    advice{"bad_output", "run",
           "The program is no sample or failed to load, or something else wrote to its output.",
           "Run the command with --json, and check LD_PRELOAD."},
    advice{"bad_exit", "run", "The driver failed while shutting down, or a wrapper hid the code.",
           "Run the command, and read its last lines and dmesg."},
    advice{"required_skip", "machine", "The machine lacks something that --require asks for.",
           "Provide what the sample needs, or take it out of --require."},
    advice{"empty_selection", "run", "The names, --quick and --exclude leave no sample.",
           "Choose from shakedown list."},
    advice{"nothing_checked", "run", "Every chosen sample skipped, or there was none.",
           "Read the reasons for the skips, and choose samples that this machine can run."},
    advice{"incomplete", "run", "Ctrl-C, a signal or a scheduler's time limit ended the run.",
           "Run it again, with more time or with --quick."},
    advice{"nothing_compared", "run", "No sample ran in the earlier run, or only others did.",
           "Record a baseline on a working install, with the same selection."},
    advice{"now_fails", "run", "Something that changed between the runs broke it.",
           "Follow the sample's own advice, or undo the change."},
    advice{"now_skips", "machine", "The driver or the GPU has lost a capability.",
           "Look for a changed mode or driver among the changes to the environment."},
    advice{"sample_vanished", "run", "The later run chose other samples, or its build has fewer.",
           "Make both runs with the same build and the same selection."},
    advice{"gpu_vanished", "machine", "A GPU has failed, is hidden or was replaced.",
           "Check nvidia-smi -L and dmesg. After a replacement, make a new baseline."},
    advice{"slower", "run",
           "The driver, the link or the clocks changed, or other work was using the machine. In a "
           "VM, other guests can slow copies to and from the host.",
           "Run it again when idle, with --repeat 5. If it stays slow, undo the change."},
    advice{"unreadable_result", "run", "The file was cut short, or is no result of this release.",
           "Run that node again, or take the file out of the folder."},
    advice{"missing_node", "run", "The node is down, or its run was killed or never began.",
           "Check the node, and the scheduler's log of its job."},
};

} // namespace

finding advise(std::string_view code, std::string reason) {
  const auto* warning = std::ranges::find(warnings, code, &advice::code);
  const auto* error = std::ranges::find(errors, code, &advice::code);
  if (warning == warnings.end() && error == errors.end()) {
    throw std::logic_error{"there is no advice for " + std::string{code}};
  }
  const bool mild = warning != warnings.end();
  const advice& found = mild ? *warning : *error;
  return {std::string{code}, std::move(reason), found.cause, found.next, found.blame, mild};
}

finding advise_as_cuda(int error, const std::string& reason, const std::string& blame) {
  const sample::verdict known = sample::explain_cuda_error(error, reason);
  return {known.code, known.reason, known.cause, known.next, blame};
}

} // namespace shakedown
