# shellcheck shell=bash
# What health-check.sh, job-check.sh and rollout.sh share. Each of them defines refuse().

# slurmd gives its scripts almost no environment.
export PATH=${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin
program=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/../../../bin/shakedown")

# In the heading of an error that says nothing of the machine.
mistakes='[(](a mistake in the set-up|the build is wrong)'

# First the one of the same install as the slurmd that started this, perhaps through a wrapper.
find_scontrol() {
  local pid=$PPID daemon candidates=() each
  while ((pid > 1)); do
    daemon=$(readlink "/proc/$pid/exe")
    [[ $daemon != */sbin/slurm* ]] || candidates+=("${daemon%/sbin/*}/bin/scontrol")
    pid=$(awk '$1 == "PPid:" { print $2 }' "/proc/$pid/status") || break
  done
  candidates+=("$(command -v scontrol)")
  [[ -z ${SLURM_CONF-} ]] || candidates+=("$(dirname "$SLURM_CONF")/../bin/scontrol")
  for each in "${candidates[@]}" {/opt,/usr/local,/cm/shared/apps,/cm/local/apps}/slurm{,/current}/bin/scontrol; do
    [[ ! -x $each ]] || { echo "$each" && return; }
  done
  return 1
}

find_programs() {
  [[ -x $program ]] || refuse "$program is missing; run this script from its place in the install"
  # shellcheck disable=SC2034 # for the scripts
  scontrol=${SHAKEDOWN_SCONTROL:-$(find_scontrol 2>/dev/null)} ||
    refuse "scontrol was not found; set SHAKEDOWN_SCONTROL to it"
}

# first_case PATTERN [UNLESS] prints, from $output, the code and first case of the first heading
# that matches.
first_case() {
  awk -v wanted="$1" -v unless="${2:-^$}" '$0 ~ wanted && $0 !~ unless {
    code = $2; getline; sub(/^ +/, ""); print code ": " $0; exit
  }' <<<"$output"
}

# reports CODE says whether $output has that finding.
reports() {
  grep -qE "^(WARNING|ERROR) $1( |$)" <<<"$output"
}

# drain_for NODE CAUSE
drain_for() {
  "$scontrol" update "NodeName=$1" State=DRAIN "Reason=shakedown: ${2:0:300}"
}

# quick_check SECONDS FLAG... runs the quick samples. If they fail it returns 1, with $output set,
# and with $cause unless all that went wrong is a mistake in the set-up.
quick_check() {
  local seconds=$1 stall
  shift
  [[ $seconds =~ ^[1-9][0-9]{0,3}$ ]] || refuse "SHAKEDOWN_SECONDS is not a whole number of seconds"
  # A hang should show before the time is up, but a healthy driver can take seconds to start.
  stall=$((seconds < 20 ? 10 : seconds < 40 ? seconds / 2 : 20))
  output=$(timeout --kill-after=3 $((seconds + 5)) "$program" run --quick --budget "$seconds" \
    --step-timeout "$stall" "$@" 2>&1 </dev/null)
  status=$?
  if ((status == 0)); then
    first_case '^WARNING out_of_time' >&2
    return 0
  fi
  # Whatever the status: a full disk excuses no GPU.
  # shellcheck disable=SC2034 # for the scripts
  cause=$(first_case '^ERROR ' "$mistakes")
  return 1
}

# Why the run in $output and $status gave no verdict on the machine.
mistake() {
  local first refusal
  first=$(first_case '^ERROR ')
  refusal=$(grep -m1 '^shakedown: ' <<<"$output") # srun or pdsh may have the last line
  echo "${first:-the run ended with status $status: ${refusal:-${output##*$'\n'}}}"
}
