#!/usr/bin/env python3
"""Plots bandwidth against size, from `transfer_bandwidth --sweep --json` on standard input."""

import argparse
import json
import sys

DIRECTIONS = ["device_to_device", "host_to_device", "device_to_host"]


def curves(metrics: dict[str, dict[str, float]]) -> dict[str, list[tuple[int, float]]]:
    """For each direction, the sizes in bytes and their rates, in order of size."""
    found: dict[str, list[tuple[int, float]]] = {direction: [] for direction in DIRECTIONS}
    for name, metric in metrics.items():
        direction, _, size = name.partition("_at_")
        if size:
            found[direction].append((int(size), metric["value"]))
    if not all(found.values()):
        raise ValueError("it holds no sweep")
    return {direction: sorted(points) for direction, points in found.items()}


def size_label(size: int) -> str:
    power = min((size.bit_length() - 1) // 10, 3)
    return f"{size >> (10 * power)} {['B', 'KiB', 'MiB', 'GiB'][power]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", help="the file to write, such as sweep.png")
    picture = parser.parse_args().picture
    try:
        result = json.load(sys.stdin)
        lines, gpu = curves(result["metrics"]), result["device"]["name"]
    except (LookupError, TypeError, ValueError) as problem:
        parser.error(f"the input is not a passing run of transfer_bandwidth --sweep: {problem}")
    try:
        from matplotlib.figure import Figure
    except ImportError:
        sys.exit("plotting needs the Python package matplotlib")

    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for (direction, points), style in zip(lines.items(), ["-o", "-s", "--^"], strict=True):
        sizes, rates = zip(*points, strict=True)
        axes.loglog(sizes, rates, style, markersize=4, label=direction.replace("_", " "))
    axes.set_xticks(sizes[::2], [size_label(size) for size in sizes[::2]])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Size of one copy", ylabel="GB/s")
    axes.set_title(f"Copy engine, {gpu}", parse_math=False)
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main()
