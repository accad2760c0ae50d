#!/usr/bin/env bash
# Usage: build_and_run.sh SHAKEDOWN BUILD_COMMAND...
# Runs whatever the build has made, and fails if either did.
"${@:2}" && exec "$1" run
[[ ! -x $1 ]] || "$1" run
echo "The build failed, so a program above may be missing or from an earlier build." >&2
exit 1
