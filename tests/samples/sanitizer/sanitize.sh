#!/usr/bin/env bash
# Usage: sanitize.sh COMPUTE_SANITIZER SAMPLE OPTIONS...
# Runs the sample under the sanitizer once for each OPTIONS, a space-separated list.
set -euo pipefail
sanitizer=$1
sample=$2
shift 2
briefly=(--size 4099)
if [[ $("$sample" --help) == *--seconds* ]]; then
  briefly+=(--seconds 0)
fi

# This passes on the sample's own skip or failure.
"$sample" "${briefly[@]}"
if [[ ! -x $sanitizer ]]; then
  echo "SKIP ${sample##*/}: compute-sanitizer is not installed"
  exit 77
fi
if (($# == 0)); then
  echo "SKIP ${sample##*/}: it cannot run under compute-sanitizer"
  exit 77
fi

failed=0
for run in "$@"; do
  read -ra options <<<"$run"
  echo "compute-sanitizer $run"
  "$sanitizer" "${options[@]}" --error-exitcode=99 --print-limit=3 "$sample" "${briefly[@]}" || failed=1
done
exit "$failed"
