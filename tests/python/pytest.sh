#!/usr/bin/env bash
# Usage: pytest.sh SUITE.PART
# Runs tests/SUITE/test_PART.py.
set -euo pipefail
tests=$(dirname "$0")/..

export PYTHONPATH=$tests/tool:$tests/package${PYTHONPATH:+:$PYTHONPATH}
exec "$PYTHON" -B -m pytest -q -p no:cacheprovider "$tests/${1%.*}/test_${1#*.}.py"
