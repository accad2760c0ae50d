#!/usr/bin/env bash
# Usage: system_calls.sh FOLDER
# For an instruction that a GPU lacks, ptxas may silently call into the driver, which is slow and can
# take gigabytes. Only launches from the device have a right to that. The programs in FOLDER must have
# been built as machine code, with --no-compress.
set -euo pipefail
cd "$1"
callers=$(grep -l __cuda_syscall -- * | xargs)
if [[ $callers != dynamic_parallelism ]]; then
  echo "FAILED: only dynamic_parallelism should have a system call, and these do: $callers"
  exit 1
fi
