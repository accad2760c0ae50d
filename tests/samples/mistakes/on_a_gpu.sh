#!/usr/bin/env bash
# Usage: on_a_gpu.sh SAMPLE COMMAND...
# Runs the command if the sample passes. Otherwise it passes on the sample's skip or failure, so that
# a broken machine cannot pass for a mistake that was caught.
output=$("$1" 2>&1) || {
  status=$?
  echo "$output"
  exit "$status"
}
exec "${@:2}"
