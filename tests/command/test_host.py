"""What the doctor makes of the host: the driver's other libraries, and the limits on a process."""

import json
import os
import resource
from pathlib import Path

import pytest
from harness import HEALTHY, Machine, codes, reason, shakedown

PTX = "libnvidia-ptxjitcompiler.so.1"


def test_each_library_is_a_fact(machine: Machine) -> None:
    machine.add_library("libcuda.so.1", "580.65.06", os.environ["FAKE_DRIVER"] + "/libcuda.so.1")
    machine.add_library(PTX, "580.65.06")
    machine.add_library("libnvidia-nvvm.so.4", "570.86.10")
    machine.add_library("libnvidia-encode.so.1", "570.86.10")
    machine.add_library("libnvcuvid.so.1", None)
    record = machine.doctor()
    known = record["environment"]
    assert (known["library.ptxjitcompiler"], known["library.opencl"]) == ("580.65.06", "absent")
    assert known["library.nvcuvid"].endswith("libnvcuvid.so.1: file too short")
    assert (record["status"], sorted(codes(record))) == (
        "pass",
        ["library_broken", "library_mismatch", "library_mismatch"],
    )
    assert "the nvvm library is 570.86.10, and libcuda is 580.65.06" in str(record["findings"])


def test_a_library_that_crashes_costs_only_its_own_answer(machine: Machine) -> None:
    machine.add_library(PTX, "580.65.06")
    machine.add_library("libnvcuvid.so.1", "580.65.06")
    record = machine.doctor(FAKE_LIBRARY="crash")
    assert (record["status"], codes(record)) == ("pass", ["library_broken"] * 2)
    assert record["environment"]["library.opencl"] == "absent"


def test_what_has_gone_since_the_baseline(machine: Machine, tmp_path: Path) -> None:
    machine.add_library(PTX, "580.65.06")
    machine.write({"proc/modules": "nvidia_peermem 1 0 - Live 0x0\n"})
    assert machine.run()[1]["environment"]["module.peermem"] == "loaded"
    baseline = machine.out.rename(tmp_path / "baseline")
    (machine.libraries / PTX).unlink()
    machine.write({"proc/modules": ""})
    record = machine.run("--baseline", baseline)[1]
    assert (record["status"], codes(record)) == ("pass", ["library_lost", "peermem_lost"])
    assert "ptxjitcompiler" in reason(record, "library_lost")


@pytest.mark.parametrize(
    ("env", "said"),
    [
        ({"FAKE_SHM_MIB": "64", "FAKE_DEVICES": "2"}, "/dev/shm holds only 64 MiB, for 2 GPUs"),
        ({"FAKE_SHM_MIB": "4096", "FAKE_SHM_FREE_MIB": "0"}, "/dev/shm is full"),
        ({"FAKE_FORBIDDEN": "dev/shm"}, "/dev/shm cannot be written"),
    ],
)
def test_shared_memory(machine: Machine, env: dict[str, str], said: str) -> None:
    machine.write({"dev/shm/.keep": ""})
    record = machine.doctor(LD_PRELOAD=os.environ["FAKE_HOST"], **env)
    assert (record["status"], reason(record, "shm_small")) == ("pass", said)


def doctor_under(machine: Machine, limit: int, value: int, **env: str) -> dict:
    done = shakedown(
        *machine.line("doctor", "--json"),
        env=machine.env | env,
        prepare=lambda: resource.setrlimit(limit, (value, value)),
    )
    return json.loads(done.stdout)


def test_few_open_files(machine: Machine) -> None:
    machine.write(HEALTHY)
    assert codes(doctor_under(machine, resource.RLIMIT_NOFILE, 32)) == ["file_limit"]
    record = doctor_under(machine, resource.RLIMIT_NOFILE, 32, FAKE_INIT="304")
    assert "ulimit -n allows only 32" in reason(record, "out_of_files")


def test_locked_memory_matters_with_rdma(machine: Machine) -> None:
    assert codes(doctor_under(machine, resource.RLIMIT_MEMLOCK, 65536)) == []
    machine.write({"dev/infiniband/uverbs0": ""})
    assert codes(doctor_under(machine, resource.RLIMIT_MEMLOCK, 65536)) == ["memlock_limit"]


def test_the_limits_of_a_version_1_cgroup(machine: Machine) -> None:
    machine.write(
        {
            "proc/self/cgroup": "5:memory:/slurm/job\n4:pids:/slurm/job\n",
            "sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes": "4000000000\n",
            "sys/fs/cgroup/pids/slurm/pids.max": "512\n",
        }
    )
    known = machine.doctor()["environment"]
    assert (known["cgroup.memory"], known["cgroup.tasks"]) == ("4000000000", "512")
