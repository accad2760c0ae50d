"""Installs the build that is under test, and runs programs as a user would."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from harness import Done

CMAKE = os.environ["CMAKE"]
BUILD = Path(os.environ["BUILD"])
NO_DRIVER = {"LD_AUDIT": os.environ["HIDE_DRIVER"], "FAKE_NVML_INIT": "9"}


def attempt(*command: object, **how: Any) -> Done:
    line = list(map(str, command))
    return subprocess.run(
        line, capture_output=True, encoding="utf-8", errors="replace", check=False, **how
    )


def succeed(*command: object, **how: Any) -> str:
    done = attempt(*command, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix() -> Iterator[Path]:
    """An install that has been moved since, in a folder that any user may enter."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        folder.chmod(0o755)
        succeed(CMAKE, "--install", BUILD, "--prefix", folder / "first", umask=0o022)
        yield (folder / "first").rename(folder / "moved here")
