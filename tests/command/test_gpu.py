"""Verdicts on a real GPU, which should be idle. Each broken install exists only in one process."""

import json
import os
import re
import resource
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import codes, errors, load, reason, save
from on_gpu import BIN, first_on_path, gpu, run, sample

__all__ = ["gpu", "run"]


@contextmanager
def other_user(wants: str):
    line = [os.environ["GPU_HOG"], wants]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hog:
        assert hog.stdout.readline() == b"ready\n"
        yield


def test_a_default_run_causes_no_xid_and_a_trap_is_an_applications(run, tmp_path: Path) -> None:
    assert not [code for code in codes(run("error_handling")) if code.startswith("xid")]
    assert run("error_handling", "--provoke-faults")["status"] == "pass"
    (tmp_path / "error_handling").write_text(f'#!/bin/sh\nexec "{BIN}/error_handling" --json\n')
    (tmp_path / "error_handling").chmod(0o755)
    entry = {"name": "error_handling", "topic": "basics", "summary": ""}
    save(tmp_path / "samples.json", {"schema": 1, "samples": [entry]})
    record = run("--samples", tmp_path)
    assert record["status"] == "pass"
    assert "during error_handling" in reason(record, "xid_application")


def test_nvml_of_another_release_and_none(run, tmp_path: Path) -> None:
    shutil.copy(os.environ["FAKE_DRIVER"] + "/libnvidia-ml.so.1", tmp_path)
    record = run("vector_add", FAKE_NVML_INIT="18", **first_on_path(tmp_path))
    assert errors(record) == ["driver_mismatch"]
    (tmp_path / "libnvidia-ml.so.1").write_bytes(b"")
    record = run("vector_add", **first_on_path(tmp_path))
    assert (record["status"], "no_nvml" in codes(record)) == ("pass", True)


def test_libraries_that_do_not_load(run, tmp_path: Path) -> None:
    run("vector_add")
    baseline = (tmp_path / "out.json").rename(tmp_path / "baseline")
    names = ["nvidia-ptxjitcompiler.so.1", "nvidia-nvvm.so.4", "nvcuvid.so.1", "nvidia-opencl.so.1"]
    for name in names:
        (tmp_path / f"lib{name}").touch()
    record = run("vector_add", "--baseline", baseline, **first_on_path(tmp_path))
    assert codes(record).count("library_broken") >= len(names)
    assert "library.ptxjitcompiler" in str(record["findings"])


def test_a_quick_run_names_a_ptx_compiler_that_does_not_load(run, tmp_path: Path) -> None:
    assert run("--quick")["status"] == "pass"  # which also fills the driver's cache
    (tmp_path / "libnvidia-ptxjitcompiler.so.1").touch()
    record = run("--quick", **first_on_path(tmp_path))
    (result,) = [one for one in record["results"] if one["sample"] == "ptx_jit"]
    assert (record["status"], result["code"]) == ("fail", "no_jit_compiler")
    assert "libnvidia-ptxjitcompiler" in result["cause"] + result["next"]


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("runtime_compile", "libnvrtc.so.13"),
        ("link_time_jit", "libnvJitLink.so.13"),
        ("vulkan_interop", "libvulkan.so.1"),
        ("cublas_gemm", "libcublasLt.so.13"),
        ("cufft_filter", "libcufft.so.12"),
        ("nccl_all_reduce", "libnccl.so.2"),
    ],
)
def test_a_damaged_library_is_named(tmp_path: Path, name: str, library: str) -> None:
    (tmp_path / library).touch()
    said = sample(name, **first_on_path(tmp_path))[0]
    if "when it is built" in said["reason"]:
        pytest.skip(said["reason"])
    assert (said["code"], library in said["reason"]) == ("load_error", True)


@pytest.mark.parametrize(
    "setting",
    ["CUDA_MODULE_LOADING=EAGER", "CUDA_LAUNCH_BLOCKING=1", "CUDA_DEVICE_MAX_CONNECTIONS=1"],
)
def test_a_sites_settings_fail_nothing(run, setting: str) -> None:
    chosen = "code,driver_api,stream_flags,dependent_launch,graph_device_launch,vulkan_interop"
    chosen += ",error_handling,--provoke-faults"
    record = run(*chosen.split(","), **dict([setting.split("=")]))
    assert record["status"] == "pass"


@pytest.mark.parametrize(
    ("name", "case"), [("thread_churn", "ends with work"), ("large_offsets", "one row of a mip")]
)
def test_a_known_bug_is_either_found_or_absent(name: str, case: str) -> None:
    line = [BIN / name, "--case", case, "--json"]
    said = json.loads(subprocess.run(line, capture_output=True, check=False).stdout)
    assert said.get("code", "") in ("known_driver_bug", "unsupported", "")


def test_memory_that_another_process_holds(run) -> None:
    with other_user("memory"):
        record = run("memory_sweep")
    assert record["status"] == "pass"
    assert record["results"][0]["metrics"]["coverage"]["value"] < 0.25
    assert "of the GPU's memory, beside process " in reason(record, "memory_untested")


def test_a_gpu_that_another_process_keeps_busy(run, tmp_path: Path) -> None:
    run("memory_sweep")
    baseline = (tmp_path / "out.json").rename(tmp_path / "baseline")
    with other_user("time"):
        record = run("memory_sweep", "--baseline", baseline)
    slower = [one["reason"] for one in record["findings"] if one["code"] == "slower"]
    assert slower and all("beside process " in text for text in slower)


@pytest.mark.parametrize(
    ("mount", "said"),
    [
        ("mount -t tmpfs -o size=4k none /dev/shm; head -c 4096 /dev/zero >/dev/shm/x", "is full"),
        ("mount -t tmpfs -o ro none /dev/shm", "cannot be written"),
    ],
)
def test_shared_memory_that_cannot_be_used(run, mount: str, said: str) -> None:
    private = ("unshare", "--mount") if os.geteuid() == 0 else ("unshare", "--mount", "-r")
    if subprocess.run([*private, "true"], check=False).returncode != 0:
        pytest.skip("this user may not make a mount namespace")
    record = run("ipc", under=(*private, "sh", "-ec", f'{mount}; exec "$@"', "-"))
    failures = [one for one in record["results"] if one["status"] not in ("pass", "skip")]
    assert {one["code"] for one in failures} == {"shm_unusable"}
    assert all(f"/dev/shm {said}" in one["reason"] for one in failures)


def test_few_open_files(run) -> None:
    record = run("vector_add", prepare=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert errors(record) + [one["code"] for one in record["results"]] == ["out_of_files"]


def test_a_lost_device_cgroup(run) -> None:
    record = run("vector_add", LD_PRELOAD=os.environ["FAKE_HOST"], FAKE_FORBIDDEN="/dev/nvidia")
    assert record["status"] == "fail"
    assert reason(record, "device_permissions").startswith("it is not permitted to open")


def test_a_forced_compiler(run) -> None:
    built = load(BIN / "samples.json")["architectures"]
    record = run("vector_add", CUDA_FORCE_PTX_JIT="1")
    gpu = int(record["gpus"][0]["details"]["architecture"])
    # A package has PTX, but only for its newest architecture, which is no use to an older GPU.
    native_only = all(
        name.endswith("-real") or int(re.match(r"\d+", name)[0]) > gpu for name in built
    )
    assert ("CUDA_FORCE_PTX_JIT=1 is set" in str(record["findings"])) == native_only
    assert (
        "CUDA_FORCE_PTX_JIT" in sample("vector_add", CUDA_FORCE_PTX_JIT="1")[0]["reason"]
    ) == native_only


def test_a_sample_that_is_given_one_gpu() -> None:
    uuid = sample("vector_add")[0]["device"]["uuid"]
    for name in ("vector_add", "ipc_memory"):
        line = [BIN / name, "--json", "--device", "5", "--only-gpu", uuid]
        said = json.loads(subprocess.check_output(line))
        assert (said["status"], said["device"]["ordinal"], said["device"]["uuid"]) == (
            "pass",
            5,
            uuid,
        )
