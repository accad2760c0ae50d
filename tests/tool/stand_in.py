"""A sample that needs no GPU. The first word of its program's name says how it behaves."""

import json
import os
import signal
import sys
import time
from typing import Any

name = os.path.basename(sys.argv[0])
manner = name.split("_")[0]


def flag(spelling: str, default: int) -> int:
    return int(sys.argv[sys.argv.index(spelling) + 1]) if spelling in sys.argv else default


def hang() -> None:
    with open(f"{sys.argv[0]}.pids", "a") as pids:
        print(os.getpid(), file=pids)
    time.sleep(100)


device, seed = flag("--device", 0), flag("--seed", 1)
model = os.environb.get(b"FAKE_NAME", b"Fake GPU").decode(errors="replace")
uuid = "GPU-" + "-".join(f"{device:02x}" * size for size in (4, 2, 2, 2, 6))
result: dict[str, Any] = {
    "schema": 1,
    "sample": name,
    "status": "pass",
    "reason": "",
    "checks": 1,
    "seed": seed,
    "device": {"ordinal": device, "name": model, "uuid": uuid},
    "metrics": {
        "rate": {"value": float(os.environ.get("RATE", "50")), "unit": "GB/s", "better": "higher"}
    },
    "arguments": sys.argv[1:],
}


def end(status: str, exit_code: int, code: str) -> None:
    reason = os.environ.get("REASON", f"the reason of {name}")
    result.update(status=status, code=code, reason=reason, metrics={})
    result.update(step="2. Compare", cause="Its cause.", next="Its next action.")
    print(json.dumps(result))
    sys.exit(exit_code)


print(
    "1. Upload\n2. Compare\n   " + os.environ.get("REASON", "a note"), file=sys.stderr, flush=True
)
if manner == "mismatch" or (manner == "flaky" and seed == 2):
    end("mismatch", 1, "wrong_data")
elif manner == "error":
    end("error", 3, "cuda_error")
elif manner == "skip":
    end("skip", 77, "unsupported")
elif manner == "crash":
    os.kill(os.getpid(), signal.SIGKILL)
elif manner == "hang":
    hang()
elif manner == "slow":
    for number in range(3, 3 + int(os.environ.get("STEPS", "1"))):
        print(f"{number}. Work", file=sys.stderr, flush=True)
        time.sleep(float(os.environ["STEP_SECONDS"]))
elif manner == "stubborn":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    os.fork()
    hang()
elif manner == "orphan":
    if os.fork() == 0:
        hang()
    while not os.path.exists(f"{sys.argv[0]}.pids") or not os.path.getsize(f"{sys.argv[0]}.pids"):
        time.sleep(0.01)
elif manner == "endless":
    while True:
        os.write(1, b"x" * 65536)
        os.write(2, b"x" * 65536)
elif manner in ("flood", "chatty"):
    os.write(1 if manner == "flood" else 2, b" \n" * 10_000_000)
elif manner == "silent":
    sys.exit(0)
elif manner == "garbage":
    os.write(1, b"\x1b[2J\xff")
elif manner == "unchecked":
    result["checks"] = 0
elif manner == "impostor":
    result["sample"] = "another"
elif manner == "astray":
    result["device"]["ordinal"] += 1
print(json.dumps(result))
sys.exit(3 if manner == "dirty" else 0)
