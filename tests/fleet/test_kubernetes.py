"""The installed manifests, against Kubernetes' schema, and the scripts over a stand-in kubectl.

Nothing here runs a cluster or a container.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from harness import SHAKEDOWN, Done, Json, Machine, errors, load, made_up_run, save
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
        [IMAGE, "2", "--", "--quick"],
        [IMAGE, "2", "a", "--", "x\n      hostPID: true"],
        ["--into", "../up", IMAGE, "2", "a"],
        ["--into", "a", "--baseline", "a", IMAGE, "2", "a"],
    ],
)
def test_bad_input_prints_no_job(prefix: Path, arguments: list[str]) -> None:
    done = print_jobs(prefix, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("jobs.sh: ")


def run_pod(job: Json, machine: Machine, claim: Path, **env: str) -> int:
    """Runs its two containers' commands here, with `claim` for the volume."""
    kubernetes_validate.validate(job, VERSION, strict=True)
    pod = job["spec"]["template"]["spec"]
    first, second = (
        [word.replace("/results", str(claim)) for word in line]
        for line in (pod["initContainers"][0]["command"], pod["containers"][0]["args"])
    )
    assert attempt(*first).returncode == 0
    return machine.call(*second, **env).returncode


def test_a_baseline_and_a_sites_flags(prefix: Path, machine: Machine, tmp_path: Path) -> None:
    before = yaml.safe_load(print_jobs(prefix, "--into", "before", IMAGE, "1", "a").stdout)
    line = ["--into", "after", "--baseline", "before", IMAGE, "1", "a", "--", "--expect-driver=595"]
    after = yaml.safe_load(print_jobs(prefix, *line).stdout)
    assert run_pod(before, machine, tmp_path) == 0
    assert run_pod(after, machine, tmp_path, FAKE_RELEASE="595") == 0
    assert run_pod(after, machine, tmp_path, RATE="5") == 1
    assert errors(load(next(tmp_path.glob("after/*.json")))) == ["wrong_driver", "slower"]


def test_a_flag_stays_one_argument(prefix: Path) -> None:
    text = """a'], "b" & \\n #@IMAGE@ %h.json" $(HOME)"""
    job = yaml.safe_load(print_jobs(prefix, IMAGE, "1", "a", "--", text).stdout)
    assert job["spec"]["template"]["spec"]["containers"][0]["args"][5:] == [text.replace("$", "$$")]


def test_the_init_container_checks_the_gpus_of_the_work(prefix: Path, machine: Machine) -> None:
    pod = yaml.safe_load((prefix / "share/shakedown/kubernetes/init-container.yaml").read_text())
    kubernetes_validate.validate(pod, VERSION, strict=True)
    (check,), (work,) = pod["spec"]["initContainers"], pod["spec"]["containers"]
    assert check["resources"] == work["resources"]
    for sample, status in [("pass_quick", 0), ("mismatch_quick", 1)]:
        machine.install(sample)
        assert machine.call(*check["args"]).returncode == status


# Its Job ends at the second question.
KUBECTL = """#!/bin/sh
here=$(dirname "$0")
printf '%s\\n' "$*" >>"$here/calls"
case $1 in
get) [ "$(grep -c ^get "$here/calls")" = 1 ] && echo "a: FailureTarget" || echo "a: Failed" ;;
create) cat >"$here/pod.yaml" && echo pod/collector ;;
cp) cp -r "$here/claim/${4#*:/results/}/." "$5" ;;
esac
"""


class Admin:
    def __init__(self, prefix: Path, folder: Path) -> None:
        self.scripts, self.folder = prefix / "share/shakedown/kubernetes", folder
        (folder / "kubectl").write_text(KUBECTL)
        (folder / "kubectl").chmod(0o755)
        (folder / "calls").touch()

    def call(self, script: str, *arguments: str) -> Done:
        env = {"PATH": f"{self.folder}:{os.environ['PATH']}", "SHAKEDOWN": SHAKEDOWN}
        return attempt(self.scripts / script, *arguments, cwd=self.folder, env=env)

    def calls(self) -> list[str]:
        return (self.folder / "calls").read_text().splitlines()


def test_collecting_the_report_and_labelling_the_nodes(prefix: Path, tmp_path: Path) -> None:
    admin, claim = Admin(prefix, tmp_path), tmp_path / "claim/after"
    claim.mkdir(parents=True)
    odd = {"findings": [{"code": "x --all shakedown/verdict=pass", "severity": "error"}]}
    changes = {"a": {}, "b": {}, "old": {"environment": {"driver.version": "570.1"}}, "odd": odd}
    for host, change in changes.items():
        save(claim / f"{host}.json", made_up_run(host) | change)
    nodes = ["node/a.example.org", "b", "old", "odd", "busy"]
    done = admin.call("collect.sh", IMAGE, "after", *nodes, "--", "--expect-driver", "580")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "FAIL 3 of 5 nodes failed")
    assert [one.split()[0] for one in admin.calls()] == [
        "get",
        "get",
        "create",
        "wait",
        "cp",
        "delete",
    ]
    kubernetes_validate.validate(
        yaml.safe_load((tmp_path / "pod.yaml").read_text()), VERSION, strict=True
    )
    assert "busy" in (tmp_path / "after/report.html").read_text(encoding="utf-8")
    assert "exists here" in admin.call("collect.sh", IMAGE, "after", *nodes).stderr

    assert admin.call("label.sh", "after/verdicts.tsv", *nodes, "new").returncode == 0
    assert {one.removeprefix("label --overwrite nodes ") for one in admin.calls()[6:]} == {
        "a.example.org b shakedown/verdict=pass shakedown/code=none",
        "old shakedown/verdict=fail shakedown/code=wrong_driver",
        "odd shakedown/verdict=fail shakedown/code=unknown",
        "busy new shakedown/verdict=untested shakedown/code=none",
    }


@pytest.mark.parametrize(
    ("node", "host", "verdict"),
    [
        ("gpu1.west", "gpu1.east", "untested"),
        ("gpu1.west", "GPU1.west", "pass"),
        ("gpu1.west", "gpu1", "pass"),
        ("gpu1", "gpu1.east", "pass"),
        ("10.0.0.1", "10-0-0-1", "pass"),
        ("10.0.0.1", "10.0.0.2", "untested"),
    ],
)
def test_a_node_is_labelled_only_by_its_own_result(prefix, tmp_path, node, host, verdict) -> None:
    admin = Admin(prefix, tmp_path)
    (tmp_path / "verdicts").write_text(f"{host}\tpass\t-\n")
    assert admin.call("label.sh", "verdicts", node).returncode == 0
    assert f" {node} shakedown/verdict={verdict} " in admin.calls()[0]


def test_nodes_that_are_named_by_address(prefix: Path, tmp_path: Path) -> None:
    done = Admin(prefix, tmp_path).call("jobs.sh", IMAGE, "2", "10.0.0.1", "10.0.0.2")
    pods = [job["spec"]["template"]["spec"] for job in yaml.safe_load_all(done.stdout)]
    names = [(pod["nodeName"], pod["hostname"]) for pod in pods]
    assert names == [("10.0.0.1", "10-0-0-1"), ("10.0.0.2", "10-0-0-2")]


def test_nothing_is_labelled_or_left_after_a_mistake(prefix: Path, tmp_path: Path) -> None:
    admin = Admin(prefix, tmp_path)
    save(tmp_path / "a.json", made_up_run("a"))
    for arguments in (["a.json", "a"], ["absent", "a"], ["calls", "--all"]):
        assert admin.call("label.sh", *arguments).returncode == 2
    assert admin.calls() == []
    assert admin.call("collect.sh", IMAGE, "absent", "a").returncode == 2
    assert admin.calls()[-1].startswith("delete") and not (tmp_path / "absent").exists()
