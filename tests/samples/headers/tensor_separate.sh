#!/usr/bin/env bash
# Usage: tensor_separate.sh IPC_TENSOR
# Runs --export and --import as two commands, on a real GPU.
set -euo pipefail
sample=$1
"$sample" # this passes on the sample's own skip or failure

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
socket=$folder/tensor

eventually() {
  for _ in {1..300}; do
    test "$@" && return
    sleep 0.1
  done
  echo "FAILED: never true: $*"
  return 1
}

start_exporter() {
  "$sample" --export "$socket" --timeout 60 "$@" &
  exporter=$!
  eventually -S "$socket"
  sleep 0.2 # the file appears just before the exporter is ready
}

expect_exit() {
  local wanted=$1 got=0
  shift
  "$@" || got=$?
  ((got == wanted)) || { echo "FAILED: exit code $got, not $wanted, from $*" && return 1; }
}

echo "Both sides pass"
start_exporter --seed 7 --size 1MiB
expect_exit 0 "$sample" --import "$socket" --seed 7
expect_exit 0 wait "$exporter"
eventually ! -e "$socket"

echo "Other data fails both"
start_exporter --seed 7
expect_exit 1 "$sample" --import "$socket" --seed 8
expect_exit 3 wait "$exporter"

echo "An exporter that is killed leaves no socket, and cannot be imported from"
start_exporter
kill -KILL "$exporter"
eventually ! -e "$socket"
expect_exit 3 "$sample" --import "$socket"
