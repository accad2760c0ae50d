"""Healthy GPUs of other kinds. Each is simulated on a real one, by changing what it reports."""

import os
import shutil
from pathlib import Path

import pytest
from on_gpu import first_on_path, gpu, run, sample

__all__ = ["gpu", "run"]


def pretending(kind: str) -> dict[str, str]:
    return {"LD_PRELOAD": os.environ["FAULT_DRIVER"], "FAULT_PRETEND": kind}


def test_nothing_traps_under_a_simulated_mps() -> None:
    said, steps = sample("error_handling", **pretending("mps"))
    assert (said["status"], "under MPS" in steps, "4. In the child" in steps) == (
        "pass",
        True,
        False,
    )


@pytest.mark.parametrize("name", ["checkpoint_restore", "dynamic_parallelism"])
def test_what_mps_does_not_allow_is_skipped(name: str) -> None:
    said = sample(name, **pretending("mps"))[0]
    assert (said["status"], said["reason"]) == (
        "skip",
        "needs a GPU that MPS does not share; found MPS",
    )


@pytest.mark.parametrize(("kind", "most"), [("integrated", 0.25), ("crowded", 0.7)])
def test_memory_sweep_on_a_simulated_gpu_with_less_room(kind: str, most: float) -> None:
    said = sample("memory_sweep", **pretending(kind))[0]
    assert said["status"] == "pass"
    assert 0 < said["metrics"]["coverage"]["value"] <= most


def test_green_contexts_keep_no_promise_of_sms_under_mps() -> None:
    said, steps = sample("green_contexts", **pretending("mps"))
    if "when it is built" in said["reason"]:
        pytest.skip(said["reason"])
    assert (said["status"], said["checks"], "under MPS" in steps) == ("pass", 2, True)


def test_without_pools_nothing_fails_and_the_hardware_is_tested(run) -> None:
    record = run(**pretending("no_pools"))
    statuses = {one["sample"]: one["status"] for one in record["results"]}
    assert (record["status"], set(statuses.values())) == ("pass", {"pass", "skip"})
    assert statuses["vector_add"] == "skip"
    for name in ("sm_sweep", "sustained_load", "memory_sweep", "transfer_bandwidth", "ptx_jit"):
        assert statuses[name] == "pass"


def test_a_restore_that_is_not_supported_is_a_skip() -> None:
    refusal = {"FAULT": "error:cuCheckpointProcessRestore:1", "FAULT_ERROR": "801"}
    said = sample("checkpoint_restore", LD_PRELOAD=os.environ["FAULT_DRIVER"], **refusal)[0]
    assert (said["status"], said["code"]) == ("skip", "unsupported")


def test_clusters_of_at_most_four() -> None:
    said, steps = sample("cluster_histogram", **pretending("small_clusters"))
    if said["status"] == "skip":
        pytest.skip(said["reason"])
    assert (said["status"], said["checks"], "at most 4 blocks" in steps) == ("pass", 4, True)


def test_slow_fp64_is_left_out_of_the_burn_in() -> None:
    said = sample("sustained_load", **pretending("slow_fp64"))[0]
    assert said["status"] == "pass"
    assert "fp32" in said["metrics"] and "fp64" not in said["metrics"]


def test_negative_event_times_fail_only_without_confidential_computing(run, tmp_path: Path) -> None:
    backwards = pretending("negative_times")
    assert sample("stream_events", **backwards)[0]["status"] == "mismatch"
    shutil.copy(os.environ["FAKE_DRIVER"] + "/libnvidia-ml.so.1", tmp_path)
    confidential = backwards | first_on_path(tmp_path) | {"FAKE_CONFIDENTIAL": "1"}
    for name in ("stream_events", "memory_sweep"):
        said = sample(name, **confidential)[0]
        assert said["status"] == "pass"
        assert all(one["value"] > 0 for one in said["metrics"].values())

    (burn_in,) = run("sustained_load", "--seconds", 2, **backwards)["results"]
    assert (burn_in["status"], burn_in["seconds"] < 6) == ("pass", True)
    assert 0.3 < burn_in["metrics"]["fp32_of_peak"]["value"] < 1.05
