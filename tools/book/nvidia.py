"""What NVIDIA's own runtime package says: its functions, their reference pages, and its errors."""

import ctypes
import functools
import importlib.metadata
import re
from dataclasses import dataclass
from pathlib import Path

# The release whose runtime requirements.txt pins. An archive's pages do not move.
DOCS = "https://docs.nvidia.com/cuda/archive/13.0.2"


@dataclass(frozen=True)
class Reference:
    family: str
    title: str
    url: str


@dataclass(frozen=True)
class Error:
    number: int
    name: str
    driver_name: str  # empty if only the runtime has it
    message: str


def _file(name: str) -> Path:
    package = importlib.metadata.distribution("nvidia-cuda-runtime")
    return Path(str(package.locate_file(f"nvidia/cu13/{name}")))


def _header(name: str) -> str:
    return _file(f"include/{name}").read_text(encoding="utf-8", errors="replace")


@functools.cache
def functions() -> dict[str, Reference]:
    """Each function of the runtime and the driver, by the group that its header documents it in."""
    headers = ["cuda_runtime_api.h", "cuda_egl_interop.h", "cuda_runtime.h"]
    headers += ["cuda_device_runtime_api.h", "cuda.h"]
    text = "".join(map(_header, headers))
    titles = dict(re.findall(r"\\defgroup (\w+) +(.*?) *(?:\*/)?$", text, re.MULTILINE))
    marks = r"\\(?:def|addto|in)group (\w+)|^[^*#\n]*(?:API|__host__)\b[^(\n]*\s(cu\w+) *\("
    found: dict[str, Reference] = {}
    group = ""
    for new_group, name in re.findall(marks, text, re.MULTILINE):
        group = new_group or group
        if name and group in titles:
            api = "runtime" if name.startswith("cuda") else "driver"
            url = f"{DOCS}/cuda-{api}-api/group__{group.replace('_', '__')}.html"
            found.setdefault(name, Reference(f"The {api} API", titles[group], url))
    return found


@functools.cache
def errors() -> dict[int, Error]:
    """Asking the runtime for a message needs no driver."""
    message_of = ctypes.CDLL(str(_file("lib/libcudart.so.13"))).cudaGetErrorString
    message_of.restype = ctypes.c_char_p
    driver = re.findall(r"\b(CUDA_ERROR_\w+) *= *(\d+)", _header("cuda.h"))
    driver_names = {int(number): name for name, number in driver}
    runtime = re.findall(r"\b(cudaError\w+) *= *(\d+)", _header("driver_types.h"))
    names = {int(number): name for name, number in runtime}
    return {
        number: Error(number, name, driver_names.get(number, ""), message_of(number).decode())
        for number, name in names.items()
    }
