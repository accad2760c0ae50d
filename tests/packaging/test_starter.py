"""The starter and all that docs/own-project.md offers for copying, built away from the checkout."""

import importlib.metadata
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT
from installing import BUILD, CMAKE, NO_DRIVER, attempt, succeed

PAGE = (ROOT / "docs/own-project.md").read_text(encoding="utf-8")
ROWS = [
    [ROOT / path for path in re.findall(r"\]\(\.\./(.+?)\)", row)]
    for row in re.findall(r"^\| \[.*", PAGE.split("## Headers to copy")[1], re.MULTILINE)
]


def build(project: Path) -> str:
    options = [f"-DCCCL_ROOT={project.with_name('cccl')}", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
    succeed(CMAKE, "-S", project, "-B", project / "build", *options)
    return succeed(CMAKE, "--build", project / "build", "--verbose", "--parallel", "2")


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Beside it is NVIDIA's wheel of CCCL, laid out as an install."""
    away = tmp_path_factory.mktemp("away")
    wheel = importlib.metadata.distribution("nvidia-cuda-cccl").locate_file("nvidia/cu13")
    shutil.copytree(wheel / "cccl", away / "cccl")
    shutil.copytree(wheel / "include/cccl", away / "cccl/include/cccl")
    return shutil.copytree(ROOT / "starter", away / "my project")


def test_it_takes_no_cccl_that_fills_floats_wrongly(project: Path, tmp_path: Path) -> None:
    package = tmp_path / "lib/cmake/cccl"
    shutil.copytree(project.with_name("cccl") / "lib/cmake/cccl", package)
    version = package / "cccl-config-version.cmake"
    version.write_text(re.sub(r"(set\(CCCL_VERSION_MINOR) \d+", r"\1 3", version.read_text()))
    (package / "cccl-config.cmake").write_text('message(FATAL_ERROR "3.3 was taken")')
    options = [f"-DCCCL_ROOT={tmp_path}", "-DFETCHCONTENT_FULLY_DISCONNECTED=ON"]
    assert "was taken" not in attempt(CMAKE, "-S", project, "-B", tmp_path / "b", *options).stderr
    pin = re.search(r"GIT_TAG v(\d+)\.(\d+)", (project / "CMakeLists.txt").read_text())
    assert tuple(map(int, pin.groups())) >= (3, 4)


def test_it_builds_with_nothing_of_ours(project: Path) -> None:
    included = re.findall(r"(?:-I|-isystem[ =])\"?([^\s\"]+)", build(project))
    assert not [folder for folder in included if Path(folder, "sample").exists()]

    done = attempt(project / "build/starter", env=NO_DRIVER)
    assert done.returncode == 1
    assert "libcuda" in done.stderr

    if attempt(BUILD / "bin/vector_add").returncode == 0:  # there is a GPU
        assert succeed(project / "build/starter").startswith("Squared 1000003 numbers on ")


def test_its_cccl_fills_a_buffer_with_a_float(project: Path) -> None:
    if attempt(BUILD / "bin/vector_add").returncode != 0:
        pytest.skip("there is no GPU")
    copy = shutil.copytree(ROOT / "starter", project.with_name("fill"))
    shutil.copy(Path(__file__).with_name("fill_floats.cu"), copy / "main.cu")
    build(copy)
    assert succeed(copy / "build/starter") == "1\n"


def test_each_header_builds_in_it(project: Path) -> None:
    sources = {}
    for files in ROWS:
        folder = files[0].stem  # a row must not lean on the files of another
        (project / folder / "sample").mkdir(parents=True)
        for file in files:
            below = "" if file.parent == files[0].parent else file.parent.name
            shutil.copy(file, project / folder / below)
        sources[f"{folder}/use.cu"] = f'#include "{files[0].name}"\n'
    for name, text in sources.items():
        (project / name).write_text(text, encoding="utf-8")
    with (project / "CMakeLists.txt").open("a", encoding="utf-8") as lists:
        lists.write(f"target_sources(starter PRIVATE {' '.join(sources)})\n")
        for dlpack in Path(os.environ["DOWNLOADS"]).glob("DLPack*/include"):
            lists.write(f'target_include_directories(starter PRIVATE "{dlpack}")\n')
    said = build(project)
    assert all(f"{name}.o" in said for name in sources)


def test_the_page_lists_every_header_that_says_it_can_be_copied() -> None:
    offered = {
        file
        for folder in ("samples", "common/sample")
        for file in (ROOT / folder).rglob("*.cuh")
        if re.search(r"needs?\s+(// )?only CCCL", file.read_text(encoding="utf-8"))
    }
    assert offered
    assert offered <= {files[0] for files in ROWS}
