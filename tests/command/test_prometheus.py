"""The textfile output, as promtool reads it."""

import os
import subprocess
import time
from pathlib import Path

from harness import HOSTILE, Machine


def export(machine: Machine, file: Path, **env: str) -> dict[str, float]:
    machine.run("--prometheus", file, "--repeat", 3, **env)
    subprocess.run(
        [os.environ["PROMTOOL"], "check", "metrics"], input=file.read_bytes(), check=True
    )
    lines = [line for line in file.read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    series = {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}
    assert len(series) == len(lines)
    host = f'host="{os.uname().nodename}"'
    return {name.replace(host, "")[len("shakedown_") :]: value for name, value in series.items()}


def test_a_run(machine: Machine, tmp_path: Path) -> None:
    machine.install("flaky", "pass_peer", "skip")
    series = export(machine, tmp_path / "a.prom", FAKE_DEVICES="2", FAKE_NAME=HOSTILE + "\udcff")
    assert series["success{}"] == 0
    assert abs(series["last_run_timestamp_seconds{}"] - time.time()) < 60
    assert series['sample_rounds{,sample="flaky",gpu="1",status="pass"}'] == 2
    assert series['sample_rounds{,sample="flaky",gpu="1",status="fail"}'] == 1
    assert series['measurement{,sample="pass_peer",gpu="all",metric="rate",unit="GB/s"}'] == 50


def test_a_broken_driver_replaces_an_earlier_pass(machine: Machine, tmp_path: Path) -> None:
    assert export(machine, tmp_path / "a.prom")["success{}"] == 1
    series = export(machine, tmp_path / "a.prom", FAKE_INIT="802")
    assert series["success{}"] == 0
    assert series['problems{,code="system_not_ready",severity="error"}'] == 1
