"""Lessons as whole programs: built by nvcc alone, with nothing of ours to link.

A spread is built. With EVERY_LESSON=1 in the environment, all are, which takes the newest
toolkit, the optional libraries of docs/building.md, and DLPack's header on CPATH.
"""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import ROOT
from reading import SAMPLES

SPREAD = [
    "vector_add",
    "ipc_pool",
    "driver_api",
    "mirrored_buffer",
    "device_runtime",
    "dynamic_parallelism",
    "thread_churn",
    "large_offsets",  # with no optimizer and no runner, its work on the host is slow
    "tma_tiles",
]
CHOSEN = [one.name for one in SAMPLES] if os.environ.get("EVERY_LESSON") else SPREAD
NVCC = Path(os.environ["CUDACXX"])


def run(command, folder, **more):
    env = os.environ | {"PATH": f"{NVCC.parent}:{os.environ['PATH']}"} | more
    return subprocess.run(
        ["bash", "-c", command], cwd=folder, env=env, capture_output=True, text=True, check=False
    )


def nvcc(command, folder):
    return run(
        command, folder, NVCC_PREPEND_FLAGS=f"-ccbin={os.environ['CXX']} {os.environ['CCCL_FLAGS']}"
    )


@pytest.fixture(scope="module")
def single():
    work = Path(os.environ["BOOK_WORK"])
    subprocess.run([os.environ["CMAKE"], "--build", work, "--target", "single_files"], check=True)
    return work / "single"


@pytest.fixture(scope="module")
def built(single):
    def build(name):
        head = (single / name / "main.cu").read_text().partition("\n\n")[0]
        return nvcc("\n".join(re.findall(r"(?m)^//   (.*)", head)), single / name)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return dict(zip(CHOSEN, pool.map(build, CHOSEN), strict=True))


@pytest.mark.parametrize("name", CHOSEN)
def test_it_builds_by_its_own_command_and_ends_as_under_the_runner(name, single, built):
    assert built[name].returncode == 0, built[name].stderr
    assert "warning #" not in built[name].stderr
    wanted = run(f"./{name} --no-faults", Path(os.environ["BUILD"], "bin")).returncode
    done = run("./a.out", single / name)
    assert done.returncode == wanted, done.stdout + done.stderr
    assert done.stdout.splitlines()[-1].startswith("PASS: " if wanted == 0 else "SKIP: needs ")


def test_a_lesson_s_own_source_needs_only_the_include_path(tmp_path):
    source = ROOT / "samples/graphs/graph_capture/measure.cu"
    done = nvcc(f"nvcc -std=c++20 -I '{ROOT}/common' '{source}'", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert run("./a.out --json", tmp_path).returncode == 2


def test_a_header_that_is_missing_is_named(single):
    """g++ drops an include in silence if __has_include has already failed to find that file."""
    done = nvcc("CPATH= nvcc -std=c++20 -M main.cu", single / "dlpack_share")
    assert "dlpack/dlpack.h" in done.stdout + done.stderr


def test_the_classic_kernel_of_the_readme_compiles(tmp_path):
    (classic,) = re.findall(r"(?s)```cpp\n(__global__.*?)```", (ROOT / "README.md").read_text())
    assert classic in (ROOT / "samples/basics/vector_add/README.md").read_text()
    (tmp_path / "classic.cu").write_text(classic)
    done = nvcc("nvcc -std=c++20 -c classic.cu", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_file_has_its_lesson_and_only_the_helpers_that_it_uses(single):
    for sample in SAMPLES:
        lines = (single / sample.name / "main.cu").read_text().splitlines()
        begins = int(re.search(r"line (\d+)", lines[0])[1])
        assert lines[begins - 1] == (sample / "main.cu").read_text().splitlines()[0]
        assert not [line for line in lines if re.match(r'#include ("|<(sample|bench|fmt)/)', line)]
    assert "class partner {" not in (single / "vector_add/main.cu").read_text()
    assert "class partner {" in (single / "ipc_pool/main.cu").read_text()


def test_no_lesson_knows_of_its_benchmark():
    assert not [one for one in SAMPLES if "measure.cu" in (one / "main.cu").read_text()]


def test_the_code_to_take_away_comes_first_and_names_nothing_of_ours():
    hour = re.findall(r"(?m)^\d+\. \[(\w+)\]", (ROOT / "docs/first-hour.md").read_text())
    topics = ("kernels", "algorithms", "transfer")
    for sample in SAMPLES:
        code, marker, _ = (sample / "main.cu").read_text().partition("\n// The test.\n")
        if marker or sample.name in hour or sample.parent.name in topics:
            assert marker, sample
            code += "".join(rung.read_text() for rung in sample.glob("[0-9]*"))
            offered = "".join(header.read_text() for header in sample.glob(f"{sample.name}.cuh"))
            assert "\n}" in code + offered, sample
            assert not re.search(
                r"\b(sample|bench|proof)::|SAMPLE_|\brun\.", re.sub("//.*", "", code)
            ), sample
