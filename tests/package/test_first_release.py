"""Two samples of release 0.1.0, unchanged, against this install. Never edit first_release/.

One throws a failure with a code of its own spelling. The other counts on its topic for every GPU.
"""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import load
from installing import CMAKE, attempt, succeed

NAMES = ["memory_sweep", "peer_copy"]


@pytest.fixture(scope="module")
def built(prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("first").resolve()

    def build(name: str) -> None:
        source = shutil.copytree(Path(__file__).with_name("first_release") / name, folder / name)
        options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
        assert "Using CCCL" not in succeed(CMAKE, "-S", source, "-B", source / "build", *options)
        succeed(CMAKE, "--build", source / "build")

    with ThreadPoolExecutor() as pool:
        list(pool.map(build, NAMES))
    return folder


@pytest.mark.parametrize("name", NAMES)
def test_it_passes_or_says_what_is_missing(built: Path, name: str) -> None:
    done = attempt(built / name / "build/bin" / name, "--json", "--size", "1MiB")
    said = json.loads(done.stdout)
    assert (said["sample"], said["status"], done.returncode) in [
        (name, "pass", 0),
        (name, "skip", 77),
    ]


@pytest.mark.parametrize(("name", "gpus"), [("memory_sweep", [0, 1]), ("peer_copy", [None])])
def test_the_command_runs_it_as_it_did(built: Path, prefix: Path, name: str, gpus: list) -> None:
    env = {"LD_LIBRARY_PATH": os.environ["FAKE_DRIVER"], "FAKE_DEVICES": "2"}
    flags = ["--samples", built / name / "build/bin", "--root", built, "--out", built / "out.json"]
    attempt(prefix / "bin/shakedown", "run", *flags, env=env)
    assert [one["gpu"] for one in load(built / "out.json")["results"]] == gpus
