#!/usr/bin/env bash
# Usage: pytest.sh PART [NEED...]
# Runs test_PART.py, or skips if this machine lacks pytest, a Python package or promtool.
set -euo pipefail
part=$1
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
    echo "SKIP tool.$part: $need is not installed; see docs/building.md"
    exit 77
  fi
done
exec "$PYTHON" -B -m pytest -q -p no:cacheprovider "$(dirname "$0")/test_$part.py"
