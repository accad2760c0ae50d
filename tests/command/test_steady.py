"""Comparing by steady figures, and the page of a comparison."""

from pathlib import Path

import pytest
from harness import HOSTILE, Json, is_plain, made_up_run, save, shakedown
from test_compare import Pair

LINK = {"unit": "GB/s", "better": "higher", "trials": 164}
MEMORY = {"unit": "GB/s", "better": "higher", "trials": 5, "within_gpu": True}
ARITHMETIC = {"unit": "TFLOP/s", "better": "higher", "trials": 20, "within_gpu": True}
CALL = {"unit": "us", "better": "lower", "trials": 300}
START = {"unit": "ms", "better": "lower", "trials": 3, "noise": 0.5}


@pytest.fixture
def pair(tmp_path: Path) -> Pair:
    return Pair(tmp_path)


def measure(pair: Pair, kind: Json, median: float, steady: float) -> None:
    """Both were 100 before."""
    pair.before["results"][0]["metrics"] = {"it": kind | {"value": 100, "steady": 100}}
    pair.after["results"][0]["metrics"] = {"it": kind | {"value": median, "steady": steady}}


@pytest.mark.parametrize(
    ("kind", "allowed", "flagged"),
    [
        (LINK, 95, 90),
        (MEMORY, 98, 95),
        (ARITHMETIC, 95, 90),
        (CALL, 115, 125),
        (START, 150, 200),
        (LINK | {"trials": 5}, 90, 80),
        (CALL | {"trials": 5}, 150, 210),
    ],
)
def test_tolerances(pair: Pair, kind: Json, allowed: float, flagged: float) -> None:
    measure(pair, kind, allowed, allowed)
    assert (pair.errors(), pair.warnings()) == ([], [])
    measure(pair, kind, flagged, flagged)
    assert pair.errors() == ["slower"]
    assert f"it, steady: 100 -> {flagged:g}" in pair.compare().stdout.replace(".0 ", " ")


@pytest.mark.parametrize(
    ("kind", "trials", "before", "after", "expected"),
    [
        (LINK, 52, (89.07, 97.63), (82.6, 85.15), []),  # a healthy H100, with too few trials
        (LINK, 164, (41.3, 43.52), (36.6, 39.83), ["slower"]),  # each copy really took 11% longer
        (LINK, 604, (77.0, 98.98), (72.9, 87.1), ["slower"]),  # the same, both ways on an H200
        (LINK, 604, (66.72, 92.11), (67.54, 82.46), []),  # a healthy one, less lucky the next time
        (LINK, 604, (73, 101), (90, 91), ["slower"]),  # on a quiet host, luck is no excuse
        (LINK, 604, (50, 100), (70, 80), ["slower"]),  # nor is it for a fifth
        (CALL, 300, (4.72, 3.2), (5.08, 3.83), []),  # a healthy H200, after one lucky batch
        (CALL, 300, (10.86, 9.41), (13.68, 11.58), ["slower"]),  # each sync really took 25% longer
        (CALL, 300, (14, 10), (12.5, 12), ["slower"]),  # a quiet host again
    ],
)
def test_on_a_busy_host(pair: Pair, kind, trials, before, after, expected) -> None:
    for run, (median, steady) in [(pair.before, before), (pair.after, after)]:
        figures = {"value": median, "steady": steady, "trials": trials}
        run["results"][0]["metrics"] = {"it": kind | figures}
    assert pair.errors() == expected


def watch_link(run: Json, gpu: int) -> None:
    (copy,) = [one for one in run["results"] if (one["sample"], one["gpu"]) == ("copy", gpu)]
    metrics = {"up": LINK | {"value": 50, "steady": 50}}
    run["results"].append(copy | {"sample": "link", "metrics": metrics})


@pytest.mark.parametrize(
    ("yardstick", "rate", "expected"),
    [(7, 70, []), (7, 50, ["slower"]), (10, 80, ["slower"]), (20, 90, [])],
)
def test_a_rate_may_follow_its_yardstick_down(pair: Pair, yardstick, rate, expected) -> None:
    measure(pair, LINK | {"trials": 5, "yardstick": 10}, rate, rate)
    pair.after["results"][0]["metrics"]["it"]["yardstick"] = yardstick
    watch_link(pair.before, 0)
    watch_link(pair.after, 0)
    assert pair.errors() == expected


@pytest.mark.parametrize(("earlier", "later"), [([], []), ([], [0]), ([1], [1])])
def test_a_yardstick_excuses_nothing_unless_that_link_is_judged(pair: Pair, earlier, later) -> None:
    """As in a quick run, where a slower link lowers the rate and its yardstick alike."""
    measure(pair, LINK | {"trials": 5, "yardstick": 10}, 70, 70)
    pair.after["results"][0]["metrics"]["it"]["yardstick"] = 7
    for run, gpus in [(pair.before, earlier), (pair.after, later)]:
        for gpu in gpus:
            watch_link(run, gpu)
    assert pair.errors() == ["slower"]


def test_a_median_that_falls_while_the_best_holds_is_a_warning(pair: Pair) -> None:
    measure(pair, LINK, 72, 99.5)
    assert (pair.errors(), pair.warnings()) == ([], ["less_steady"])


@pytest.mark.parametrize("older", ["before", "after"])
def test_a_run_without_the_figure_is_judged_by_medians(pair: Pair, older: str) -> None:
    for median, steady, expected in [(90, 50, []), (72, 100, ["slower"])]:
        measure(pair, LINK, median, steady)
        del getattr(pair, older)["results"][0]["metrics"]["it"]["steady"]
        assert (pair.errors(), pair.warnings()) == (expected, [])


def test_another_gpu_gets_the_wider_tolerance(pair: Pair) -> None:
    pair.after = made_up_run("other")
    measure(pair, ARITHMETIC, 90, 90)
    assert pair.errors() == []
    measure(pair, ARITHMETIC, 80, 80)
    assert pair.errors() == ["slower"]


def test_a_burn_in_after_a_short_run_gets_the_wider_tolerance(pair: Pair) -> None:
    pair.before["results"][0]["seconds"], pair.after["results"][0]["seconds"] = 4, 3601
    measure(pair, ARITHMETIC, 90, 90)
    assert pair.errors() == []
    pair.before["results"][0]["seconds"] = 3603
    assert pair.errors() == ["slower"]


def test_one_lucky_round_does_not_set_the_figure(pair: Pair) -> None:
    measure(pair, LINK, 100, 100)
    first = pair.before["results"][0]
    lucky = first | {"metrics": {"it": LINK | {"value": 100, "steady": 120}}}
    pair.before["results"] += [first, lucky]
    assert pair.errors() == []


def files_of(pair: Pair) -> tuple[Path, Path]:
    return save(pair.folder / "a.json", pair.before), save(pair.folder / "b.json", pair.after)


def test_the_page_shows_the_changes_and_every_metric(pair: Pair) -> None:
    measure(pair, LINK, 90, 90)
    pair.after["environment"] = {"driver.version": "595.45.04", "env.CUDA_X": HOSTILE}
    pair.after["host"] = pair.before["host"] = HOSTILE
    page = pair.folder / "page.html"
    assert shakedown("compare", *files_of(pair), "--html", page).returncode == 1
    text = page.read_text(encoding="utf-8")
    assert "1 regression in 5 results and 8 metrics" in text
    assert "&quot;580.65.06&quot; -&gt; &quot;595.45.04&quot;" in text
    assert (text.count('<tr class="fail">'), text.count('<tr class="pass">')) == (1, 7)
    assert '>10% worse</td><td class="figure">6%<' in text
    assert "<script" not in text
    assert is_plain(text)


@pytest.mark.parametrize("which", [0, 1])
def test_the_page_never_replaces_a_result(pair: Pair, which: int) -> None:
    files = files_of(pair)
    kept = files[which].read_bytes()
    done = shakedown("compare", *files, "--html", files[which])
    assert (done.returncode, done.stdout) == (2, "")
    assert files[which].read_bytes() == kept
