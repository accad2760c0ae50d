#!/usr/bin/env bash
# On simulated peers: the advice follows the kind of link, and a GPU without code is left out.
# Usage: peer_kinds.sh FOLDER_OF_SIMULATED_PROGRAMS FAULT_DRIVER
set -euo pipefail
bin=$1
export LD_PRELOAD=$2 FAULT_PEERS=both

expect() { # TEXT COMMAND...
  said=$("${@:2}" --size 4099 2>&1) || true
  [[ $said == *"$1"* ]] || { printf '%s\nFAILED: it did not say "%s"\n' "$said" "$1" && exit 1; }
}

"$bin/peer_copy" --size 4099 # this passes on its skip or failure
for sample in peer_copy peer_kernel_access; do
  expect "1 of 2 pairs failed (0>1)" env FAULT=drop:launch:1 "$bin/$sample"
  expect IOMMU env FAULT=drop:launch:1 "$bin/$sample"
  expect NVSwitch env FAULT=drop:launch:1 FAULT_PRETEND=nvlink "$bin/$sample"
done
expect "the driver's pools" env FAULT=drop:launch:3 "$bin/peer_copy"
for gpu in 0 1; do
  expect "GPU $gpu is left out" env "FAULT_PRETEND=no_code_on_$gpu" "$bin/split_stencil"
  expect "PASS split_stencil" echo "$said"
done
