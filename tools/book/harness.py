"""Tells the lines that test a lesson from the lines that are the lesson."""

import re

from . import cpp
from .calls import calls_in

_INCLUDE = r'#include (<sample/|<bench/|"proof\.cuh")'
_STATEMENT = (
    r"run\.(step|note|require|harness)\b|\w+\.expect\w*\(|proof::\w+(<.*>)?\("
    r"|bench::(report|expect_on_gpu)\(|const sample::(guarded|output)\b"
)


def _teaches(statement: str) -> bool:
    """A check such as expect(cudaGetLastError() == ...) holds the very call that is taught."""
    incidental = ("cuda::std::", "cuda::ceil_div", ".as_ref()", "cudaGetErrorName")
    return any(not name.startswith(incidental) for name in calls_in(statement))


def _end_of_statement(code: list[str], first: int) -> int:
    depth = 0
    for last in range(first, len(code)):
        depth += sum(map(code[last].count, "({")) - sum(map(code[last].count, ")}"))
        if depth <= 0 and code[last].rstrip().endswith((";", "}")):
            return last
    return first


def harness_lines(source: str) -> set[int]:
    """Their places, counted from 0. A comment goes with the statement under it."""
    lines, code = source.splitlines(), cpp.only_code(source).splitlines()
    found = {place for place, line in enumerate(lines) if re.match(_INCLUDE, line)}
    for first, line in enumerate(code):
        if re.match(_STATEMENT, line.strip()) or line.startswith("int main("):
            last = _end_of_statement(code, first)
            start = first
            while start > 0 and lines[start - 1].lstrip().startswith("//"):
                start -= 1
            begins = start == 0 or re.search(r"(^|[;{}])\s*$", code[start - 1])
            if begins and not _teaches("\n".join(lines[first : last + 1])):
                found.update(range(start, last + 1))
    return found
