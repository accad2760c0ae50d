#!/usr/bin/env bash
# Usage: get_toolkit.sh FOLDER [RELEASE]
# Puts a CUDA Toolkit from NVIDIA's wheels into a new FOLDER. It needs pip, and no root. RELEASE is
# such as 13.2; the default is the newest 13.x.
set -euo pipefail
if (($# < 1 || $# > 2)) || [[ ! ${2:-13} =~ ^13(\.[0-9]+)?$ || -e $1 ]]; then
  echo "Usage: get_toolkit.sh FOLDER [RELEASE], with a new FOLDER and a RELEASE such as 13.2" >&2
  exit 2
fi
folder=$(realpath -m -- "$1")
mkdir -p "${folder%/*}/"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT

# This package holds nothing, and names the versions of the parts that belong together.
python3 -m pip install --quiet --disable-pip-version-check --target "$work" \
  "cuda-toolkit[nvcc,cudart,cccl,crt,nvvm,nvml,nvtx,nvrtc,nvjitlink,tileiras]==${2:-13}.*"

# What an installed toolkit has, and a wheel cannot: links, and CMake packages where CMake looks.
cd "$work/nvidia/cu13"
ln -s lib lib64
ln -s libcudart.so.13 lib/libcudart.so
[[ ! -d cccl/lib/cmake ]] || cp -r cccl/lib/cmake lib/
mv "$PWD" "$folder"
echo "To use it: export CUDACXX=$folder/bin/nvcc"
