"""Where NVIDIA documents each name that its C headers do not cover."""

import functools
import re

from . import nvidia
from .nvidia import DOCS, Reference

CCCL = "CCCL"
KERNELS = "In a kernel"
COMPILERS = "NVRTC and nvJitLink"

# The type of an object is not known here, so member functions go by their names alone.
_MEMBERS = {
    "device": "attribute|has_peer_access_to|peers",
    "stream": "wait|sync|priority|is_done|record_event|record_timed_event",
    "event": "record",
    "buffer": "destroy|get_unsynchronized",
    "pool": "as_ref|trim_to|set_attribute|(en|dis)able_access_from|is_accessible_from"
    "|(de)?allocate(_sync)?",
    "hierarchy": "rank(_as)?|index(_as)?",
    "sync": "fetch_add|load|store|arrive_and_wait|producer_(acquire|commit)"
    "|consumer_(wait|release)",
    "graph": "instantiate|node_count|get_dependencies",
    "stf": "logical_data|parallel_for|finalize_as_graph",
    "groups": "map_shared_rank|block_rank|thread_rank|num_(blocks|threads)",
}


def _or_members(names: str, of: str) -> str:
    return rf"{names}|\.({_MEMBERS[of]})\(\)"


# A pattern for the start of a name, a title and a page. The first that matches is taken.
_CCCL = [
    (r"cub::Block", "CUB's block algorithms", "cub/block_wide"),
    (r"cub::|cuda::execution", "CUB's device algorithms", "cub/device_wide"),
    (r"thrust::", "Thrust", "thrust/index"),
    (_or_members("cuda::experimental::stf", "stf"), "STF", "cudax/stf"),
    (_or_members("cuda::experimental::(graph|start_path)", "graph"), "Graphs", "cudax/graph"),
    (r"cuda::experimental", "CUDA Experimental", "cudax/index"),
    (r"cuda::std::", "The standard library", "libcudacxx/standard_api"),
    (r"cuda::ptx::", "PTX", "libcudacxx/ptx_api"),
]
_RUNTIME = [
    (_or_members(r"cuda::\w*memory_pool", "pool"), "Memory pools", "memory_pools"),
    (_or_members(r"cuda::(\w*buffer|no_init)", "buffer"), "Buffers", "buffer"),
    (_or_members(r"cuda::device(s|_ref|_attributes)", "device"), "Devices", "device"),
    (_or_members(r"cuda::stream", "stream"), "Streams", "stream"),
    (_or_members(r"cuda::(timed_)?event", "event"), "Events", "event"),
    (r"cuda::(copy_|fill_bytes|source_access)", "Copies and fills", "algorithm"),
    (r"cuda::(\w*launch|make_config|dynamic_shared|non_portable)", "Launches", "launch"),
    (
        _or_members(r"cuda::(gpu_thread|block|cluster|grid|distribute)", "hierarchy"),
        "The hierarchy of threads",
        "hierarchy",
    ),
]
_EXTENDED = [
    (
        _or_members(r"cuda::(atomic|(device::)?barrier|\w*pipeline)", "sync"),
        "Synchronization",
        "synchronization_primitives",
    ),
    (r"cuda::(thread_scope|memory_order)", "The memory model", "memory_model"),
    (r"cuda::(memcpy_async|aligned_size)", "Asynchronous operations", "asynchronous_operations"),
    (r"cuda::(annotated_ptr|access_property)", "Access properties", "memory_access_properties"),
    (r"cuda::(mr::|has_property)", "Memory resources", "memory_resource"),
    (r"cuda::\w+_iterator", "Iterators", "iterators"),
    (r"cuda::(ceil_div|round_up)", "Mathematics", "math"),
    (r"cuda::device::warp", "Warps", "warp"),
    (r"cuda::cuda_error", "Exceptions", "exceptions"),
]
_CCCL += [(names, title, f"libcudacxx/runtime/{page}") for names, title, page in _RUNTIME]
_CCCL += [(names, title, f"libcudacxx/extended_api/{page}") for names, title, page in _EXTENDED]
_CCCL += [("cuda::", "libcu++", "libcudacxx/index")]

_GUIDE = f"{DOCS}/cuda-c-programming-guide/index.html"
_PAGES = [
    (names, Reference(CCCL, title, f"https://nvidia.github.io/cccl/unstable/{page}.html"))
    for names, title, page in _CCCL
] + [
    (
        _or_members(r"cooperative_groups::|nvcuda::|__|atomic[A-Z]|(tex|surf)\dD", "groups"),
        Reference(KERNELS, "The programming guide", _GUIDE),
    ),
    ("cuC[a-z]+f$", Reference(KERNELS, "Mathematics", f"{DOCS}/cuda-math-api/index.html")),
    ("nvrtc", Reference(COMPILERS, "NVRTC", f"{DOCS}/nvrtc/index.html")),
    ("nvJitLink", Reference(COMPILERS, "nvJitLink", f"{DOCS}/nvjitlink/index.html")),
]


@functools.cache
def reference_for(name: str) -> Reference | None:
    """None if the name is not CUDA's."""
    pages = (reference for names, reference in _PAGES if re.match(names, name))
    return nvidia.functions().get(name) or next(pages, None)
