"""What the tool writes, against the published schema."""

from pathlib import Path

import pytest
from harness import HERE, ROOT, Machine, load
from jsonschema import Draft202012Validator

SCHEMA = load(ROOT / "tools/shakedown/result.schema.json")
VALIDATOR = Draft202012Validator(SCHEMA)


@pytest.mark.parametrize("env", [{"FAKE_DEVICES": "2", "FAKE_MIG": "1"}, {"FAKE_INIT": "803"}])
def test_results_are_valid_and_every_key_is_described(
    machine: Machine, env: dict[str, str]
) -> None:
    Draft202012Validator.check_schema(SCHEMA)
    machine.install("pass", "pass_peer", "skip", "mismatch", "crash")
    record = machine.run("--require", "skip", **env)[1]
    VALIDATOR.validate(record)
    assert set(record) == set(SCHEMA["properties"])
    for one in record["results"]:
        assert set(one) - {"arguments", "variables", "began", "ended"} <= set(
            SCHEMA["$defs"]["result"]["properties"]
        )


def test_the_schema_refuses_a_failure_without_a_code(machine: Machine) -> None:
    record = machine.run()[1]
    record["results"][0]["status"] = "error"
    assert not VALIDATOR.is_valid(record)


@pytest.mark.parametrize("file", sorted(HERE.glob("fixtures/*.json")))
def test_results_of_real_gpus_stay_valid(file: Path) -> None:
    VALIDATOR.validate(load(file))
