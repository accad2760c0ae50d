"""Passes tensors of PyTorch and CuPy to module.cu, and takes its results back, with no copy.

Usage: share.py LIBRARY
It exits with 77 if neither of the two is installed with a GPU.
"""

import ctypes
import importlib.util
import sys
from ctypes import c_bool, c_char_p, c_size_t, c_void_p, py_object
from typing import Any

LIBRARY = ctypes.PyDLL(sys.argv[1])  # it keeps the GIL, which a framework's deleter may need
NAME, USED = b"dltensor_versioned", b"used_dltensor_versioned"


def function(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((name, library))


open_capsule = function(ctypes.pythonapi, "PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
rename_capsule = function(ctypes.pythonapi, "PyCapsule_SetName", ctypes.c_int, py_object, c_char_p)
make_capsule = function(ctypes.pythonapi, "PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
our_stream = function(LIBRARY, "share_stream", c_void_p)
doubled = function(LIBRARY, "share_doubled", c_void_p, c_void_p)
hand_over = function(LIBRARY, "share_hand_over", c_bool, c_void_p)
release = function(LIBRARY, "share_release", None, c_void_p)
address = function(LIBRARY, "share_address", c_void_p, c_void_p)
tensors_alive = function(LIBRARY, "share_tensors_alive", c_size_t)


class Doubled:
    """Twice any matrix that has __dlpack__. One from_dlpack() can take it."""

    def __init__(self, matrix: Any) -> None:
        self.theirs = self.ours = None
        capsule = matrix.__dlpack__(stream=our_stream(), max_version=(1, 0))
        self.theirs = open_capsule(capsule, NAME)
        rename_capsule(capsule, USED)  # which says that we will call its deleter
        self.ours = doubled(self.theirs)
        if not self.ours:
            raise ValueError("the matrix was refused")
        self.addresses = address(self.theirs), address(self.ours)

    def __dlpack_device__(self) -> tuple[int, int]:
        return 2, 0  # CUDA, and GPU 0

    def __dlpack__(self, *, stream: int | None = None, **_: object) -> object:
        # None and 1 both mean the legacy default stream, and -1 that the consumer will see to it.
        if not self.ours or (stream != -1 and not hand_over(stream or 1)):
            raise BufferError("the result cannot be handed over")
        given, self.ours = self.ours, None
        return make_capsule(given, NAME, None)

    def __del__(self) -> None:
        for tensor in filter(None, (self.theirs, self.ours)):
            release(tensor)


def expect(holds: object, claim: str) -> None:
    if not holds:
        sys.exit(f"FAIL: expected that {claim}")
    print(f"ok: {claim}")


def prove(name: str, module: Any, pointer: Any, views: dict[str, Any]) -> None:
    for kind, matrix in views.items():
        for _ in range(200):  # still queued when we are given it
            matrix += 1
        twice = Doubled(matrix)
        result = module.from_dlpack(twice)
        right = (result == 2 * matrix).all()
        shared = twice.addresses == (pointer(matrix), pointer(result))
        expect(right and shared, f"{name}'s {kind} matrix is doubled, and neither is copied")
        del twice
        held = tensors_alive()
        del result
        expect((held, tensors_alive()) == (1, 0), f"{name} keeps the result, and then frees it")


def main() -> None:
    tried = False
    if importlib.util.find_spec("torch") and (torch := __import__("torch")).cuda.is_available():
        with torch.cuda.stream(torch.cuda.Stream()):
            x = torch.rand(4001, 3001, device="cuda")
            prove("PyTorch", torch, torch.Tensor.data_ptr, {"whole": x, "sliced": x.T[1:, ::3]})
        tried = True
    if importlib.util.find_spec("cupy") and (cupy := __import__("cupy")).cuda.is_available():
        x = cupy.arange(4001 * 3001, dtype="float32").reshape(4001, 3001)
        prove("CuPy", cupy, lambda array: array.data.ptr, {"whole": x, "sliced": x.T[1:, ::3]})
        tried = True
    if not tried:
        print("SKIP: needs PyTorch or CuPy, and a GPU")
        sys.exit(77)


if __name__ == "__main__":
    main()
