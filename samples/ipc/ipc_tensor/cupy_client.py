"""Borrows the tensor of `ipc_tensor --export PATH` in CuPy, and inverts it in place."""

import socket
import struct
import sys
import zlib

import cupy

FORMAT = struct.Struct("<8sI16s64s5QBI")
TYPES = {1: "uint8", 2: "uint32", 3: "int32", 4: "float16", 5: "float32", 6: "float64"}


def use(message: bytes) -> None:
    if len(message) != FORMAT.size:
        sys.exit(f"the descriptor has {len(message)} bytes, not {FORMAT.size}")
    magic, version, uuid, handle, _, offset, rows, columns, pitch, code, crc = FORMAT.unpack(
        message
    )
    if (magic, version, crc) != (b"CUTENSOR", 1, zlib.crc32(message[:-4])):
        sys.exit("the descriptor is corrupt, or not of version 1")

    runtime = cupy.cuda.runtime
    uuids = [runtime.getDeviceProperties(n)["uuid"][:16] for n in range(runtime.getDeviceCount())]
    if uuid not in uuids:
        sys.exit("this process cannot see the tensor's GPU")
    with cupy.cuda.Device(uuids.index(uuid)) as device:
        base = runtime.ipcOpenMemHandle(handle)
        try:
            dtype = cupy.dtype(TYPES[code])
            size = (rows - 1) * pitch + columns * dtype.itemsize
            first = cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(base + offset, size, None), 0)
            tensor = cupy.ndarray((rows, columns), dtype, first, strides=(pitch, dtype.itemsize))
            print(f"{tensor.dtype} {tensor.shape} at offset {offset}, first row {tensor[0, :3]}")
            cupy.invert(tensor, out=tensor)  # the exporter checks this
            device.synchronize()
        finally:
            runtime.ipcCloseMemHandle(base)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: cupy_client.py PATH")
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as exporter:
            exporter.settimeout(60)
            exporter.connect(sys.argv[1])
            use(exporter.recv(4096))
            exporter.send(b"\1")  # the exporter may now free the memory
    except OSError as problem:
        sys.exit(f"no exporter at {sys.argv[1]}: {problem}")


if __name__ == "__main__":
    main()
