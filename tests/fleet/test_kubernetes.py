"""The installed Jobs, against Kubernetes' schema. Nothing here runs a cluster or a container."""

from __future__ import annotations

import re
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from harness import Done, Json, Machine
from installing import attempt

IMAGE = "registry.example.org/shakedown:1"
VERSION = kubernetes_validate.utils.latest_version()


def print_jobs(prefix: Path, *arguments: str) -> Done:
    return attempt(prefix / "share/shakedown/kubernetes/jobs.sh", *arguments)


@pytest.fixture
def jobs(prefix: Path) -> list[Json]:
    said = print_jobs(prefix, IMAGE, "2", "node/gpu-1.example.org", "007").stdout
    assert not re.search("@[A-Z]+@", said)
    return list(yaml.safe_load_all(said))


def test_there_is_one_valid_job_for_each_node_and_no_retry(jobs: list[Json]) -> None:
    pods = [job["spec"]["template"]["spec"] for job in jobs]
    assert [(pod["nodeName"], pod["hostname"]) for pod in pods] == [
        ("gpu-1.example.org", "gpu-1"),
        ("007", "007"),
    ]
    for job, pod in zip(jobs, pods, strict=True):
        kubernetes_validate.validate(job, VERSION, strict=True)
        assert (job["spec"]["backoffLimit"], pod["restartPolicy"]) == (0, "Never")
        assert pod["containers"][0]["image"] == IMAGE
        assert pod["containers"][0]["resources"]["limits"] == {"nvidia.com/gpu": "2"}


def test_the_schema_refuses_a_misspelt_key(jobs: list[Json]) -> None:
    jobs[0]["spec"]["template"]["spec"]["nodename"] = "gpu-1"
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(jobs[0], VERSION, strict=True)


def test_the_command_takes_the_jobs_arguments(jobs: list[Json], tmp_path: Path) -> None:
    container = jobs[0]["spec"]["template"]["spec"]["containers"][0]
    volume = container["volumeMounts"][0]["mountPath"]
    line = [word.replace(volume, str(tmp_path)) for word in container["args"]]
    machine = Machine(tmp_path)
    assert machine.call(*line, FAKE_DEVICES="2").returncode == 0
    assert len(list(tmp_path.glob("*.json"))) == 1
    assert machine.call(*line, FAKE_DEVICES="1").returncode == 1


@pytest.mark.parametrize(
    "arguments",
    [
        [IMAGE, "2"],
        [IMAGE, "0", "a"],
        ['a" b', "2", "a"],
        [IMAGE, "2", "a", 'b"\n      hostPID: true'],
        [IMAGE, "2", "a", ""],
        [IMAGE, "2", "a.east", "a.west"],
    ],
)
def test_bad_input_prints_no_job(prefix: Path, arguments: list[str]) -> None:
    done = print_jobs(prefix, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("jobs.sh: ")
