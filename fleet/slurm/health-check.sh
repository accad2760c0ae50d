#!/bin/bash
# A HealthCheckProgram for Slurm. If this node is idle, it runs the quick samples, and drains the
# node if they fail, with the cause as the reason. It never resumes a node.
#
# Usage: health-check.sh [FLAG...]
#
# The flags are for `shakedown run`. SHAKEDOWN_SECONDS is how long the run may take. A step that
# stalls is a failure. A run that is still making progress when its time is up is not.
# It exits with 0 if the node is good or in use, 1 if it failed, and 2 if it could not be tested.
set -uo pipefail

# slurmd gives it almost no environment.
export PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
program=$(dirname "$(realpath "$0")")/../../../bin/shakedown
node=${SLURMD_NODENAME:-$(hostname -s)}
seconds=${SHAKEDOWN_SECONDS:-45} # Slurm ends a health check after 60

# A mistake in the set-up is the same on every node, and must not drain them all.
refuse() {
  echo "health-check.sh: $1" >&2
  exit 2
}

# A drained node does not count as idle, so it keeps the reason that it has.
is_idle() {
  local shown
  shown=$(timeout 3 scontrol --all show node "$node" 2>&1) ||
    refuse "scontrol cannot show $node: $shown"
  [[ $shown =~ \ State=([^ ]+) ]] || refuse "scontrol shows no state for $node"
  [[ ${BASH_REMATCH[1]} =~ ^IDLE(\+(CLOUD|DYNAMIC[A-Z_]*|PLANNED|RESERVED))*$ ]]
}

# The code and the first case of the first error, apart from those that only say that it stopped.
first_error() {
  awk '/^ERROR / && $2 != "incomplete" && $2 != "nothing_checked" {
    code = $2; getline; sub(/^ +/, ""); print code ": " $0; exit
  }' <<<"$1"
}

[[ $seconds =~ ^[1-9][0-9]{0,3}$ ]] || refuse "SHAKEDOWN_SECONDS is not a whole number of seconds"
[[ -x $program ]] || refuse "$program is missing; run this script from its place in the install"
is_idle || exit 0

# A hang must show before the time is up, however short that is.
stall=$((seconds < 40 ? seconds * 5 : 200))
output=$(timeout --kill-after=3 "$seconds" "$program" run --quick \
  --step-timeout "$((stall / 10)).$((stall % 10))" "$@" 2>&1 </dev/null)
status=$?
cause=$(first_error "$output")
case $status in
0) exit 0 ;;
2 | 126 | 127) [[ -n $cause ]] || refuse "${output##*$'\n'}" ;; # a full disk excuses no GPU
124) [[ -n $cause ]] || refuse "nothing failed in $seconds s, but not every sample has run" ;;
137) cause=${cause:-"the run could not be stopped after $seconds s"} ;;
*) cause=${cause:-"the run ended with status $status: ${output##*$'\n'}"} ;;
esac
echo "$output"

# A job that has started since may have taken the GPU's memory. The next idle check will tell.
if is_idle; then
  scontrol update "NodeName=$node" State=DRAIN "Reason=shakedown: ${cause:0:300}" ||
    refuse "$node could not be drained"
fi
exit 1
