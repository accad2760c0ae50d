# shellcheck shell=bash
# What the scripts here share. Each checks all its arguments first, so that kubectl gets everything
# or nothing, and no argument is read as YAML.
export LC_ALL=C

refuse() {
  echo "${0##*/}: $1" >&2
  exit 2
}

check_image() {
  [[ $1 =~ ^[A-Za-z0-9][A-Za-z0-9_./:@-]*$ ]] || refuse "${1@Q} is not an image's name"
}

# Of a folder in the claim.
check_folder() {
  [[ $1 =~ ^[A-Za-z0-9][A-Za-z0-9_.-]*$ ]] || refuse "${1@Q} is not a plain name for a folder"
}

# read_nodes NODE... [-- FLAG...] fills the arrays nodes and flags, and host_of for each node. That
# is a pod's host name, which has no dot: the node's short name, or its address with dashes.
declare -A host_of
# shellcheck disable=SC2034 # for the scripts
read_nodes() {
  local label='[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?' node host
  local -A node_of
  nodes=()
  while (($# > 0)) && [[ $1 != -- ]]; do
    node=${1#node/} # as kubectl get nodes -o name spells them
    [[ $node =~ ^$label(\.$label)*$ ]] || refuse "${node@Q} is not a node's name"
    host=${node%%.*}
    [[ ! $node =~ ^[0-9]+(\.[0-9]+){3}$ ]] || host=${node//./-}
    [[ -z ${node_of[$host]-} ]] || refuse "${node_of[$host]} and $node would both write $host.json"
    node_of[$host]=$node
    host_of[$node]=$host
    nodes+=("$node")
    shift
  done
  ((${#nodes[@]} > 0)) || refuse "no node is named"
  flags=("${@:2}")
}
