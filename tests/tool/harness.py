"""Runs shakedown as a user would, on a machine made of a fake driver and stand-in samples."""

from __future__ import annotations

import ctypes
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHAKEDOWN = os.environ["SHAKEDOWN"]
Json = dict[str, Any]
Done = subprocess.CompletedProcess[str]

# Markup, quotes, a terminal escape in both spellings, a line break and a reversal of direction.
HOSTILE = "<script>\"a\\'&]]>{{ 1 }}\x1b[31m\x9b\nPASS \u202e\uffff\u00e9"


def is_plain(text: str) -> bool:
    return not set(text) & set("\x1b\x9b\r\u202e\uffff")


def shakedown(
    *arguments: object,
    env: dict[str, str] | None = None,
    prepare: Callable[[], None] | None = None,
) -> Done:
    return subprocess.run(
        [SHAKEDOWN, *map(str, arguments)],
        env=env,
        preexec_fn=prepare,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        check=False,
    )


def obey_permissions() -> None:
    """Gives up root's right to ignore file modes. Anybody else has none to give up."""
    drop_capability, override, read_search = 24, 1, 2
    for capability in (override, read_search):
        ctypes.CDLL(None).prctl(drop_capability, capability, 0, 0, 0)


def verdict(done: Done) -> str:
    return done.stdout.splitlines()[-1]


def codes(record: Json) -> list[str]:
    return [finding["code"] for finding in record["findings"]]


def load(path: Path) -> Json:
    record: Json = json.loads(path.read_text())
    return record


def save(path: Path, record: Json) -> Path:
    path.write_text(json.dumps(record))
    return path


class Machine:
    def __init__(self, folder: Path) -> None:
        self.samples = folder / "the sample's $folder"
        self.root = folder / "root"
        self.out = folder / "out.json"
        self.samples.mkdir()
        self.root.mkdir()
        self.env = {"LD_LIBRARY_PATH": os.environ["FAKE_DRIVER"], "TERM": "xterm"}
        self.env["FAKE_CHATTER"] = "1"
        self.install("pass")

    def install(
        self, *names: str, architectures: tuple[str, ...] = ("90",), toolkit: str = "13.0"
    ) -> None:
        """A name may be MANNER_TOPIC. Any ending in "quick" are quick; peers use every GPU."""
        entries = []
        for name in names:
            program = self.samples / name
            program.write_text(f"#!{sys.executable} -S\n{(HERE / 'stand_in.py').read_text()}")
            program.chmod(0o755)
            topic = name.split("_")[1] if "_" in name else "basics"
            quick = name.endswith("quick")
            entry = {"name": name, "topic": topic, "summary": "", "quick": quick}
            entries.append(entry | {"every_gpu": topic == "peer"})
        save(
            self.samples / "samples.json",
            {"schema": 1, "toolkit": toolkit, "architectures": architectures, "samples": entries},
        )

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def line(self, command: str, *flags: object) -> list[str]:
        return list(map(str, [command, "--samples", self.samples, "--root", self.root, *flags]))

    def call(self, command: str, *flags: object, **env: str) -> Done:
        return shakedown(*self.line(command, *flags), env=self.env | env, prepare=obey_permissions)

    def doctor(self, *flags: object, **env: str) -> Json:
        done = self.call("doctor", "--json", *flags, **env)
        record: Json = json.loads(done.stdout)
        assert done.returncode == {"pass": 0, "fail": 1}[record["status"]]
        assert all(finding["cause"] and finding["next"] for finding in record["findings"])
        return record

    def run(self, *flags: object, **env: str) -> tuple[Done, Json]:
        done = self.call("run", "--out", self.out, *flags, **env)
        record = load(self.out)
        assert done.returncode == {"pass": 0, "fail": 1}[record["status"]], done.stderr
        assert verdict(done).startswith(record["status"].upper())
        return done, record


def made_up_run(host: str = "node", gpus: int = 2, model: str = "Fake GPU") -> Json:
    """A healthy result, in which each GPU and each link has a speed of its own."""
    devices = [{"ordinal": n, "name": model, "uuid": f"GPU-{host}-{n}"} for n in range(gpus)]

    def passed(sample: str, gpu: int | None, unit: str, values: dict[str, float]) -> Json:
        better = "higher" if unit == "GB/s" else "lower"
        metrics = {k: {"value": v, "unit": unit, "better": better} for k, v in values.items()}
        device = dict(devices[gpu or 0])
        return {
            "sample": sample,
            "status": "pass",
            "gpu": gpu,
            "device": device,
            "metrics": metrics,
        }

    links = {
        f"pool_{a}_to_{b}{suffix}": 100.0 + 100 * a + b
        for a in range(gpus)
        for b in range(gpus)
        for suffix in ("", "_two_way")
        if a != b
    }
    return {
        "schema": 1,
        "host": host,
        "complete": True,
        "environment": {"driver.version": "580.65.06"},
        "gpus": devices,
        "results": [
            *(passed("copy", n, "GB/s", {"upload": 50.0 + n}) for n in range(gpus)),
            *(passed("launch", n, "us", {"latency": 4.0}) for n in range(gpus)),
            passed("peer_copy", None, "GB/s", links),
        ],
    }
