#!/usr/bin/env bash
# Usage: unshare --map-root-user --mount bash emulate.sh COMMAND...
# Runs COMMAND so that the kernel hands every Arm program to qemu, as the tests start programs that
# start others. From Linux 6.7 on, that rule belongs to the namespace, and ends with it.
set -euo pipefail
rules=/proc/sys/fs/binfmt_misc

if ! mount -t binfmt_misc none "$rules"; then
  echo "A namespace cannot have its own binfmt_misc here. It needs Linux 6.7 or newer." >&2
  exit 1
fi
# The first 20 bytes of an ELF header: 64 bits, little-endian, any ABI and type, and machine 183.
any='\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00'
magic='\x7fELF\x02\x01'$any'\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff'$any'\xff\xff'
# A qemu that is linked dynamically would itself try the Arm libraries in LD_AUDIT and LD_PRELOAD,
# and complain on the standard error that the tests read.
echo ":aarch64:M::$magic:$mask:$(command -v qemu-aarch64-static):P" >"$rules/register"
exec "$@"
