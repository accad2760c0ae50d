"""Finds the CUDA and CCCL calls in a piece of source."""

import functools
import re

from . import cpp
from .references import reference_for

_QUALIFIED = r"(?<![\w:])(?:cuda|cub|thrust|nvcuda|cooperative_groups)(?:::\w+)+"
# With or without brackets: an owner takes cudaFree by its name, and so does SAMPLE_DRIVER.
_C_FUNCTION = r"\b(cu(?:da)?[A-Z]\w+?)(?:_v\d)?\b"
_COMPILER = r"\b(?:nvrtc|nvJitLink)(?!(?:Program|Result|Handle)\b)[A-Z]\w+"
_BUILT_IN = r"\b(?:__(?!has_|wrap_)[a-z]\w*[a-z]|atomic[A-Z]\w+|(?:tex|surf)\dD\w*)(?=[(<])"
_MEMBER = r"(?<!\brun)(?:\.|->)(?:template )?(\w+)(?:<[^<>()]*>)?\("
_ALIAS = r"namespace (\w+) = ([\w:]+);"


@functools.cache
def calls_in(source: str) -> frozenset[str]:
    """A member function is given as .name(), and a namespace alias is spelled out."""
    code = cpp.only_code(source)
    for alias, namespace in set(re.findall(_ALIAS, code)):
        code = re.sub(rf"(?<![\w:]){alias}::", f"{namespace}::", code)
    code = re.sub(_ALIAS, "", code)
    patterns = (_QUALIFIED, _C_FUNCTION, _COMPILER, _BUILT_IN)
    names = {name for pattern in patterns for name in re.findall(pattern, code)}
    names |= {f".{name}()" for name in re.findall(_MEMBER, code)}
    return frozenset(name for name in names if reference_for(name))
