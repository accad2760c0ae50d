// Every code that a sample or the shakedown command can give, with its cause and next action.
// docs/error-codes.md is made from this table, by the target "docs". Codes are never taken away.
#pragma once

#include <driver_types.h>

#include <array>
#include <cstdint>
#include <string_view>

namespace sample {

/// The sections of the page.
enum class code_group : std::uint8_t {
  start,
  evidence,
  build,
  gpu,
  warning,
  sample,
  run,
  regression
};

/// A warning changes no verdict. The others say how a sample ends.
enum class severity : std::uint8_t { warning, skip, usage, mismatch, error };

/// Whose fault it is; `run` if it is neither's for certain.
enum class blame : std::uint8_t { machine, build, run };

struct code_row {
  std::string_view key; // the code; with ":case" after it, a more exact cause under the same code
  code_group group;
  sample::severity severity;
  sample::blame blame;
  std::string_view cause;
  std::string_view next;
  cudaError_t cuda_error = cudaSuccess; // the driver and the runtime give it the same number

  [[nodiscard]] constexpr std::string_view name() const { return key.substr(0, key.find(':')); }
};

inline constexpr std::array code_table{
    code_row{"no_driver", code_group::start, severity::skip, blame::machine,
             "The NVIDIA driver is not installed, or this container was started without a GPU.",
             "Install the driver (release 580 or newer), or start the container with --gpus all."},
    code_row{"broken_driver", code_group::start, severity::error, blame::machine,
             "libcuda.so.1 is damaged, unreadable or made for another system.",
             "Find it with ldconfig -p and LD_LIBRARY_PATH, then reinstall the driver."},
    code_row{"stub_driver", code_group::start, severity::error, blame::machine,
             "This is the CUDA Toolkit's stub library, which is only for linking, not a driver.",
             "Take the stub's folder off LD_LIBRARY_PATH and out of /etc/ld.so.conf.d.",
             cudaErrorStubLibrary},
    code_row{"old_driver", code_group::start, severity::error, blame::machine,
             "The driver is too old for the CUDA Toolkit that built this program.",
             "Upgrade the NVIDIA driver: CUDA 13 needs release 580 or newer.",
             cudaErrorInsufficientDriver},
    code_row{"no_gpu", code_group::start, severity::skip, blame::machine,
             "There is no NVIDIA GPU, its kernel module is not loaded, or the container has none.",
             "Check nvidia-smi -L, lsmod and the permissions of /dev/nvidia*."},
    code_row{"hidden_gpus", code_group::start, severity::skip, blame::machine,
             "CUDA_VISIBLE_DEVICES hides every GPU that it does not name.",
             "Unset CUDA_VISIBLE_DEVICES, or set it to a GPU that nvidia-smi -L lists."},
    code_row{"invalid_device", code_group::start, severity::error, blame::machine,
             "A GPU was named that does not exist, or CUDA_VISIBLE_DEVICES names one twice.",
             "Compare CUDA_VISIBLE_DEVICES with nvidia-smi -L.", cudaErrorInvalidDevice},
    code_row{"init_failed", code_group::start, severity::error, blame::machine,
             "The driver could not start. The nvidia_uvm module can fail while nvidia-smi works.",
             "Read dmesg. If it blames HMM, load nvidia_uvm with uvm_disable_hmm=1.",
             cudaErrorInitializationError},
    code_row{"system_not_ready", code_group::start, severity::error, blame::machine,
             "NVIDIA Fabric Manager is missing, stopped, or of another version than the driver.",
             "Run systemctl status nvidia-fabricmanager, and install the driver's version of it.",
             cudaErrorSystemNotReady},
    code_row{
        "driver_mismatch", code_group::start, severity::error, blame::machine,
        "libcuda and the kernel module differ in version: an upgrade without a reboot, or an old "
        "compat library.",
        "Compare the library with /proc/driver/nvidia/version. Reboot, or remove the stale one.",
        cudaErrorSystemDriverMismatch},
    code_row{"compat_unsupported", code_group::start, severity::error, blame::machine,
             "A forward-compatibility libcuda was loaded, and this GPU does not support one.",
             "Take the compat folder off the library path, or upgrade the host's driver.",
             cudaErrorCompatNotSupportedOnDevice},
    code_row{"unknown_error", code_group::start, severity::error, blame::machine,
             "The driver gave no reason. At start-up, /dev/nvidia-uvm is often missing, or stale "
             "after a suspend.",
             "Read dmesg for Xid lines. Run nvidia-modprobe -c 0 -u, or reload nvidia_uvm.",
             cudaErrorUnknown},
    code_row{"driver_hang", code_group::start, severity::error, blame::machine,
             "The driver or a GPU is stuck, or is very slow to start.",
             "Read dmesg for Xid lines, and reboot. If it is only slow, run nvidia-persistenced or "
             "allow more time."},
    code_row{"driver_crash", code_group::start, severity::error, blame::machine,
             "The driver's files are damaged, or of mixed versions.",
             "Reinstall the driver, and check LD_LIBRARY_PATH and LD_PRELOAD."},

    code_row{"no_module", code_group::evidence, severity::warning, blame::machine,
             "The nvidia kernel module is not loaded, or is hidden here.",
             "Run modprobe nvidia, and read dmesg. After a kernel upgrade, see dkms status."},
    code_row{"no_uvm", code_group::evidence, severity::warning, blame::machine,
             "CUDA needs the nvidia_uvm module, which nvidia-smi does not.",
             "Run nvidia-modprobe -c 0 -u, or modprobe nvidia_uvm."},
    code_row{
        "module_mismatch", code_group::evidence, severity::warning, blame::machine,
        "The driver was upgraded without a reboot, or a stale libcuda comes first on the path.",
        "Reboot. If that does not help, remove the stale library and run ldconfig."},
    code_row{"no_device_node", code_group::evidence, severity::warning, blame::machine,
             "The node was never made, or this container was not given it.",
             "Run nvidia-modprobe -c 0 -u on the host, or start the container with --gpus all."},
    code_row{"device_permissions", code_group::evidence, severity::warning, blame::machine,
             "This user may not read and write the node.",
             "Join the group that owns it, or load nvidia with NVreg_DeviceFileMode=0666."},

    code_row{"no_kernel_image", code_group::build, severity::error, blame::build,
             "This build has no code for this GPU. The machine is not at fault.",
             "Rebuild with -DCMAKE_CUDA_ARCHITECTURES=native, or add this GPU to that list.",
             cudaErrorNoKernelImageForDevice},
    code_row{
        "ptx_too_new", code_group::build, severity::error, blame::build,
        "This build holds only PTX for this GPU, from a toolkit that is newer than the driver.",
        "Rebuild with -DCMAKE_CUDA_ARCHITECTURES=native, or upgrade the driver.",
        cudaErrorUnsupportedPtxVersion},
    code_row{"no_jit_compiler", code_group::build, severity::error, blame::build,
             "This build holds only PTX for this GPU, and the driver's PTX compiler is missing.",
             "Install libnvidia-ptxjitcompiler, or rebuild with -DCMAKE_CUDA_ARCHITECTURES=native.",
             cudaErrorJitCompilerNotFound},
    code_row{"missing_program", code_group::build, severity::error, blame::build,
             "The sample is listed, and was not built or not copied.",
             "Build everything, or copy the whole folder of samples with its permissions."},

    code_row{
        "gpu_lost", code_group::gpu, severity::error, blame::machine,
        "The GPU has fallen off the bus, or needs a reset.",
        "Read dmesg for Xid lines, and power-cycle the node. If it recurs, check the hardware."},
    code_row{"gpu_count", code_group::gpu, severity::error, blame::machine,
             "A GPU has failed or is hidden, or this is not the machine that was expected.",
             "Compare nvidia-smi -L with lspci -d 10de: and with CUDA_VISIBLE_DEVICES."},
    code_row{"ecc_error", code_group::gpu, severity::error, blame::machine,
             "The GPU's memory has an uncorrectable error.",
             "Take the GPU out of service and read nvidia-smi -q -d ECC.",
             cudaErrorECCUncorrectable},
    code_row{"device_busy", code_group::gpu, severity::error, blame::machine,
             "The GPU is busy: its compute mode is exclusive or prohibited, or it is full.",
             "See the compute mode and the processes in nvidia-smi. IPC needs the default mode.",
             cudaErrorDevicesUnavailable},

    code_row{
        "ecc_corrected", code_group::warning, severity::warning, blame::machine,
        "The GPU's memory made errors, and all were repaired.",
        "Watch nvidia-smi -q -d ECC,ROW_REMAPPER, and replace a GPU whose counts keep rising."},
    code_row{"pcie_narrow", code_group::warning, severity::warning, blame::machine,
             "The link has fewer lanes than it could: the card is badly seated, is in a narrow "
             "slot, or is saving power.",
             "See LnkSta in lspci -vv under load. If it stays narrow, reseat or move the card."},
    code_row{"exclusive_mode", code_group::warning, severity::warning, blame::machine,
             "Only one process may use the GPU, so the two-process samples skip.",
             "To test those too, run nvidia-smi -c DEFAULT as root."},
    code_row{"mig_enabled", code_group::warning, severity::warning, blame::machine,
             "The GPU is partitioned, and a run tests only an instance that CUDA shows.",
             "Run once for each instance in nvidia-smi -L, naming it in CUDA_VISIBLE_DEVICES."},
    code_row{"fabric_not_ready", code_group::warning, severity::warning, blame::machine,
             "The GPU has not joined its NVLink fabric.",
             "Run systemctl status nvidia-fabricmanager, and read its log."},
    code_row{
        "iommu_on", code_group::warning, severity::warning, blame::machine,
        "On bare metal, an IOMMU can silently corrupt PCIe traffic between GPUs.",
        "Unless the GPUs use NVLink, turn the IOMMU off. Run shakedown run peer to test them."},
    code_row{"address_limit", code_group::warning, severity::warning, blame::machine,
             "CUDA reserves far more addresses than it uses, and memory pools fail under a limit.",
             "Run ulimit -v unlimited, or lift the scheduler's limit on virtual memory."},
    code_row{"no_nvml", code_group::warning, severity::warning, blame::machine,
             "libnvidia-ml.so.1 is missing or does not work, so links and ECC were not examined.",
             "See if nvidia-smi works. Give a container the driver capability \"utility\"."},
    code_row{"slow_node", code_group::warning, severity::warning, blame::run,
             "The node is slower than others with its model of GPU. Its link, clocks or host "
             "differ from the others', or something else was using it.",
             "Run it again when idle. Compare its shakedown doctor with that of a normal node."},
    code_row{"odd_driver", code_group::warning, severity::warning, blame::machine,
             "The node's driver is not the fleet's most common one. An upgrade missed it, or "
             "reached it early.",
             "Install the fleet's driver on it, and reboot."},

    code_row{"wrong_data", code_group::sample, severity::mismatch, blame::run,
             "The driver or the GPU reported success and did not do what was asked.",
             "Run it again with the same options, and read dmesg and nvidia-smi -q -d ECC."},
    code_row{
        "wrong_data:peers", code_group::sample, severity::mismatch, blame::machine,
        "An IOMMU or PCIe ACS can lose traffic between GPUs that advertise peer access.",
        "On bare metal, turn off the IOMMU, and ACS on PCIe switches (see ACSCtl in lspci -vvv)."},
    code_row{"wrong_data:memory", code_group::sample, severity::mismatch, blame::machine,
             "The GPU's memory is faulty, or a kernel's stores were lost.",
             "Read nvidia-smi -q -d ECC,ROW_REMAPPER and dmesg, and run it again."},
    code_row{"broken_promise", code_group::sample, severity::mismatch, blame::run,
             "The driver or the GPU reported success and did not do what CUDA documents.",
             "Run it again with the same options, read dmesg, and try another driver."},
    code_row{
        "cuda_error", code_group::sample, severity::error, blame::run,
        "The driver or the GPU failed, or the program misused CUDA.",
        "Read dmesg for Xid lines. If there are none, run this program under compute-sanitizer."},
    code_row{"out_of_memory", code_group::sample, severity::error, blame::run,
             "GPU memory, or host memory that can be pinned, ran out.",
             "Look for other users of the GPU in nvidia-smi, or pass a smaller --size.",
             cudaErrorMemoryAllocation},
    code_row{"out_of_memory:host", code_group::sample, severity::error, blame::run,
             "Host memory, or this process's limit on it, ran out.",
             "Check free -h and ulimit -v, or pass a smaller --size."},
    code_row{"out_of_memory:in_use", code_group::sample, severity::error, blame::run,
             "Other processes hold nearly all of the memory that the sample needs.",
             "Look for them in nvidia-smi and top."},
    code_row{
        "os_refused", code_group::sample, severity::error, blame::machine,
        "The operating system refused a call that the driver made.",
        "Check the permissions of /dev/nvidia*, ulimit -a, and any sandbox around the process.",
        cudaErrorOperatingSystem},
    code_row{"os_error", code_group::sample, severity::error, blame::run,
             "The operating system refused a call that the sample made.",
             "Check ulimit -a, and any sandbox around the process."},
    code_row{"egl_error", code_group::sample, severity::error, blame::machine,
             "The driver's EGL library is damaged, or of another version than its CUDA library.",
             "Reinstall the driver. Give a container NVIDIA_DRIVER_CAPABILITIES=all."},
    code_row{"tensor_refused", code_group::sample, severity::error, blame::run,
             "The other side of ipc_tensor is missing or has failed, or the path or the descriptor "
             "is wrong.",
             "Start --export on a new path, then --import as the same user."},
    code_row{"partner_failed", code_group::sample, severity::error, blame::run,
             "The second process crashed, or something outside killed or disturbed it.",
             "Read dmesg for a crash, an Xid line or the out-of-memory killer."},
    code_row{"timeout", code_group::sample, severity::error, blame::run,
             "The driver or the GPU hung, or the machine is too slow for this limit.",
             "Read dmesg for Xid lines. If there are none, pass a longer --timeout."},
    code_row{
        "hang", code_group::sample, severity::error, blame::run,
        "The driver or the GPU hung so badly that the sample could not say so.",
        "Read dmesg for Xid lines. If there are none, pass a longer --timeout or --step-timeout."},
    code_row{"crash", code_group::sample, severity::error, blame::run,
             "The driver or the sample crashed, or the kernel ran out of memory.",
             "Read dmesg, then run the command under gdb or compute-sanitizer."},
    code_row{"bad_output", code_group::sample, severity::error, blame::run,
             "The program is no sample or failed to load, or something else wrote to its output.",
             "Run the command with --json, and check LD_PRELOAD."},
    code_row{"bad_exit", code_group::sample, severity::error, blame::run,
             "The driver failed while shutting down, or a wrapper hid the code.",
             "Run the command, and read its last lines and dmesg."},
    code_row{"unsupported", code_group::sample, severity::skip, blame::machine,
             "The machine lacks something that the sample needs. That is no fault.",
             "None is needed. shakedown list shows what each sample needs."},
    code_row{"usage", code_group::sample, severity::usage, blame::run,
             "A flag, or its value, is wrong.", "Run it with --help for the options."},
    code_row{"usage:size", code_group::sample, severity::usage, blame::run,
             "The sample's buffers do not fit in the free memory at that size.",
             "Pass a smaller --size."},
    code_row{"usage:device", code_group::sample, severity::usage, blame::run,
             "GPUs are numbered from 0, among those that CUDA_VISIBLE_DEVICES leaves.",
             "Run device_query to list them."},
    code_row{"bug", code_group::sample, severity::error, blame::run, "This is a bug in the sample.",
             "Report it, with the sample's output."},

    code_row{"required_skip", code_group::run, severity::error, blame::machine,
             "The machine lacks something that --require asks for.",
             "Provide what the sample needs, or take it out of --require."},
    code_row{"empty_selection", code_group::run, severity::error, blame::run,
             "The names, --quick and --exclude leave no sample.", "Choose from shakedown list."},
    code_row{"nothing_checked", code_group::run, severity::error, blame::run,
             "Every chosen sample skipped, or there was none.",
             "Read the reasons for the skips, and choose samples that this machine can run."},
    code_row{"nothing_compared", code_group::run, severity::error, blame::run,
             "No sample ran in the earlier run, or only others did.",
             "Record a baseline on a working install, with the same selection."},
    code_row{"incomplete", code_group::run, severity::error, blame::run,
             "Ctrl-C, a signal or a scheduler's time limit ended the run.",
             "Run it again, with more time or with --quick."},
    code_row{"unreadable_result", code_group::run, severity::error, blame::run,
             "The file was cut short, or is no result of this release.",
             "Run that node again, or take the file out of the folder."},
    code_row{"missing_node", code_group::run, severity::error, blame::run,
             "The node is down, or its run was killed or never began.",
             "Check the node, and the scheduler's log of its job."},

    code_row{"now_fails", code_group::regression, severity::error, blame::run,
             "Something that changed between the runs broke it.",
             "Follow the sample's own advice, or undo the change."},
    code_row{"now_skips", code_group::regression, severity::error, blame::machine,
             "The driver or the GPU has lost a capability.",
             "Look for a changed mode or driver among the changes to the environment."},
    code_row{"sample_vanished", code_group::regression, severity::error, blame::run,
             "The later run chose other samples, or its build has fewer.",
             "Make both runs with the same build and the same selection."},
    code_row{"gpu_vanished", code_group::regression, severity::error, blame::machine,
             "A GPU has failed, is hidden or was replaced.",
             "Check nvidia-smi -L and dmesg. After a replacement, make a new baseline."},
    code_row{"slower", code_group::regression, severity::error, blame::run,
             "The driver, the link or the clocks changed, or other work was using the machine. In "
             "a VM, other guests can slow copies to and from the host.",
             "Run it again when idle, with --repeat 5. If it stays slow, undo the change."},
};

} // namespace sample
