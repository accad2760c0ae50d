"""Samples that are built away from the checkout, against an install."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import ROOT, load
from installing import CMAKE, NO_DRIVER, attempt, succeed


def build(source: Path, prefix: Path) -> None:
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    assert "Getting" not in succeed(CMAKE, "-S", source, "-B", source / "build", *options)
    said = succeed(CMAKE, "--build", source / "build", "--verbose")
    assert f"{prefix}/lib/shakedown/libshakedown_common.a" in said


@pytest.fixture(scope="module")
def built(prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Holds "my copy" and "site", which are built side by side to save time."""
    folder = tmp_path_factory.mktemp("away").resolve()
    copy = shutil.copytree(ROOT / "samples/graphs/graph_builder", folder / "my copy")
    site = shutil.copytree(prefix / "share/shakedown/samples/basics/vector_add", folder / "site")
    shutil.copy(Path(__file__).with_name("site_check.cu"), site / "main.cu")
    (site / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(site_check LANGUAGES NONE)
        find_package(Shakedown {os.environ["VERSION"]} REQUIRED)
        add_sample(site_check TOPIC site QUICK SUMMARY "Our own")
    """)
    with ThreadPoolExecutor() as pool:
        list(pool.map(build, [copy, site], [prefix, prefix]))
    return folder


def test_an_unchanged_sample_that_uses_cudax(built: Path) -> None:
    # With no GPU it skips, and with one it must pass.
    done = attempt(built / "my copy/build/bin/graph_builder", "--json")
    assert (json.loads(done.stdout)["status"], done.returncode) in [("pass", 0), ("skip", 77)]

    said = succeed(os.environ["CTEST"], "--test-dir", built / "my copy/build", env=NO_DRIVER)
    assert "graph_builder (Skipped)" in said
    assert "Reason:  no NVIDIA driver library" in said


def test_a_site_check_runs_beside_the_standard_samples(built: Path, prefix: Path) -> None:
    checks = (built / "site/build/bin").rename(built / "checks")
    shutil.rmtree(built / "site")
    shakedown = prefix / "bin/shakedown"
    assert "Our own [quick]" in succeed(shakedown, "list", "--checks", checks)

    # The fake driver satisfies only the doctor, so both end with the same diagnosis of their own.
    env = {"LD_LIBRARY_PATH": os.environ["FAKE_DRIVER"]}
    flags = ["--checks", checks, "--root", built, "--out", built / "out.json"]
    attempt(shakedown, "run", "vector_add", "site", *flags, env=env)
    standard, own = load(built / "out.json")["results"]
    assert (standard["sample"], own["sample"]) == ("vector_add", "site_check")
    assert (own["step"], own["reason"]) == ("Start the driver", standard["reason"])
    assert own["command"].startswith(f"{checks}/site_check ")
