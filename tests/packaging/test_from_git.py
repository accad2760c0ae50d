"""Configuring from a git URL. What is then compiled is what this build has compiled."""

import os
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, load
from installing import BUILD, CMAKE, succeed

DEPENDENCIES = os.environ["DEPENDENCIES"].split("|")
SAMPLES = [one["name"] for one in load(BUILD / "bin/samples.json")["samples"]]


@pytest.fixture(scope="module")
def url(tmp_path_factory: pytest.TempPathFactory) -> str:
    """The working tree as a repository. It has no tests, which neither way of building needs."""
    folder = tmp_path_factory.mktemp("origin")
    for name in ("cmake", "common", "fleet", "packaging", "samples", "tools"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("build"))
    for name in ("CMakeLists.txt", "CMakePresets.json", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "--initial-branch=main"], ["add", "."], ["commit", "--message=All"]):
        succeed(*git, *step, cwd=folder, env={"PATH": os.environ["PATH"]})
    return folder.as_uri()


def test_the_package_preset_covers_every_major_architecture(url: str, tmp_path: Path) -> None:
    succeed("git", "clone", url, tmp_path)
    env = {name: value for name, value in os.environ.items() if name != "CUDAARCHS"}
    succeed(CMAKE, "--preset", "package", *DEPENDENCIES, cwd=tmp_path, env=env)
    built = load(tmp_path / "build-package/bin/samples.json")["architectures"]
    known = re.findall(r"sm_(\d+)", succeed(os.environ["CUDACXX"], "--list-gpu-code"))
    oldest_of_major = {int(number) // 10: number for number in sorted(known, key=int)[::-1]}
    assert {f"{number}-real" for number in oldest_of_major.values()} <= set(built)
    assert any(one.endswith("-virtual") for one in built)


def test_as_a_subproject(url: str, prefix: Path, tmp_path: Path) -> None:
    shutil.copy(ROOT / "samples/graphs/graph_builder/main.cu", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(parent LANGUAGES CXX CUDA)
        include(FetchContent)
        FetchContent_Declare(Shakedown GIT_REPOSITORY {url} GIT_TAG main)
        FetchContent_MakeAvailable(Shakedown)
        add_sample(own TOPIC site CUDAX SUMMARY "The parent's")
        get_target_property(imported Shakedown::common IMPORTED)
        message(STATUS "imported: ${{imported}}, build type: '${{CMAKE_BUILD_TYPE}}'")
    """)
    build = tmp_path / "build"
    # An install within reach must not be taken for the subproject.
    said = succeed(
        CMAKE,
        "-S",
        tmp_path,
        "-B",
        build,
        f"-DCMAKE_PREFIX_PATH={prefix}",
        "-DCMAKE_BUILD_TYPE=",
        *DEPENDENCIES,
    )
    assert "imported: FALSE, build type: ''" in said
    assert [one["name"] for one in load(build / "bin/samples.json")["samples"]] == [*SAMPLES, "own"]
    succeed(CMAKE, "--install", build, "--prefix", tmp_path / "parent")
    assert not (tmp_path / "parent").exists()
    assert not (build / "CPackConfig.cmake").exists()
