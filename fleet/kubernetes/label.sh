#!/usr/bin/env bash
# Puts each node's verdict in its labels.
#
# Usage: label.sh VERDICTS NODE...
#
# VERDICTS is from `shakedown report --verdicts`. shakedown/verdict becomes pass, fail, or untested
# if the node has no result. shakedown/code is the first cause of a failure, or none.
set -euo pipefail
# shellcheck source=fleet/kubernetes/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

(($# >= 2)) || refuse "usage: label.sh VERDICTS NODE..."
[[ -f $1 && -r $1 ]] || refuse "$1 cannot be read"
read_nodes "${@:2}"
((${#flags[@]} == 0)) || refuse "it takes no flags"

declare -A labels_of nodes_with named pod_of
for node in "${nodes[@]}"; do
  named[host $node]=yes
  pod_of[host ${host_of[$node]}]="host $node"
done
while IFS=$'\t' read -r host verdict codes || [[ -n $host ]]; do
  [[ $verdict == pass || $verdict == fail ]] || refuse "$1 is not from shakedown report --verdicts"
  code=${codes%%[,$'\r']*}
  # The code comes from a node's file, and a label takes little.
  [[ $code =~ ^[a-z0-9]([a-z0-9_]{0,61}[a-z0-9])?$ ]] || code=unknown
  host=${host,,}
  # A result with a domain is only for a node that has the same domain, or none.
  key="host $host"
  [[ -n ${named[$key]-} || -z ${named[host ${host%%.*}]-} ]] || key="host ${host%%.*}"
  key=${pod_of[$key]-$key}
  if [[ $verdict == pass ]]; then # of two results, a failure counts
    labels_of[$key]=${labels_of[$key]-shakedown/verdict=pass shakedown/code=none}
  elif [[ $code != missing_node ]]; then
    labels_of[$key]="shakedown/verdict=fail shakedown/code=$code"
  fi
done <"$1"

for node in "${nodes[@]}"; do
  key="host $node"
  nodes_with[${labels_of[$key]-shakedown/verdict=untested shakedown/code=none}]+=" $node"
done
status=0
for labels in "${!nodes_with[@]}"; do
  read -ra line <<<"${nodes_with[$labels]} $labels"
  kubectl label --overwrite nodes "${line[@]}" || status=2
done
exit "$status"
