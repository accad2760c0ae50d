#!/usr/bin/env python3
"""Times the tuning lessons on GPU 0, and prints each one's best rung beside its peers.

Speed never decides the exit code: it is 1 only if a program fails, and 2 for bad usage.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmark import Figures, number, run_json


@dataclass(frozen=True)
class Ladder:
    rungs: str
    unit: str
    intensity: float  # operations for each byte that must be moved


LADDERS = {
    "reduction": Ladder("atomics shared_tree shuffles many_each wide_loads", "GB/s", 1 / 4),
    "prefix_sum": Ladder("doubling three_passes large_tiles one_pass", "GB/s", 1 / 8),
    "softmax": Ladder("thread_per_row block_per_row online in_registers", "GB/s", 5 / 8),
    "matmul_fp32": Ladder(
        "direct coalesced shared_tiles register_tiles wide_loads two_buffers", "TFLOP/s", 4096 / 6
    ),
    "matmul_bf16": Ladder(
        "mma shared_tiles swizzled ring wgmma specialized persistent pairs", "TFLOP/s", 4096 / 3
    ),
    "attention": Ladder("unfused fused hopper overlapped", "TFLOP/s", 4096 / 2),
    "tile_matmul": Ladder("small_tiles aligned large_tiles", "TFLOP/s", 4096 / 3),
}
OWN_PEERS = {"cub": "CUB", "copy": "a copy"}


def measure(program: Path) -> tuple[Figures, str]:
    """Its figures, of which there are none if it skips, and the GPU's name."""
    command = [str(program.absolute()), "--benchmark", "--json", "--require-gpu"]
    result, _ = run_json(command, may_skip=True)
    figures = {name: metric["value"] for name, metric in result["metrics"].items()}
    return figures, result["device"]["name"] if figures else ""


def peers_of(lesson: str, ours: dict[str, Figures], theirs: Figures) -> Figures:
    found = {words: ours[lesson][name] for name, words in OWN_PEERS.items() if name in ours[lesson]}
    problem = "matmul_bf16" if lesson == "tile_matmul" else lesson
    if problem != lesson and ours[problem]:
        found[problem] = ours[problem]["best"]
    for name, rate in theirs.items():
        if name.startswith(f"{problem}."):
            found[name.partition(".")[2]] = rate
    return found


def row(lesson: str, best: float, peers: Figures) -> str:
    beside = "; ".join(f"{name}, {number(rate)}" for name, rate in peers.items())
    ratios = "; ".join(f"{best / rate:.2f}" for rate in peers.values())
    return f"| {lesson} | {number(best)} {LADDERS[lesson].unit} | {beside} | {ratios} |"


def draw(folder: Path, gpu: str, ours: dict[str, Figures], theirs: Figures) -> None:
    import charts

    folder.mkdir(parents=True, exist_ok=True)
    points = {}
    for lesson, ladder in LADDERS.items():
        if figures := ours[lesson]:
            rungs = {name: figures[name] for name in ladder.rungs.split() if name in figures}
            peers = peers_of(lesson, ours, theirs)
            charts.ladder(folder / f"{lesson}.svg", rungs, peers, f"{ladder.unit}, {gpu}")
            scale = ladder.intensity / 1000 if ladder.unit == "GB/s" else 1
            points[lesson] = ladder.intensity, figures["best"] * scale
    roof = {
        int(name.removeprefix("steps_")) / 4: rate
        for name, rate in ours["roofline"].items()
        if name.startswith("steps_")
    }
    charts.roofline(folder / "roofline.svg", dict(sorted(roof.items())), points, gpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"), help="the samples' folder")
    parser.add_argument("--pytorch", type=Path, metavar="PYTHON", help="a Python that has PyTorch")
    parser.add_argument("--charts", type=Path, metavar="FOLDER", help="draw there, with matplotlib")
    options = parser.parse_args()

    ours: dict[str, Figures] = {}
    ours["roofline"], gpu = measure(options.bin / "roofline")
    if not gpu:
        sys.exit("roofline skipped, so this GPU can run none of the ladders")
    for lesson in LADDERS:
        ours[lesson], _ = measure(options.bin / lesson)
    theirs: Figures = {}
    if options.pytorch:
        theirs, _ = run_json([str(options.pytorch), str(Path(__file__).with_name("peers.py"))])

    print(f"{gpu}\n\n| Lesson | Best rung | Beside | Ratio |\n|---|---|---|---|")
    for lesson in filter(ours.get, LADDERS):
        print(row(lesson, ours[lesson]["best"], peers_of(lesson, ours, theirs)))
    if options.charts:
        draw(options.charts, gpu, ours, theirs)


if __name__ == "__main__":
    main()
