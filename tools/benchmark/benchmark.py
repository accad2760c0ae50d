#!/usr/bin/env python3
"""Runs the speed samples on GPU 0, and prints their figures beside those of other programs.

Speed never decides the exit code: it is 1 only if a program fails, and 2 for bad usage.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Figures = dict[str, float]  # by "program.metric"


@dataclass(frozen=True)
class Row:
    figure: str
    against: str | None = None


ROWS = [
    Row("transfer_bandwidth.host_to_device", "nvbandwidth.host_to_device_memcpy_ce"),
    Row("transfer_bandwidth.device_to_host", "nvbandwidth.device_to_host_memcpy_ce"),
    Row("transfer_bandwidth.device_to_device", "nvbandwidth.device_local_copy"),
    Row("transfer_bandwidth.bidirectional", "nvbandwidth.bidirectional"),
    Row("transfer_bandwidth.host_to_device_kernel", "nvbandwidth.host_to_device_memcpy_sm"),
    Row("transfer_bandwidth.device_to_host_kernel", "nvbandwidth.device_to_host_memcpy_sm"),
    Row("transfer_bandwidth.device_to_device_kernel"),
    Row("transfer_bandwidth.latency"),
    Row("pageable_staging.plain_upload"),
    Row("pageable_staging.plain_download"),
    Row("pageable_staging.staged_upload", "transfer_bandwidth.host_to_device"),
    Row("pageable_staging.staged_download", "transfer_bandwidth.device_to_host"),
    Row("pageable_staging.speedup"),
    Row("pageable_staging.download_speedup"),
    Row("batched_copy.speedup"),
    Row("memory_sweep.read", "memory_sweep.bus_limit"),
    Row("memory_sweep.write", "memory_sweep.bus_limit"),
    Row("memory_sweep.coverage"),
    Row("async_pipeline.speedup"),
    Row("async_pipeline.two_way", "transfer_bandwidth.bidirectional"),
    Row("pool_reuse.speedup"),
    Row("graph_capture.speedup"),
    Row("shared_transpose.direct_of_copy"),
    Row("shared_transpose.tiled_of_copy"),
    Row("shared_transpose.padded_of_copy"),
    Row("tma_tiles.tiles_of_copy"),
    Row("fused_iterators.speedup"),
    Row("sustained_load.fp32", "cuBLAS.fp32"),
    Row("sustained_load.fp64", "cuBLAS.fp64"),
    Row("sustained_load.bf16", "cuBLAS.bf16"),
    Row("call_latency.launch"),
    Row("call_latency.graph_launch"),
    Row("call_latency.launch_and_sync"),
    Row("call_latency.event"),
    Row("call_latency.small_copy"),
    Row("call_latency.allocate_and_free"),
    Row("call_latency.module_load"),
    Row("call_latency.start_up"),
    Row("call_latency.context"),
]


def run_json(command: list[str], may_skip: bool = False) -> tuple[Any, float]:
    """The program's JSON and its wall time."""
    start = time.monotonic()
    try:
        end = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
        if end.returncode != 0 and not (may_skip and end.returncode == 77):
            sys.exit(f"{command[0]} exited with {end.returncode}:\n{end.stderr or end.stdout}")
        return json.loads(end.stdout), time.monotonic() - start
    except (OSError, ValueError, subprocess.TimeoutExpired) as problem:
        sys.exit(f"{command[0]} gave no result: {problem}")


def run_nvbandwidth(program: Path) -> tuple[Figures, float]:
    result, seconds = run_json([str(program.absolute()), "--json"])
    try:
        rates = {
            case["name"]: float(case["bandwidth_matrix"][0][0])
            for case in result["nvbandwidth"]["testcases"]
            if case["status"] == "Passed" and case["bandwidth_matrix"][0][0] != "N/A"
        }
        # Each of these is one direction's rate while the other is busy.
        rates["bidirectional"] = (
            rates["host_to_device_bidirectional_memcpy_ce"]
            + rates["device_to_host_bidirectional_memcpy_ce"]
        )
    except (LookupError, TypeError, ValueError) as problem:
        sys.exit(f"{program} did not print nvbandwidth's JSON: {problem!r}")
    return {f"nvbandwidth.{name}": rate for name, rate in rates.items()}, seconds


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 1000 else f"{value:.3g}"


def run_cublas(python: Path) -> Figures:
    rates, _ = run_json([str(python), str(Path(__file__).with_name("cublas.py"))])
    return {f"cuBLAS.{name}": float(rate) for name, rate in rates.items()}


def line(row: Row, runs: list[dict[str, Any]], figures: Figures) -> str:
    values = [one["value"] for one in runs]
    value = figures[row.figure]
    steady = [statistics.median(one["steady"] for one in runs)] if "steady" in runs[0] else []
    beside = ratios = ""
    if row.against and (reference := figures.get(row.against)):
        beside = f"{number(reference)} ({row.against.split('.')[0]})"
        ratios = ", ".join(f"{one / reference:.3f}" for one in [value, *steady])
    cells = [
        *row.figure.split("."),
        f"{number(value)} {runs[0]['unit']}",
        f"{(max(values) - min(values)) / value:.1%}",
        "".join(map(number, steady)),
        beside,
        ratios,
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="the samples' folder")
    parser.add_argument("--nvbandwidth", type=Path, help="a built nvbandwidth, to compare with")
    parser.add_argument("--cublas", type=Path, metavar="PYTHON", help="a Python that has PyTorch")
    parser.add_argument("--runs", type=int, default=3, help="runs of each sample (default 3)")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    figures: Figures = {}
    times: Figures = {}
    if options.nvbandwidth:
        figures, times["nvbandwidth"] = run_nvbandwidth(options.nvbandwidth)
    if options.cublas:
        figures |= run_cublas(options.cublas)
    metrics: dict[str, list[dict[str, Any]]] = {}
    for sample in dict.fromkeys(row.figure.split(".")[0] for row in ROWS):
        command = [str(options.bin.absolute() / sample), "--json", "--require-gpu"]
        runs = [run_json(command) for _ in range(options.runs)]
        times[sample] = statistics.median(seconds for _, seconds in runs)
        for result, _ in runs:
            for name, metric in result["metrics"].items():
                metrics.setdefault(f"{sample}.{name}", []).append(metric)
    for name, seen in metrics.items():
        figures[name] = statistics.median(one["value"] for one in seen)

    print(f"{result['device']['name']}, the median of {options.runs} runs\n")
    print("| Sample | Metric | Figure | Range | Steady | Beside | Ratios |")
    print("|---|---|---|---|---|---|---|")
    for row in ROWS:
        if row.figure in metrics:  # Turing has no bf16, for one
            print(line(row, metrics[row.figure], figures))
    print("\nOne run takes:", ", ".join(f"{name} {took:.1f} s" for name, took in times.items()))


if __name__ == "__main__":
    main()
