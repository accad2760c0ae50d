#!/usr/bin/env bash
# Usage: turing.sh CMAKE SOURCE BUILD [CMAKE_OPTION...]
# Builds the samples as compute_75 PTX alone, and runs them on this GPU. That tests Turing's paths
# through the source, CCCL's included, and nothing of Turing's hardware.
set -euo pipefail
cmake=$1 build=$3

"$cmake" -S "$2" -B "$build" -DCMAKE_CUDA_ARCHITECTURES=75-virtual -DSHAKEDOWN_BUILD_TESTS=OFF "${@:4}"
"$cmake" --build "$build" --target shakedown_all

seen=$("$build/bin/device_query") || true
if [[ $seen == *"error 222"* ]]; then
  echo "SKIP architectures.turing: this driver is too old for the toolkit's PTX"
  exit 77
elif [[ $seen != *"the code's architecture is 75"* ]]; then
  echo "$seen"
  exit 1
fi
exec "$build/bin/shakedown" run --require compute
