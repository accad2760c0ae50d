"""Runs the samples and the command on a real GPU."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import SHAKEDOWN, Json, load

BIN = Path(SHAKEDOWN).parent


@pytest.fixture(scope="module", autouse=True)
def gpu() -> None:
    if subprocess.run(BIN / "vector_add", capture_output=True, check=False).returncode == 77:
        pytest.exit("there is no GPU", 77)


@pytest.fixture
def run(tmp_path: Path):
    def go(*flags: object, under: tuple[str, ...] = (), prepare=None, **env: str) -> Json:
        out = tmp_path / "out.json"
        line = [*under, SHAKEDOWN, "run", "--device", "0", "--out", out, *map(str, flags)]
        subprocess.run(line, env=os.environ | env, preexec_fn=prepare, check=False)
        return load(out)

    return go


def first_on_path(folder: Path) -> dict[str, str]:
    return {"LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"}


def sample(name: str, **env: str) -> tuple[Json, str]:
    line = [BIN / name, "--json"]
    done = subprocess.run(line, env=os.environ | env, capture_output=True, text=True, check=False)
    return json.loads(done.stdout), done.stderr
