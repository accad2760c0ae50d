#!/usr/bin/env bash
# Usage: pytest.sh FILE
set -euo pipefail
tests=$(dirname "$0")/../..

export PYTHONPATH=$tests/command:$tests/packaging${PYTHONPATH:+:$PYTHONPATH}
exec "$PYTHON" -B -m pytest -q -p no:cacheprovider "$1"
