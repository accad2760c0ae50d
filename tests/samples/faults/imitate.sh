#!/usr/bin/env bash
# Requires an endurance test to pass, and then to fail over a driver that imitates its kind of bug.
# Usage: imitate.sh PROGRAM FAULT_DRIVER
set -euo pipefail
program=$1 driver=$2

case ${program##*/} in
object_leaks) row="free_does_nothing|device memory|bytes of device memory each time" ;;
thread_churn) row="no_lock|an event that is waited for|crashed with signal 11" ;;
error_recovery) row="work_lost_after_refusal|allocating an exabyte, outside|ran once" ;;
large_offsets) row="32_bit_count|a fill of over 4 GiB|the first wrong word" ;;
random_streams) row="update_does_nothing|updated graphs|in an updated graph" ;;
driver_behaviour) row="update_does_nothing|argument, by updating the graph|did as before" ;;
*) echo "FAILED: no bug is imitated for $program" && exit 1 ;;
esac
IFS='|' read -r bug cases says <<<"$row"

"$program" --case "$cases" # this passes on the sample's own skip or failure
if said=$(LD_PRELOAD=$driver FAULT_BUG=$bug "$program" --case "$cases" 2>&1) ||
  [[ $said != *"$says"* ]]; then
  printf '%s\nFAILED: it did not name %s\n' "$said" "$bug"
  exit 1
fi
printf '%s\nIt found %s.\n' "$said" "$bug"
