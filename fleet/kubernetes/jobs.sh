#!/usr/bin/env bash
# Prints job.yaml once for each node.
#
# Usage: jobs.sh IMAGE GPUS NODE... | kubectl create -f -
set -euo pipefail
export LC_ALL=C

refuse() {
  echo "jobs.sh: $1" >&2
  exit 2
}

(($# >= 3)) || refuse "usage: jobs.sh IMAGE GPUS NODE..."
image=$1
gpus=$2
shift 2

# All are checked first, so that kubectl gets every Job or none, and nothing is read as YAML.
[[ $image =~ ^[A-Za-z0-9][A-Za-z0-9_./:@-]*$ ]] || refuse "${image@Q} is not an image's name"
[[ $gpus =~ ^[1-9][0-9]*$ ]] || refuse "${gpus@Q} is not a number of GPUs"
label='[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?'
declare -A node_of
nodes=("${@#node/}") # as kubectl get nodes -o name spells them
for node in "${nodes[@]}"; do
  [[ $node =~ ^$label(\.$label)*$ ]] || refuse "${node@Q} is not a node's name"
  host=${node%%.*}
  [[ -z ${node_of[$host]-} ]] || refuse "${node_of[$host]} and $node would both write $host.json"
  node_of[$host]=$node
done

template=$(<"$(dirname "$(realpath "$0")")/job.yaml")
for node in "${nodes[@]}"; do
  job=${template//@NODE@/$node}
  job=${job//@HOST@/${node%%.*}}
  job=${job//@GPUS@/$gpus}
  printf -- '---\n%s\n' "${job//@IMAGE@/$image}"
done
