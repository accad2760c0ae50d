"""A sample that goes on for --seconds, and what is recorded of its GPU meanwhile."""

import json

import pytest
from harness import HOSTILE, Machine, codes, is_plain, load, made_up_run, reason, save, shakedown

POWER_CAP, THERMAL = 4, 64


def install(machine: Machine, *names: str, count: int = 1) -> None:
    """The first is open-ended, or the first `count`."""
    machine.install(*names)
    catalog = load(machine.samples / "samples.json")
    for sample in catalog["samples"][:count]:
        sample |= {"open_ended": True, "seconds": 3}
    save(machine.samples / "samples.json", catalog)


def test_only_the_first_open_ended_sample_is_told_the_time(machine: Machine) -> None:
    install(machine, "pass_pergpu", "pass", count=2)
    told, other = machine.run("--seconds", "1h")[1]["results"]
    assert told["arguments"][told["arguments"].index("--seconds") + 1] == "3600"
    assert "--seconds" not in other["arguments"]
    assert "--seconds" not in machine.run()[1]["results"][0]["arguments"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["pass", "--seconds", "5"], "no sample that takes it"),
        (["--seconds", "200h"], "a week"),
        (["--seconds", "1h", "--timeout", "10m"], "--timeout 600"),
        (["--seconds", "1h", "--budget", "1h"], "--budget 3600"),
        (["--seconds", "1h", "--budget", "70m"], "at least 4515"),
        (["--seconds", "604801s"], "a week"),
        (["--seconds", "-1"], "not a number"),
    ],
)
def test_a_burn_in_that_cannot_work_is_refused(machine: Machine, flags, said) -> None:
    install(machine, "pass_pergpu", "pass")
    done = machine.call("run", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert "--seconds" in done.stderr
    assert said in done.stderr


def test_all_gpus_burn_at_once(machine: Machine) -> None:
    install(machine, "slow_pergpu")
    results = machine.run("--jobs", 10, FAKE_DEVICES="10", STEP_SECONDS="4")[1]["results"]
    assert len(results) == 10
    assert max(one["began"] for one in results) < min(one["ended"] for one in results)


def test_the_conditions_are_recorded_printed_and_drawn(machine: Machine, tmp_path) -> None:
    install(machine, "slow_pergpu", "pass")
    done, record = machine.run(STEP_SECONDS="1.5", FAKE_DEVICES="2", FAKE_REASONS=str(POWER_CAP))
    assert codes(record) == []  # a GPU at full work is meant to reach its power limit
    capped, free, *others = (one.get("timeline") for one in record["results"])
    assert others == [None, None]
    assert set(capped) - set(free) == {"slowdown.power_cap"}
    assert set(capped["gpu.temperature"]["values"]) == {40}
    assert 1 < capped["gpu.clock"]["seconds"][-1] <= record["results"][0]["seconds"] + 0.01
    assert "1980 to 1980 MHz" in done.stdout
    assert "slowed by power_cap" in done.stdout
    assert "slowed by nothing" in done.stdout

    assert shakedown("report", machine.out, "--html", tmp_path / "page.html").returncode == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "During slow_pergpu" in page
    assert page.count("<polyline") == len(capped) + len(free)


def test_a_failure_keeps_the_conditions_that_led_to_it(machine: Machine) -> None:
    install(machine, "faults_pergpu")
    done, record = machine.run(LATER=f"FAKE_REASONS={THERMAL}")
    assert max(record["results"][0]["timeline"]["slowdown.thermal"]["values"]) == 100
    assert "slowed by thermal" in done.stdout


@pytest.mark.parametrize(
    ("curve", "exit_code"),
    [
        ({"unit": HOSTILE, "seconds": [0], "values": [0]}, 0),
        ({"unit": "W", "seconds": [], "values": []}, 0),
        ({"unit": "W", "seconds": [-1, 1e308], "values": [1e308, -5]}, 0),
        ({"unit": "W", "seconds": [1, 2], "values": [1]}, 2),
        ({"unit": "W", "seconds": [1], "values": ["1"]}, 2),
    ],
)
def test_an_odd_timeline_is_drawn_or_refused(tmp_path, curve, exit_code) -> None:
    record = made_up_run()
    record["results"][0]["timeline"] = {HOSTILE: curve}
    page = tmp_path / "page.html"
    done = shakedown("report", save(tmp_path / "run.json", record), "--html", page)
    assert done.returncode == exit_code, json.dumps(done.stderr)
    if exit_code == 0:
        text = page.read_text(encoding="utf-8")
        assert is_plain(text)
        assert "<script" not in text
        assert "nan" not in text.split("<polyline")[1].split(">")[0]
    else:
        assert '"values"' in done.stderr


@pytest.mark.parametrize(("share", "expected"), [("0.97", []), ("0.33", ["slow_arithmetic"])])
def test_a_gpu_at_a_third_of_its_speed(machine: Machine, share, expected) -> None:
    record = machine.run(METRIC="fp32_of_peak", RATE=share)[1]
    assert codes(record) == expected
    if expected:
        assert "33%" in reason(record, "slow_arithmetic")
