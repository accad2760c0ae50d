"""The list of samples, and the command line as a whole."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, SHAKEDOWN, Machine, save, shakedown


def test_it_lists_what_ctest_does(tmp_path: Path) -> None:
    # From a folder of its own, since CTest would replace the log of the run that this is part of.
    (tmp_path / "CTestTestfile.cmake").write_text(f"subdirs([[{Path(SHAKEDOWN).parents[1]}]])")
    ctest = [os.environ["CTEST"], "-L", "^sample$", "--show-only=json-v1"]
    labels = {
        case["name"]: next(set(p["value"]) for p in case["properties"] if p["name"] == "LABELS")
        for case in json.loads(subprocess.check_output(ctest, cwd=tmp_path))["tests"]
    }
    listed = json.loads(shakedown("list", "--json").stdout)
    assert "vector_add" in labels
    assert labels == {
        one["name"]: {"sample", one["topic"]} | ({"quick"} if one["quick"] else set())
        for one in listed
    }
    text = shakedown("list").stdout
    assert all(one["name"] in text and one["summary"] in text for one in listed)
    assert "needs: two GPUs, memory pools" in text


def test_the_samples_are_looked_for_beside_the_program(machine: Machine, tmp_path: Path) -> None:
    (tmp_path / "link").symlink_to(shutil.copy(SHAKEDOWN, machine.samples))
    listed = json.loads(subprocess.check_output([tmp_path / "link", "list", "--json"]))
    assert [one["name"] for one in listed] == ["pass"]


def test_a_bad_list_is_refused(machine: Machine) -> None:
    catalog = machine.samples / "samples.json"
    catalog.write_text(catalog.read_text().replace('"pass"', '"../pass"'))
    done = machine.call("run")
    assert (done.returncode, done.stdout) == (2, "")
    assert '"../pass"' in done.stderr
    catalog.unlink()
    assert "samples.json is missing" in machine.call("run").stderr


@pytest.mark.parametrize(
    "line",
    [
        ["frobnicate"],
        ["list", "stray"],
        ["run", "no_such_sample"],
        ["run", "--frobnicate"],
        ["run", "--exclude", "no_such_topic"],
        ["run", "vector_add", "--require", "peer"],
        ["run", "--repeat", "0"],
        ["run", "--repeat", "1.5"],
        ["run", "--repeat", "2", "--duration", "1"],
        ["run", "--duration", "soon"],
        ["run", "--timeout", "nan"],
        ["run", "--timeout", "5ms"],
        ["run", "--device", "-1"],
        ["run", "--gpus", "0"],
        ["run", "--jobs", "0"],
        ["run", "--budget", "soon"],
        ["run", "--seed", "99999999999999999999"],
        ["run", "--out", ""],
        ["doctor", "--root", "/no/such/folder"],
    ],
)
def test_bad_usage_is_refused_by_name(line: list[str]) -> None:
    done = shakedown(*line)
    assert (done.returncode, done.stdout) == (2, "")
    assert next((word for word in line if word.startswith("--")), line[-1]) in done.stderr


@pytest.mark.parametrize("line", [[], ["compare", "one.json"], ["report"]])
def test_missing_arguments_are_refused(line: list[str]) -> None:
    assert shakedown(*line).returncode == 2
    assert shakedown(*line, "--help").returncode == 0


def test_the_list_is_in_the_reading_order_of_the_book() -> None:
    page = (ROOT / "docs/lessons.md").read_text(encoding="utf-8").replace("\\", "")
    table = re.findall(r"^\| \[(\w+)\]\S+ \| (.*?)(?: \(needs .*\))? \|$", page, re.MULTILINE)
    assert table[0][0] == "vector_add"
    listed = json.loads(shakedown("list", "--json").stdout)
    assert [(one["name"], one["summary"]) for one in listed] == table


@pytest.mark.parametrize(
    ("said", "every_gpu", "alone"),
    [
        ({"topic": "site", "every_gpu": True, "alone": False}, True, False),
        ({"topic": "peer", "every_gpu": False, "alone": True}, False, True),
        ({"topic": "peer"}, False, False),
    ],
)
def test_how_a_sample_is_run(machine: Machine, said: dict, every_gpu: bool, alone: bool) -> None:
    entry = {"name": "pass", "summary": ""} | said
    save(machine.samples / "samples.json", {"schema": 1, "samples": [entry]})
    (listed,) = json.loads(shakedown("list", "--json", "--samples", machine.samples).stdout)
    assert (listed["every_gpu"], listed["alone"]) == (every_gpu, alone)
    results = machine.run(FAKE_DEVICES="2")[1]["results"]
    assert [one["gpu"] for one in results] == ([None] if every_gpu else [0, 1])
