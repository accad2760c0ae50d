from collections.abc import Iterator
from pathlib import Path

import pytest
from cluster import Cluster
from harness import Machine
from installing import prefix

__all__ = ["prefix"]


@pytest.fixture
def gres() -> dict[str, str] | None:
    return None


@pytest.fixture
def slurm(
    tmp_path_factory: pytest.TempPathFactory, gres: dict[str, str] | None
) -> Iterator[Cluster]:
    """A new one for each test: a node that is resumed takes a minute or more to count as idle."""
    cluster = Cluster(tmp_path_factory.mktemp("slurm"), gres)
    yield cluster
    cluster.stop()


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path)
