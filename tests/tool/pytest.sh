#!/usr/bin/env bash
# Usage: pytest.sh SUITE.PART [NEED...]
# Runs tests/SUITE/test_PART.py, or skips if this machine lacks pytest, a package or promtool.
set -euo pipefail
here=$(dirname "$0")
name=$1
shift

has() {
  if [[ $1 == promtool ]]; then
    [[ -x $PROMTOOL ]]
  else
    "$PYTHON" -c "import $1" 2>/dev/null
  fi
}

for need in pytest "$@"; do
  if ! has "$need"; then
    echo "SKIP $name: $need is not installed; see docs/building.md"
    exit 77
  fi
done
export PYTHONPATH=$here:$here/../package${PYTHONPATH:+:$PYTHONPATH}
exec "$PYTHON" -B -m pytest -q -p no:cacheprovider "$here/../${name%.*}/test_${name#*.}.py"
