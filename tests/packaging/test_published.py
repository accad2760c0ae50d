"""Nothing in published.json may go away. Add to that file, and never take from it."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

import pytest
from harness import ROOT, Machine, load
from installing import CMAKE, NO_DRIVER, attempt, succeed

PUBLISHED = load(Path(__file__).with_name("published.json"))


def expect_all(published: list[str], found: object, what: object = "") -> None:
    assert isinstance(found, (set, dict))
    assert published
    assert not (gone := set(published) - set(found)), f"{what} no longer has {sorted(gone)}"


def flags_of(*command: object) -> set[str]:
    """Those that --help lists, and not those that it only mentions."""
    return set(re.findall(r"^ +(?:-., *)?(--[a-z-]+)", succeed(*command, "--help"), re.MULTILINE))


def keys_in(value: object, path: str = "") -> set[str]:
    """Such as "gpus.uuid": the items of an array have its path."""
    if isinstance(value, list):
        return {key for item in value for key in keys_in(item, path)}
    if isinstance(value, dict):
        return {k for n, v in value.items() for k in {path + n} | keys_in(v, f"{path}{n}.")}
    return set()


def test_installed_paths(prefix: Path) -> None:
    found = {str(path.relative_to(prefix)) for path in prefix.rglob("*")}
    expect_all(PUBLISHED["installed"], found, "the install")


@pytest.mark.parametrize("sample", PUBLISHED["samples"])
def test_sample(prefix: Path, sample: str) -> None:
    topic, name = sample.split("/")
    listed = json.loads(succeed(prefix / "bin/shakedown", "list", "--json"))
    assert (topic, name) in [(one["topic"], one["name"]) for one in listed]
    assert (ROOT / "samples" / sample / "main.cu").exists()

    program = prefix / "libexec/shakedown" / name
    flags = PUBLISHED["sample flags"] + PUBLISHED["own flags"].get(name, [])
    expect_all(flags, flags_of(program), name)
    assert attempt(program, "--frobnicate").returncode == 2
    assert attempt(program, env=NO_DRIVER).returncode == 77
    assert attempt(program, env=NO_DRIVER | {"SHAKEDOWN_REQUIRE_GPU": "1"}).returncode == 3


@pytest.mark.parametrize("name", PUBLISHED["metrics"])
def test_metrics_in_the_source(name: str) -> None:
    """All that can be seen of them without a GPU. One sample appends a suffix as it runs."""
    text = "".join(source.read_text() for source in ROOT.glob(f"samples/*/{name}/*.cu*"))
    stems = [metric.removesuffix("_kernel") for metric in PUBLISHED["metrics"][name]]
    expect_all(stems, set(re.findall(r'"(\w+)"', text)), name)


@pytest.mark.parametrize("name", PUBLISHED["metrics"])
def test_metrics_on_a_gpu(prefix: Path, name: str) -> None:
    done = attempt(prefix / "libexec/shakedown" / name, "--json", "--size", "1MiB")
    if done.returncode == 77:
        pytest.skip(json.loads(done.stdout)["reason"])
    assert done.returncode == 0, done.stdout
    expect_all(PUBLISHED["metrics"][name], json.loads(done.stdout)["metrics"], name)


@pytest.mark.parametrize("name", PUBLISHED["metrics"])
def test_a_limit_may_name_every_metric(prefix: Path, name: str) -> None:
    listed = load(prefix / "libexec/shakedown/samples.json")["samples"]
    (declared,) = [one["metrics"] for one in listed if one["name"] == name]
    expect_all(PUBLISHED["metrics"][name], set(declared), f"METRICS of {name}")


def test_a_new_sample_is_published_too(prefix: Path) -> None:
    listed = json.loads(succeed(prefix / "bin/shakedown", "list", "--json"))
    new = {f"{one['topic']}/{one['name']}" for one in listed} - set(PUBLISHED["samples"])
    assert not new, "add these to tests/packaging/published.json"


@pytest.mark.parametrize("name", PUBLISHED["metrics"])
def test_what_is_timed_runs_alone(prefix: Path, name: str) -> None:
    listed = json.loads(succeed(prefix / "bin/shakedown", "list", "--json"))
    assert [one["alone"] for one in listed if one["name"] == name] == [True]


def test_the_quick_tier_causes_no_fault_on_purpose(prefix: Path) -> None:
    """A health check runs it all day, and the trap in error_handling may log an Xid line."""
    listed = json.loads(succeed(prefix / "bin/shakedown", "list", "--json"))
    quick = {one["name"]: one["quick"] for one in listed}
    assert quick["vector_add"] and not quick["error_handling"]


def test_what_a_sample_prints_and_exits_with() -> None:
    keys = set()
    for script, status, code in [
        ("timed", "pass", 0),
        ("wrong_data", "mismatch", 1),
        ("no_checks", "error", 3),
        ("unsupported", "skip", 77),
    ]:
        done = attempt(os.environ["STAND_IN"], "--json", env={"SCRIPT": script})
        said = json.loads(done.stdout)
        assert (said["schema"], said["status"], done.returncode) == (1, status, code)
        keys |= keys_in(said | {"metrics": list(said["metrics"].values())})
    expect_all(PUBLISHED["sample keys"], keys, "a sample's JSON")


@pytest.mark.parametrize("command", PUBLISHED["commands"])
def test_command(prefix: Path, command: str) -> None:
    flags = flags_of(prefix / "bin/shakedown", *command.split()[1:])
    expect_all(PUBLISHED["commands"][command], flags, command)


def test_what_the_command_prints_and_exits_with(prefix: Path, tmp_path: Path) -> None:
    machine = Machine(tmp_path)
    assert machine.call("run").returncode == 0
    assert machine.call("run", "--frobnicate").returncode == 2
    expect_all(PUBLISHED["doctor keys"], keys_in(machine.doctor()), "doctor --json")

    machine.install("pass", "skip", "crash")
    series = tmp_path / "out.prom"
    site = ["--ignore", "pcie_narrow", "--expect-driver", "580"]
    done, record = machine.run("--require", "skip", "--prometheus", series, *site, FAKE_WIDTH="1")
    assert (done.returncode, record["schema"]) == (1, 1)
    expect_all(PUBLISHED["result keys"], keys_in(record), "a result")
    names = set(re.findall(r"^\w+", series.read_text(), re.MULTILINE))
    expect_all(PUBLISHED["series"], names, "--prometheus")

    listed = json.loads(succeed(prefix / "bin/shakedown", "list", "--json"))
    expect_all(PUBLISHED["list keys"], keys_in(listed), "list --json")
    catalog = load(prefix / "libexec/shakedown/samples.json")
    expect_all(PUBLISHED["catalog keys"], keys_in(catalog), "samples.json")


@pytest.mark.parametrize("key", PUBLISHED["config keys"])
def test_config_key(prefix: Path, tmp_path: Path, key: str) -> None:
    (tmp_path / "site").write_text(f'{key} = ""')
    said = attempt(prefix / "bin/shakedown", "report", tmp_path, "--config", tmp_path / "site")
    assert f"{key}: the value is empty" in said.stderr


def test_cmake_functions(prefix: Path, tmp_path: Path) -> None:
    (tmp_path / "main.cu").touch()
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES NONE)
        find_package(Shakedown REQUIRED)
        add_sample(one TOPIC site SUMMARY "Every keyword" QUICK CUDAX NEEDS this that
          METRICS rate delay)
        add_executable(other main.cu)
        target_link_libraries(other PRIVATE Shakedown::common)
        shakedown_enable_warnings(other)
        get_property(names GLOBAL PROPERTY SHAKEDOWN_SAMPLES)
        message(STATUS "registered: ${names}")
    """)
    said = succeed(CMAKE, "-S", tmp_path, "-B", tmp_path / "build", f"-DShakedown_ROOT={prefix}")
    assert "registered: one\n" in said
    assert load(tmp_path / "build/bin/samples.json")["samples"] == [
        {
            "name": "one",
            "topic": "site",
            "quick": True,
            "every_gpu": False,
            "alone": False,
            "summary": "Every keyword",
            "needs": ["this", "that"],
            "metrics": ["rate", "delay"],
        }
    ]


def test_presets() -> None:
    said = succeed(CMAKE, "--list-presets=workflow", cwd=ROOT)
    expect_all(PUBLISHED["workflows"], set(re.findall(r'"(\w+)"', said)), "CMakePresets.json")
