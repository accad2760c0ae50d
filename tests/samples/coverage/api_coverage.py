"""Traces a run of every sample, and writes the share of cuda.h that was called, as Markdown."""

import argparse
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import frameworks

Callers = dict[str, set[str]]


def plain(name: str) -> str:
    """One name for all the versions of a function."""
    name = re.sub(r"(_v\d+)?(_ptds|_ptsz)?$", "", name)
    return name.replace("cuGraphInstantiateWithFlags", "cuGraphInstantiate")  # a macro in cuda.h


def chapters_of(header: str) -> dict[str, list[str]]:
    """The functions that are not deprecated, in the header's order."""
    old_versions = r"#if defined\(__CUDA_API_VERSION_INTERNAL\)\s+#undef.*?(?=\\defgroup|\Z)"
    public = re.sub(old_versions, "", header, flags=re.DOTALL)
    heading = r"\\defgroup \w+ (?P<chapter>[^\n]*)"
    declaration = r"^(?P<deprecated>__CUDA_DEPRECATED\s+)?CUresult\s+CUDAAPI\s+(?P<function>\w+)"
    chapters: dict[str, dict[str, None]] = defaultdict(dict)
    chapter = ""
    for found in re.finditer(f"{heading}|{declaration}", public, re.MULTILINE):
        if found["chapter"]:
            chapter = found["chapter"].strip()
        elif not found["deprecated"] and "DEPRECATED" not in chapter:
            chapters[chapter][plain(found["function"])] = None
    return {name: list(functions) for name, functions in chapters.items()}


def trace(command: list[str], library: Path) -> Callers:
    """The programs in which each function succeeded. A command that fails has proved nothing."""
    callers: Callers = defaultdict(set)
    with TemporaryDirectory() as folder:
        census = Path(folder, "census")
        census.touch()
        settings = {"LD_PRELOAD": str(library.resolve()), "FAULT_CENSUS": str(census)}
        if subprocess.run(command, env=os.environ | settings, check=False).returncode != 0:
            sys.exit(f"No coverage was written, because this failed: {' '.join(command)}")
        for line in census.read_text().splitlines():
            program, function = line.rsplit(" ", 1)
            callers[plain(function)].add(program)
    return callers


def who(programs: set[str]) -> str:
    more = f" and {len(programs) - 3} more" if len(programs) > 3 else ""
    return ", ".join(sorted(programs)[:3]) + more


def page(chapters: dict[str, list[str]], samples: Callers, jobs: dict[str, set[str]]) -> str:
    current = [function for functions in chapters.values() for function in functions]
    called = sum(function in samples for function in current)
    lines = [f"The samples call {called} of the {len(current)} current functions of cuda.h.", ""]
    for name, functions in jobs.items():
        theirs = [function for function in current if function in functions]
        missed = ", ".join(function for function in theirs if function not in samples)
        lines += [f"{name} calls {len(theirs)}, of which they miss: {missed or 'none'}.", ""]
    lines += ["| Chapter | Called | Of |", "|---|---|---|"]
    for chapter, functions in chapters.items():
        lines.append(
            f"| {chapter} | {sum(one in samples for one in functions)} | {len(functions)} |"
        )
    for chapter, functions in chapters.items():
        lines += ["", f"## {chapter}", "", "| Function | Samples |", "|---|---|"]
        lines += [f"| {one} | {who(samples.get(one, set()))} |" for one in functions]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", type=Path, required=True, help="cuda.h")
    parser.add_argument("--library", type=Path, required=True, help="the fault driver")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--frameworks", action="store_true", help="trace PyTorch, CuPy and JAX too")
    parser.add_argument("command", nargs="+", help="what runs the samples")
    options = parser.parse_args()

    # The command asks the driver things too, and checks no answer.
    traced = trace(options.command, options.library)
    samples = {
        name: rest for name, programs in traced.items() if (rest := programs - {"shakedown"})
    }
    jobs = {
        name: set(trace([sys.executable, frameworks.__file__, name], options.library))
        for name in (frameworks.JOBS if options.frameworks else [])
    }
    if jobs:
        jobs["Any of them"] = set().union(*jobs.values())
    text = page(chapters_of(options.header.read_text()), samples, jobs)
    options.out.write_text(text)
    print(text.split("\n\n|")[0], f"\nSee {options.out}")


if __name__ == "__main__":
    main()
