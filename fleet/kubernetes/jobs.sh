#!/usr/bin/env bash
# Prints job.yaml once for each node.
#
# Usage: jobs.sh [--into NAME] [--baseline NAME] IMAGE GPUS NODE... [-- FLAG...] | kubectl create -f -
#
# Each NAME is a folder in the claim: for the results, and of earlier ones to compare with. The flags
# are for `shakedown run`.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=fleet/kubernetes/common.sh
source "$here/common.sh"

into='' baseline=''
while [[ ${1-} == --into || ${1-} == --baseline ]]; do
  check_folder "${2-}"
  printf -v "${1#--}" %s "$2/"
  shift 2
done
(($# >= 3)) || refuse "usage: jobs.sh [--into NAME] [--baseline NAME] IMAGE GPUS NODE... [-- FLAG...]"
image=$1
gpus=$2
check_image "$image"
[[ $gpus =~ ^[1-9][0-9]*$ ]] || refuse "${gpus@Q} is not a number of GPUs"
[[ -z $baseline || $baseline != "$into" ]] || refuse "the results would replace their baseline"
read_nodes "${@:3}"

more=
for flag in ${baseline:+--baseline "/results/$baseline%h.json"} "${flags[@]}"; do
  [[ $flag =~ ^[[:print:]]+$ ]] || refuse "${flag@Q} is empty, or is not plain ASCII"
  flag=${flag//\$/\$\$} # or Kubernetes would expand $(NAME)
  more+=", '${flag//\'/\'\'}'"
done

template=$(<"$here/job.yaml")
template=${template//\"\/results\//\"/results/$into}
for node in "${nodes[@]}"; do
  job=${template//@NODE@/$node}
  job=${job//@HOST@/${host_of[$node]}}
  job=${job//@GPUS@/$gpus}
  job=${job//@IMAGE@/$image}
  printf -- '---\n%s%%h.json"%s%s\n' "${job%%'%h.json"'*}" "$more" "${job#*'%h.json"'}"
done
