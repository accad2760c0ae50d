"""%r in the name of a file."""

from pathlib import Path

import pytest
from harness import Machine, load

# Each wins over those after it.
VARIABLES = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"]


@pytest.mark.parametrize("first", range(len(VARIABLES)))
def test_it_is_the_launchers_rank(machine: Machine, tmp_path: Path, first: int) -> None:
    ranks = {name: str(10 + n) for n, name in enumerate(VARIABLES) if n >= first}
    assert machine.call("run", "--out", tmp_path / "%r-%%r.json", **ranks).returncode == 0
    assert load(tmp_path / f"{10 + first}-%r.json")["status"] == "pass"
    assert machine.call("run", "--baseline", tmp_path / "%r-%%r.json", **ranks).returncode == 0


@pytest.mark.parametrize("env", [{}, {"PMI_RANK": ""}, {"PMI_RANK": "../1"}, {"PMI_RANK": "-1"}])
def test_no_rank_is_refused_before_the_run(
    machine: Machine, tmp_path: Path, env: dict[str, str]
) -> None:
    done = machine.call("run", "--out", tmp_path / "%r.json", **env)
    assert (done.returncode, done.stdout) == (2, "")
    assert "%r" in done.stderr and "PMI_RANK" in done.stderr
    assert not list(tmp_path.glob("*.json"))
