#!/usr/bin/env bash
# Usage: instructions.sh PROGRAM REGEX...
# Each must start an instruction of the PTX in the program.
set -u
failed=0
for instruction in "${@:2}"; do
  if ! LC_ALL=C grep -aEq "^[[:space:]{]*$instruction" "$1"; then
    echo "FAILED: ${1##*/} has no instruction $instruction"
    failed=1
  fi
done
exit "$failed"
