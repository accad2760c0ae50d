"""The pictures of ladders.py."""

from pathlib import Path

import matplotlib
from benchmark import Figures, number
from matplotlib.figure import Figure

OURS, THEIRS = "#3b6ea5", "#9aa3ab"


def _save(figure: Figure, file: Path) -> None:
    """With its text as text, and the same bytes for the same figures."""
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(file, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))


def ladder(file: Path, rungs: Figures, peers: Figures, label: str) -> None:
    bars = {f"{place}. {name}": rate for place, (name, rate) in enumerate(rungs.items(), 1)} | peers
    figure = Figure(figsize=(6, 0.7 + 0.3 * len(bars)), layout="constrained")
    axes = figure.subplots()
    colours = [OURS] * len(rungs) + [THEIRS] * len(peers)
    drawn = axes.barh(list(bars), list(bars.values()), color=colours)
    axes.bar_label(drawn, list(map(number, bars.values())), padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_xlabel(label, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    _save(figure, file)


def roofline(
    file: Path, roof: dict[float, float], lessons: dict[str, tuple[float, float]], gpu: str
) -> None:
    figure = Figure(figsize=(6.5, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.loglog(list(roof), list(roof.values()), ".-", color=THEIRS, label="roofline (FP32)")
    for (name, point), marker in zip(lessons.items(), "os^Dv*P", strict=False):
        axes.loglog(*point, marker, label=name)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="Operations for each byte", ylabel="TFLOP/s")
    axes.set_title(gpu, parse_math=False)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", fontsize=9)
    _save(figure, file)
