"""The doctor, against fake drivers and fake /proc, /sys and /dev."""

import os
import resource
import shutil
import time
from pathlib import Path

import pytest
from harness import HOSTILE, Machine, codes, is_plain, shakedown, verdict

HEALTHY = {
    "proc/driver/nvidia/version": "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64"
    "  580.65.06  Release Build\nGCC version:  gcc version 12.2.0\n",
    "proc/modules": "nvidia_uvm 1 0 - Live 0x0\nnvidia 1 1 nvidia_uvm, Live 0x0\n",
    "proc/sys/kernel/osrelease": "6.8.0\n",
    "dev/nvidia0": "",
    "dev/nvidiactl": "",
    "dev/nvidia-uvm": "",
}


def test_it_reports_a_healthy_machine(machine: Machine) -> None:
    machine.write(HEALTHY)
    record = machine.doctor(FAKE_DEVICES="2", CUDA_CACHE_DISABLE="1", PASSWORD="secret")
    assert (record["status"], record["findings"], record["other_gpus"]) == ("pass", [], [])
    expected = {
        "driver.library": os.path.realpath(os.environ["FAKE_DRIVER"] + "/libcuda.so.1"),
        "driver.cuda": "13.0",
        "driver.version": "580.65.06",
        "module.version": "580.65.06",
        "module.kind": "open",
        "module.uvm": "loaded",
        "env.CUDA_CACHE_DISABLE": "1",
        "limit.open_files": str(resource.getrlimit(resource.RLIMIT_NOFILE)[0]),
        "system.kernel": "6.8.0",
        "system.container": "none",
        "system.wsl": "no",
        "build.architectures": "90",
    }
    assert expected.items() <= record["environment"].items()
    assert record["environment"]["dev.nvidia0"].endswith("usable")
    assert "secret" not in str(record)
    assert record["gpus"][1]["uuid"] == "GPU-01010101-0101-0101-0101-010101010101"
    assert record["gpus"][1]["details"] == {
        "architecture": "90",
        "compute_mode": "default",
        "ecc.corrected": "0",
        "ecc.uncorrected": "0",
        "fabric": "ready",
        "mig": "off",
        "pcie.generation": "5",
        "pcie.generation_max": "5",
        "pcie.width": "16",
        "pcie.width_max": "16",
        "peers": "0",
    }


@pytest.mark.parametrize("env", [{}, {"FAKE_GENERATION": "1"}, {"FAKE_QUERY_ERROR": "3"}])
def test_a_bare_sandbox_an_idle_link_and_unsupported_queries_are_normal(
    machine: Machine, env: dict[str, str]
) -> None:
    assert codes(machine.doctor(**env)) == []


@pytest.mark.parametrize(
    ("env", "code"),
    [
        ({"LD_AUDIT": os.environ["HIDE_DRIVER"]}, "no_driver"),
        ({"FAKE_INIT": "100"}, "no_gpu"),
        ({"FAKE_INIT": "100", "CUDA_VISIBLE_DEVICES": ""}, "hidden_gpus"),
        ({"FAKE_VERSION": "12040"}, "old_driver"),
        ({"FAKE_INIT": "802"}, "system_not_ready"),
        ({"FAKE_INIT": "crash"}, "driver_crash"),
        ({"LD_PRELOAD": os.environ["FAULT_DRIVER"], "FAULT": "error:cuInit:1"}, "unknown_error"),
        ({"FAKE_UNCORRECTED": "2"}, "ecc_error"),
        ({"FAKE_COMPUTE_MODE": "2"}, "device_busy"),
        ({"FAKE_QUERY_ERROR": "16"}, "gpu_lost"),
        ({"FAKE_BOARDS": "2", "FAKE_HANDLE_ERROR": "15"}, "gpu_lost"),
    ],
)
def test_a_broken_machine_has_one_cause_and_runs_no_sample(
    machine: Machine, env: dict[str, str], code: str
) -> None:
    machine.write(HEALTHY)
    (finding,) = machine.doctor(**env)["findings"]
    assert (finding["code"], finding["severity"], finding["blame"]) == (code, "error", "machine")
    done, record = machine.run(**env)
    assert (codes(record), record["results"]) == ([code], [])
    assert done.stdout.count("next:") == 1
    assert code in verdict(done)


def test_the_stub(machine: Machine, tmp_path: Path) -> None:
    shutil.copy(os.environ["TOOLKIT_STUB"], tmp_path / "libcuda.so.1")
    record = machine.doctor(LD_LIBRARY_PATH=str(tmp_path))
    assert codes(record) == ["stub_driver"]
    assert record["environment"]["driver.library"] == str(tmp_path / "libcuda.so.1")


@pytest.mark.parametrize("library", ["FAKE_INIT", "FAKE_NVML_INIT"])
def test_it_outlives_a_driver_that_hangs(machine: Machine, library: str) -> None:
    start = time.monotonic()
    record = machine.doctor("--timeout", 2, **{library: "hang"})
    assert time.monotonic() - start < 20
    assert codes(record)[0] == "driver_hang"
    assert record["environment"]["driver.library"].endswith("libcuda.so.1")


@pytest.mark.parametrize(
    ("variable", "value", "code"),
    [
        ("FAKE_WIDTH", "8", "pcie_narrow"),
        ("FAKE_CORRECTED", "3", "ecc_corrected"),
        ("FAKE_COMPUTE_MODE", "3", "exclusive_mode"),
        ("FAKE_MIG", "1", "mig_enabled"),
        ("FAKE_FABRIC", "2", "fabric_not_ready"),
        ("FAKE_FABRIC_STATUS", "10", "fabric_not_ready"),
    ],
)
def test_a_warning_names_its_gpu(machine: Machine, variable: str, value: str, code: str) -> None:
    record = machine.doctor(**{variable: value, "FAKE_DEVICES": "2"})
    assert (record["status"], codes(record)) == ("pass", [code])
    assert "GPU 0" in record["findings"][0]["reason"]


@pytest.mark.parametrize("how", ["9", "crash"])
def test_cuda_without_nvml_is_only_a_warning(machine: Machine, how: str) -> None:
    record = machine.doctor(FAKE_NVML_INIT=how)
    assert (record["status"], codes(record)) == ("pass", ["no_nvml"])


def test_a_gpu_that_was_not_chosen_is_not_judged(machine: Machine) -> None:
    assert codes(machine.run("--device", 1, FAKE_DEVICES="2", FAKE_UNCORRECTED="1")[1]) == []


@pytest.mark.parametrize(
    ("gone", "expected"),
    [
        (["dev/nvidiactl"], ["no_device_node"]),
        (["proc/modules", "dev/nvidia-uvm"], ["no_uvm", "no_device_node"]),
        (list(HEALTHY), ["no_module", "no_device_node"]),
    ],
)
def test_what_is_missing_explains_a_failed_start(
    machine: Machine, gone: list[str], expected: list[str]
) -> None:
    machine.write({name: text for name, text in HEALTHY.items() if name not in gone})
    record = machine.doctor(FAKE_INIT="999", FAKE_NVML_INIT="9")
    assert codes(record) == ["unknown_error", *expected]


def test_a_node_that_this_user_may_not_open(machine: Machine) -> None:
    machine.write(HEALTHY)
    (machine.root / "dev/nvidia0").chmod(0o400)
    record = machine.doctor(FAKE_INIT="100")
    assert codes(record) == ["no_gpu", "device_permissions"]
    assert record["environment"]["dev.nvidia0"].startswith("0400")


def test_an_upgrade_without_a_reboot(machine: Machine, tmp_path: Path) -> None:
    line = "NVRM version: NVIDIA UNIX x86_64 Kernel Module  580.65.06  Sun Jul 27 2025\n"
    machine.write(HEALTHY | {"proc/driver/nvidia/version": line})
    shutil.copy(os.environ["FAKE_DRIVER"] + "/libcuda.so.1", tmp_path / "libcuda.so.590.44.01")
    (tmp_path / "libcuda.so.1").symlink_to("libcuda.so.590.44.01")
    path = f"{tmp_path}:{os.environ['FAKE_DRIVER']}"
    record = machine.doctor(LD_LIBRARY_PATH=path, FAKE_INIT="803")
    assert codes(record) == ["driver_mismatch", "module_mismatch"]
    assert record["findings"][1]["reason"].endswith("590.44.01, and the kernel module is 580.65.06")
    # A forward-compatibility library differs too, and works.
    assert codes(machine.doctor(LD_LIBRARY_PATH=path)) == []


@pytest.mark.parametrize(
    ("built", "gpu", "fits"),
    [
        ("90-real", 90, True),
        ("80-real", 86, True),
        ("86-real", 80, False),
        ("80-real", 90, False),
        ("80", 120, True),
        ("75-virtual", 90, True),
        ("100-virtual", 90, False),
        ("90a", 90, True),
        ("90a", 100, False),
        ("100f", 103, True),
        ("100f", 120, False),
    ],
)
def test_a_wrong_build_is_not_the_machines_fault(
    machine: Machine, built: str, gpu: int, fits: bool
) -> None:
    machine.install("pass", architectures=(built,))
    findings = machine.doctor(FAKE_ARCHITECTURE=str(gpu))["findings"]
    expected = [] if fits else [("no_kernel_image", "build")]
    assert [(one["code"], one["blame"]) for one in findings] == expected


def test_ptx_from_a_newer_toolkit(machine: Machine) -> None:
    machine.install("pass", architectures=("80",), toolkit="13.2")
    assert codes(machine.doctor()) == ["ptx_too_new"]
    assert codes(machine.doctor(FAKE_VERSION="13020")) == []
    assert codes(machine.doctor(FAKE_ARCHITECTURE="86")) == []


def test_the_iommu_matters_between_peers_on_bare_metal(machine: Machine) -> None:
    machine.write({"sys/kernel/iommu_groups/0/type": "identity\n"})
    assert codes(machine.doctor(FAKE_DEVICES="2")) == []
    machine.write({"sys/kernel/iommu_groups/1/type": "DMA-FQ\n"})
    assert codes(machine.doctor(FAKE_DEVICES="2")) == ["iommu_on"]
    assert codes(machine.doctor(FAKE_DEVICES="2", FAKE_PEERS="0")) == []
    machine.write({"proc/cpuinfo": "flags\t: fpu hypervisor avx\n"})
    assert codes(machine.doctor(FAKE_DEVICES="2")) == []


def test_wsl_and_containers(machine: Machine) -> None:
    machine.write({"proc/sys/kernel/osrelease": "6.6-microsoft-standard-WSL2", ".dockerenv": ""})
    record = machine.doctor(FAKE_INIT="100")
    assert record["environment"]["system.wsl"] == "yes"
    assert record["environment"]["system.container"] == "docker"
    assert codes(record) == ["no_gpu"]  # WSL has no module or nodes to miss


def test_a_limit_on_addresses(machine: Machine) -> None:
    done = shakedown(
        *machine.line("doctor"),
        env=machine.env,
        prepare=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33)),
    )
    assert done.returncode == 0
    assert "WARNING address_limit" in done.stdout


def test_names_stay_text(machine: Machine) -> None:
    done = machine.call("doctor", FAKE_NAME=HOSTILE + "\udcff", CUDA_X=HOSTILE)
    assert is_plain(done.stdout)
    assert done.stdout.count("\nPASS") == 1
    assert machine.doctor(FAKE_NAME=HOSTILE)["gpus"][0]["name"] == HOSTILE
