"""The benchmark's table and the plot's input, over programs that print figures chosen here."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, Done

sys.path.insert(0, str(ROOT / "tools/benchmark"))
import benchmark
import ladders
import plot_sweep


def script(name: str, *arguments: object, given: str = "") -> Done:
    line = [sys.executable, "-B", ROOT / "tools/benchmark" / name, *map(str, arguments)]
    return subprocess.run(
        line, input=given, capture_output=True, text=True, timeout=60, check=False
    )


def program(path: Path, output: object, code: int = 0) -> Path:
    path.write_text(f"#!/bin/sh\ncat <<'END'\n{json.dumps(output)}\nEND\nexit {code}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def samples(tmp_path: Path) -> Path:
    """Every metric is 20, and those of transfer_bandwidth have the steady figure 24."""
    metrics: dict[str, dict] = {}
    for name in [row.figure for row in benchmark.ROWS] + ["memory_sweep.bus_limit"]:
        sample, metric = name.split(".")
        metrics.setdefault(sample, {})[metric] = {"value": 20, "unit": "u"}
    for metric in metrics["transfer_bandwidth"].values():
        metric["steady"] = 24
    for sample, its in metrics.items():
        program(tmp_path / sample, {"device": {"name": "A GPU"}, "metrics": its})
    return tmp_path


def test_figures_with_nothing_beside_them(samples: Path) -> None:
    done = script("benchmark.py", "--bin", samples)
    assert done.returncode == 0
    assert "| pool_reuse | speedup | 20 u | 0.0% |  |  |  |" in done.stdout
    assert "| host_to_device | 20 u | 0.0% | 24 |  |  |" in done.stdout


def test_ratios_to_cublas(samples: Path) -> None:
    python = program(samples / "python", {"fp32": 16, "fp64": 40, "bf16": 20})
    table = script("benchmark.py", "--bin", samples, "--cublas", python).stdout
    assert "| fp32 | 20 u | 0.0% |  | 16 (cuBLAS) | 1.250 |" in table
    assert "| fp64 | 20 u | 0.0% |  | 40 (cuBLAS) | 0.500 |" in table


def test_ratios_to_nvbandwidth(samples: Path) -> None:
    rates = {
        "host_to_device_memcpy_ce": "25",
        "host_to_device_bidirectional_memcpy_ce": "4",
        "device_to_host_bidirectional_memcpy_ce": "12",
        "device_local_copy": "N/A",
    }
    cases = [{"name": n, "status": "Passed", "bandwidth_matrix": [[r]]} for n, r in rates.items()]
    cases.append({"name": "device_to_device_memcpy_read_ce", "status": "Waived"})
    other = program(samples / "other", {"nvbandwidth": {"testcases": cases}})
    table = script("benchmark.py", "--bin", samples, "--nvbandwidth", other).stdout
    assert "| host_to_device | 20 u | 0.0% | 24 | 25 (nvbandwidth) | 0.800, 0.960 |" in table
    assert "| bidirectional | 20 u | 0.0% | 24 | 16 (nvbandwidth) | 1.250, 1.500 |" in table
    assert "| device_to_device | 20 u | 0.0% | 24 |  |  |" in table


def test_a_program_that_fails_gives_no_table(samples: Path) -> None:
    for wrong in (samples / "absent", samples / "pool_reuse"):
        done = script("benchmark.py", "--bin", samples, "--nvbandwidth", wrong)
        assert (done.returncode, done.stdout) == (1, "")
        assert str(wrong) in done.stderr
    program(samples / "batched_copy", {"status": "mismatch"}, code=1)
    done = script("benchmark.py", "--bin", samples)
    assert (done.returncode, done.stdout) == (1, "")
    assert "batched_copy exited with 1" in done.stderr


def test_each_ladder_stands_beside_its_peers(tmp_path: Path) -> None:
    for lesson in ["roofline", *ladders.LADDERS]:
        metrics = {"best": {"value": 30}} | (
            {"cub": {"value": 40}} if lesson == "reduction" else {}
        )
        program(tmp_path / lesson, {"device": {"name": "A GPU"}, "metrics": metrics})
    program(tmp_path / "attention", {"device": None, "metrics": {}}, code=77)
    python = program(tmp_path / "python", {"matmul_bf16.cuBLAS": 60, "attention.cuDNN": 1})
    table = script("ladders.py", "--bin", tmp_path, "--pytorch", python).stdout
    assert "| reduction | 30 GB/s | CUB, 40 | 0.75 |" in table
    assert "| tile_matmul | 30 TFLOP/s | matmul_bf16, 30; cuBLAS, 60 | 1.00; 0.50 |" in table
    assert "attention" not in table

    program(tmp_path / "softmax", {"status": "mismatch"}, code=1)
    done = script("ladders.py", "--bin", tmp_path)
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize("lesson", ladders.LADDERS)
def test_the_script_knows_each_rung(lesson: str) -> None:
    source = (ROOT / "samples/tuning" / lesson / "measure.cu").read_text()
    assert re.findall(r'climb\("(\w+)"', source) == ladders.LADDERS[lesson].rungs.split()


def test_a_sweep_is_put_in_order_of_size() -> None:
    metrics = {
        f"{direction}{size}": {"value": rate}
        for direction in plot_sweep.DIRECTIONS
        for size, rate in (("_at_16384", 2), ("_at_4096", 1), ("", 9))
    }
    assert plot_sweep.curves(metrics)["host_to_device"] == [(4096, 1), (16384, 2)]


@pytest.mark.parametrize("given", ["", "[]", '{"metrics": {}, "device": null}'])
def test_anything_else_is_not_plotted(given: str, tmp_path: Path) -> None:
    done = script("plot_sweep.py", tmp_path / "plot.png", given=given)
    assert done.returncode == 2
    assert "transfer_bandwidth --sweep" in done.stderr
    assert not (tmp_path / "plot.png").exists()
