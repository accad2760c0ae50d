"""The three packages in build-portable/, as the machines that install them see them."""

from __future__ import annotations

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build-portable"
TOOLS = BUILD / "toolchain"
OLD_LIBRARIES = TOOLS / "x86_64-conda-linux-gnu/sysroot/lib64"
GLIBC = (2, 28)
PARTS_OF_GLIBC = {"libc", "libdl", "libm", "libpthread", "librt", "ld-linux-x86-64"}


def attempt(*command: object, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
    env = os.environ | {"LC_ALL": "C.UTF-8"}
    line = list(map(str, command))
    return subprocess.run(line, cwd=cwd, env=env, capture_output=True, text=True, check=False)


def succeed(*command: object, cwd: Path | None = None) -> str:
    done = attempt(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def package(suffix: str) -> Path:
    found = list(BUILD.glob(f"shakedown*.{suffix}"))
    assert len(found) == 1, "run packaging/portable.sh first"
    return found[0]


def ask_rpm(option: str) -> list[str]:
    return succeed(TOOLS / "bin/rpm", "--query", option, "--package", package("rpm")).splitlines()


def files_in(prefix: Path) -> dict[str, Path]:
    return {str(path.relative_to(prefix)): path for path in prefix.rglob("*") if path.is_file()}


def samples(prefix: Path) -> list[str]:
    catalog = json.loads((prefix / "libexec/shakedown/samples.json").read_text())
    return [one["name"] for one in catalog["samples"]]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Path]:
    """The prefix of each."""
    tar, deb, rpm = (tmp_path_factory.mktemp(kind) for kind in ("tar", "deb", "rpm"))
    succeed("tar", "xf", package("tar.gz"), "--strip-components=1", cwd=tar)
    succeed("dpkg-deb", "--extract", package("deb"), deb)
    script = 'set -o pipefail; "$0" - <"$1" | tar xz'
    succeed("bash", "-c", script, TOOLS / "bin/rpm2archive", package("rpm"), cwd=rpm)
    return {"tar": tar, "deb": deb / "usr", "rpm": rpm / "usr"}


@pytest.fixture(params=["tar", "deb", "rpm"])
def prefix(unpacked: dict[str, Path], request: pytest.FixtureRequest) -> Path:
    return unpacked[request.param]


@pytest.fixture(scope="module")
def fake_driver(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """That of the other tests, built for the old C library."""
    folder = tmp_path_factory.mktemp("driver")
    sources = [
        ROOT / "tests/support/fakes" / name for name in ("cuda_devices.cpp", "cuda_memory.cpp")
    ]
    flags = ["-std=c++20", "-shared", "-fPIC", "-static-libstdc++", "-static-libgcc"]
    flags += ["-Wl,-Bsymbolic", f"-I{TOOLS}/targets/x86_64-linux/include"]
    compiler = TOOLS / "bin/x86_64-conda-linux-gnu-g++"
    succeed(compiler, *flags, *sources, "-o", folder / "libcuda.so.1")
    return folder


def on_old_system(prefix: Path, *command: object) -> subprocess.CompletedProcess[str]:
    """As an ordinary user, in a root that has the package, glibc 2.28, and no other file."""
    user = ["--unshare-all", "--uid", 65534, "--gid", 65534, "--clearenv", "--die-with-parent"]
    files = ["--ro-bind", OLD_LIBRARIES, "/lib64", "--ro-bind", prefix, "/usr"]
    return attempt("bwrap", *user, *files, "--proc", "/proc", "--dev", "/dev", *command)


def test_every_program_needs_only_the_old_c_library(prefix: Path) -> None:
    programs = [path for path in files_in(prefix).values() if path.read_bytes()[:4] == b"\x7fELF"]
    assert {path.name for path in programs} == {"shakedown", *samples(prefix)}
    for program in programs:
        elf = succeed("readelf", "--wide", "--dynamic", "--dyn-syms", program)
        libraries = set(re.findall(r"\(NEEDED\).*\[(.+)\.so", elf))
        assert {"libc"} <= libraries <= PARTS_OF_GLIBC, program
        assert not re.search("RPATH|RUNPATH", elf), program
        versions = set(re.findall(r" UND \S+@(\S+)", elf))
        assert all(re.fullmatch(r"GLIBC_[\d.]+", version) for version in versions), program
        assert max(tuple(map(int, one[6:].split("."))) for one in versions) <= GLIBC, program


def test_every_program_starts_on_it_and_says_that_there_is_no_driver(prefix: Path) -> None:
    assert "version 2.28" in on_old_system(prefix, "/lib64/libc.so.6").stdout
    done = on_old_system(prefix, "/usr/bin/shakedown", "run")
    assert (done.returncode, "no_driver" in done.stdout) == (1, True), done
    for name in samples(prefix):
        done = on_old_system(prefix, f"/usr/libexec/shakedown/{name}", "--json")
        assert done.returncode == 77, done
        assert json.loads(done.stdout)["code"] == "no_driver"


def test_a_run_and_its_report_on_it(prefix: Path, fake_driver: Path, tmp_path: Path) -> None:
    mounts = ["--ro-bind", fake_driver, "/driver", "--bind", tmp_path, "/out", "--chdir", "/out"]
    shakedown = [*mounts, "--setenv", "LD_LIBRARY_PATH", "/driver", "/usr/bin/shakedown"]
    done = on_old_system(prefix, *shakedown, "run", "--out", "out.json")

    # The fake driver satisfies only the doctor, so each sample ends with a diagnosis of its own.
    assert done.returncode == 1, done
    results = json.loads((tmp_path / "out.json").read_text())["results"]
    assert {one["sample"] for one in results} == set(samples(prefix))
    assert all(one["step"].startswith("Start") for one in results), results

    done = on_old_system(prefix, *shakedown, "report", "out.json", "--html", "page.html")
    assert done.returncode == 1, done
    assert samples(prefix)[0] in (tmp_path / "page.html").read_text()


def test_only_what_needs_a_newer_toolkit_was_built_as_a_skip(unpacked: dict[str, Path]) -> None:
    excuse = b"when it is built"
    assert excuse in (ROOT / "cmake/skip.cu.in").read_bytes()
    programs = unpacked["tar"] / "libexec/shakedown"
    names = set(samples(unpacked["tar"]))
    skips = {name for name in names if excuse in (programs / name).read_bytes()}
    assert skips == names & {"parallel_algorithms", "tile_matmul"}


def test_all_three_hold_the_same_files(unpacked: dict[str, Path]) -> None:
    tar, deb, rpm = (files_in(unpacked[kind]) for kind in ("tar", "deb", "rpm"))
    published = json.loads((ROOT / "tests/packaging/published.json").read_text())["installed"]
    assert [name for name in published if not (unpacked["tar"] / name).exists()] == []

    page = "share/man/man1/shakedown.1"
    for name in ("share/doc/shakedown/copyright", "share/doc/shakedown/changelog.gz"):
        del deb[name]
    del deb["share/lintian/overrides/shakedown"], tar[page]
    for other in (deb, rpm):
        assert gzip.decompress(other.pop(f"{page}.gz").read_bytes()).startswith(b".TH SHAKEDOWN")
        assert set(other) == set(tar)
        for name, path in tar.items():
            assert other[name].read_bytes() == path.read_bytes(), name
            assert os.access(other[name], os.X_OK) == os.access(path, os.X_OK), name


def test_the_deb_depends_on_the_c_library_alone() -> None:
    fields = succeed("dpkg-deb", "--field", package("deb"), "Architecture", "Depends")
    assert fields == "Architecture: amd64\nDepends: libc6 (>= 2.28)\n"


def test_lintian_has_no_error_and_no_warning() -> None:
    succeed("lintian", "--fail-on", "error,warning", package("deb"))


def test_the_old_c_library_gives_all_that_the_rpm_requires() -> None:
    libraries = [OLD_LIBRARIES / path.name for path in OLD_LIBRARIES.glob("*.so.*")]
    given = set(succeed(TOOLS / "lib/rpm/elfdeps", "--provides", *libraries).splitlines())
    given |= {"/bin/bash", "/bin/sh", "/usr/bin/env"}
    # What RHEL 8's rpm must be able to do. It has had these for many releases.
    given |= {f"rpmlib({name})" for name in ("CompressedFileNames", "FileDigests")}
    given |= {"rpmlib(PayloadFilesHavePrefix)"}
    required = {line.split()[0] for line in ask_rpm("--requires")}
    assert {"libc.so.6()(64bit)", "/bin/bash"} <= required <= given


def test_the_rpm_owns_no_folder_of_another_package() -> None:
    assert [path for path in ask_rpm("--list") if "shakedown" not in path.lower()] == []


def test_the_toolchains_licences_are_its_own(unpacked: dict[str, Path]) -> None:
    ours = unpacked["tar"] / "share/doc/shakedown/licenses"
    exception = TOOLS / "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION"
    assert (ours / "GCC-exception.txt").read_bytes() == exception.read_bytes()
    header = TOOLS / "targets/x86_64-linux/include/cuda_runtime_api.h"
    assert header.read_bytes().startswith((ours / "CUDA-headers.txt").read_bytes())
    (record,) = TOOLS.glob("conda-meta/cuda-cudart-static_linux-64-*.json")
    source = Path(json.loads(record.read_text())["extracted_package_dir"])
    assert (ours / "CUDA.txt").read_bytes() == (source / "info/licenses/LICENSE").read_bytes()


def test_a_sample_builds_against_it_with_this_machines_compilers(
    unpacked: dict[str, Path], tmp_path: Path
) -> None:
    source = unpacked["tar"] / "share/shakedown/samples/basics/vector_add"
    copy = shutil.copytree(source, tmp_path / "copy")
    succeed("cmake", "-S", copy, "-B", copy / "build", f"-DCMAKE_PREFIX_PATH={unpacked['tar']}")
    succeed("cmake", "--build", copy / "build")
    # With no GPU it skips, and with one it must pass.
    assert attempt(copy / "build/bin/vector_add").returncode in (0, 77)
