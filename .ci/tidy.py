"""Runs clang-tidy on C++ and CUDA sources, except those that have passed just as they are now.

A pass is remembered under a hash of all that it depends on: clang-tidy, its settings, the flags,
and the contents of the source and of every header that it includes.
"""

import argparse
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path.cwd()
# At its default depth, the static analyzer alone takes a quarter of CI's time.
SHALLOW = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=50000"]
# What clang needs to read a source that holds these words as nvcc does.
AS_NVCC = {
    "this_cluster": ["-D_CG_CLUSTER_INTRINSICS_AVAILABLE"],
    "__shared__ cuda::barrier": ["-include", "nvcc_shared.h"],
    "cudaStreamTailLaunch": ["-fgpu-rdc"],
    "memory_unit.cuh": ["-include", "nvcc_stores.h"],
    "CCCL_VERSION >= 3004000": ["-include", "later_cccl.h"],
    "stf.cuh": [
        "-D__nv_is_extended_host_device_lambda_closure_type(type)=false",
        "-D__nv_is_extended_device_lambda_closure_type(type)=true",
    ],
}
# Others' headers, which are not checked. Parsing them afresh would take a third of the time.
COMMON_HEADERS = ["algorithm", "chrono", "filesystem", "functional", "map", "set", "vector"]
CUDA_HEADERS = ["cuda/algorithm", "cuda/buffer", "cuda/devices", "cuda/launch", "cuda/memory_pool"]


def said_by(*command: str) -> str:
    return subprocess.check_output(command, text=True).strip()


class Build:
    """The flags with which clang can read each source."""

    def __init__(self, folder: Path, newest: Path) -> None:
        self.folder = folder.resolve()
        self.newest = newest
        listed = json.loads((folder / "compile_commands.json").read_text())
        self.commands = {Path(one["file"]): shlex.split(one["command"]) for one in listed}
        compiler = self.cached("CMAKE_CXX_COMPILER")
        self.system = [
            f"--target={said_by(compiler, '-dumpmachine')}",
            "--sysroot=/",
            f"--gcc-install-dir={Path(said_by(compiler, '-print-libgcc-file-name')).parent}",
        ]
        self.cuda = self.cuda_flags()

    def cached(self, name: str) -> str:
        text = (self.folder / "CMakeCache.txt").read_text()
        return str(re.findall(rf"^{name}:\w+=(.*)", text, re.MULTILINE)[0])

    def host_flags(self, source: Path) -> list[str]:
        command = self.commands[source.resolve()]
        return command[1 : command.index("-o")]

    def cuda_flags(self) -> list[str]:
        """Clang cannot read nvcc's command lines, so these are the include paths of a host test."""
        flags = self.host_flags(Path("tests/common/unit/diagnosis_test.cpp"))
        includes = [flag for flag in flags if not flag.startswith(("-D", "-O", "-W", "-std"))]
        shim = self.folder / "shim"
        (shim / "cuda/std").mkdir(parents=True, exist_ok=True)
        # Clang's CUDA wrapper includes this header, which CUDA 13 no longer has.
        (shim / "texture_fetch_functions.h").write_text("")
        # nvcc lets a shared variable have a constructor, which it never runs.
        (shim / "nvcc_shared.h").write_text("#undef __shared__\n#define __shared__\n")
        (shim / "nvcc_stores.h").write_text("__device__ void __stcg(uint4*, uint4);\n")
        # Clang knows no tile code, but can read it as device code.
        (shim / "nvcc_tiles.h").write_text(
            "#include <cstdint>\n#include <type_traits>\n"
            "#define __CUDACC_TILE__ 1\n#define __tile__\n#define __tile_builtin__\n"
            "#define __tile_global__ __global__\n#pragma clang force_cuda_host_device begin\n"
            "#include <cuda_tile.h>\n#pragma clang force_cuda_host_device end\n"
            "#undef __tile__\n#define __tile__ __device__\n"
        )
        # The starter refuses this build's CCCL for faults that do not change how it reads.
        (shim / "later_cccl.h").write_text(
            "#include <cuda/buffer>\n#undef CCCL_VERSION\n#define CCCL_VERSION 3004000\n"
        )
        # Clang rejects the host-only deduction guides in this header of CCCL 3.2.
        views = (Path(flag.removeprefix("-I"), "cuda/std/string_view") for flag in includes)
        text = next(view for view in views if view.is_file()).read_text()
        (shim / "cuda/std/string_view").write_text(
            text.replace("\n_CCCL_HOST basic_string_view(", "\nbasic_string_view(")
        )
        toolkit = Path(self.cached("CMAKE_CUDA_COMPILER")).resolve().parents[1]
        return [
            *("-std=c++20", "-x", "cuda", "--cuda-host-only", f"--cuda-path={toolkit}"),
            *("-nocudalib", "-Wno-unknown-cuda-version", f"-I{shim}", *includes),
            "-Isamples",
            *("-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0"),
        ]

    def flags(self, source: Path) -> list[str]:
        if source.suffix != ".cu":
            return self.system + self.host_flags(source)
        text = source.read_text()
        if source.name == "measure.cu":
            text += source.with_name("main.cu").read_text()
        lists = source.with_name("CMakeLists.txt")
        asks = lists.read_text() if lists.exists() else ""
        first = [f"-I{self.newest}/include/cccl"] if "MIN_CCCL" in asks else []
        extra = [flag for sign, flags in AS_NVCC.items() if sign in text for flag in flags]
        if "_image.h>" in text:
            extra += ["-isystem", str(self.folder / source.parent)]
        if "DLPack" in asks:
            extra += ["-isystem", self.cached("DLPack_DIR")]
        if "<cuda_tile.h>" in text:
            extra += ["-include", "nvcc_tiles.h", "-idirafter", str(self.newest / "include")]
        return self.system + first + self.cuda + extra


@functools.cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def fingerprint(source: Path, flags: tuple[str, ...], version: str) -> str | None:
    """None if its headers cannot be listed, which clang-tidy will then explain."""
    line = ["clang", "--driver-mode=g++", *flags, "-w", "-M", "-MT", "", str(source)]
    listed = subprocess.run(line, capture_output=True, text=True, check=False)
    if listed.returncode != 0:
        return None
    inputs = [Path(name) for name in shlex.split(listed.stdout.replace("\\\n", " "))[1:]]
    settings = [folder / ".clang-tidy" for folder in source.parents]
    parts = [version, *flags]
    parts += [f"{file} {digest(file)}" for file in inputs + list(filter(Path.exists, settings))]
    return hashlib.sha256("\n".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def precompile(flags: tuple[str, ...], stem: Path) -> Path:
    names = COMMON_HEADERS + (CUDA_HEADERS if "--cuda-host-only" in flags else [])
    source, header = stem.with_suffix(".cpp"), stem.with_suffix(".pch")
    source.write_text("".join(f"#include <{name}>\n" for name in names))
    # Clang's driver has no way to ask for this in CUDA mode.
    emit = ["-fsyntax-only", "-Xclang", "-emit-pch", "-Xclang", "-o", "-Xclang", str(header)]
    line = ["clang", "--driver-mode=g++", *flags, "-w", "-fpch-instantiate-templates", *emit]
    subprocess.run([*line, str(source)], check=True)
    return header


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="has compile_commands.json")
    parser.add_argument("--newest", type=Path, required=True, help="the newest CUDA Toolkit")
    parser.add_argument("--passed", type=Path, required=True, help="where passes are remembered")
    parser.add_argument("--shallow", action="store_true", help="bound the static analyzer")
    parser.add_argument("files", type=Path, nargs="+")
    options = parser.parse_args()
    options.passed.mkdir(parents=True, exist_ok=True)
    build = Build(options.build, options.newest)
    version = said_by("clang-tidy", "--version")
    sources = [file for file in options.files if file.suffix in (".cpp", ".cu")]
    # A benchmark includes its lesson, so that is checked with it.
    lessons = {one.with_name("main.cu") for one in sources if one.name == "measure.cu"}
    sources = [one for one in sources if one not in lessons]
    flags = {one: (*build.flags(one), *(SHALLOW if options.shallow else [])) for one in sources}

    def check(source: Path) -> bool:
        line = ["clang-tidy", "--quiet", str(source), "--", *flags[source]]
        if header := precompiled.get(flags[source]):
            line += ["-include-pch", str(header)]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            print(done.stdout, done.stderr, flush=True)
        elif key := keys[source]:
            (options.passed / key).touch()
        return done.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool, TemporaryDirectory() as scratch:
        found = pool.map(lambda one: fingerprint(one, flags[one], version), sources)
        keys = dict(zip(sources, found, strict=True))
        due = [one for one, key in keys.items() if not (key and (options.passed / key).exists())]
        shared = [same for same, uses in Counter(flags[one] for one in due).items() if uses > 2]
        made = pool.map(precompile, shared, (Path(scratch, str(n)) for n in itertools.count()))
        precompiled = dict(zip(shared, made, strict=True))
        failed = list(pool.map(check, due)).count(False)
    unchanged = len(sources) - len(due)
    print(f"clang-tidy: {len(due) - failed} passed, {unchanged} unchanged, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
