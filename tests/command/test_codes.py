"""The table of codes, its page, and the sources that use it."""

import os
import re
import subprocess
from pathlib import Path

from harness import ROOT, load

TABLE = ROOT / "common/core/code_table.hpp"


def test_the_page_is_what_the_table_gives() -> None:
    made = subprocess.check_output(os.environ["CODES_PAGE"], encoding="utf-8")
    page = (ROOT / "docs/error-codes.md").read_text(encoding="utf-8")
    assert page == made, "run: cmake --build build --target docs"


def test_the_codes_are_the_published_ones() -> None:
    made = subprocess.check_output(os.environ["CODES_PAGE"], encoding="utf-8")
    published = load(ROOT / "tests/packaging/published.json")["codes"]
    assert set(re.findall(r"^\| `(\w+)`", made, re.MULTILINE)) == set(published)


def test_something_gives_every_row() -> None:
    files = [
        file for folder in ("common", "samples", "tools") for file in (ROOT / folder).rglob("*")
    ]
    sources = [file for file in files if file.suffix in (".cpp", ".hpp", ".cu", ".cuh")]
    text = "".join(file.read_text(encoding="utf-8") for file in sources if file != TABLE)
    rows = re.findall(r'code_row\{\s*"([\w:]+)"(.*?)\},', TABLE.read_text(), re.DOTALL)
    assert len(rows) > 60
    assert [key for key, rest in rows if f'"{key}"' not in text and "cudaError" not in rest] == []


def test_every_code_that_a_lesson_throws_is_a_row() -> None:
    files = [
        *ROOT.glob("samples/*/*/*"),
        *ROOT.glob("common/sample/*"),
        *ROOT.glob("common/bench/*"),
    ]
    text = "".join(file.read_text(encoding="utf-8") for file in files if file.is_file())
    thrown = set(re.findall(r'(?:failure|return )\{\s*"([\w:]+)",', text))
    assert len(thrown) > 10
    assert thrown <= set(re.findall(r'code_row\{\s*"([\w:]+)"', TABLE.read_text()))


def test_a_typo_does_not_compile(tmp_path: Path) -> None:
    def compile_with(key: str) -> subprocess.CompletedProcess[str]:
        source = tmp_path / "use.cpp"
        source.write_text(f'#include <core/code.hpp>\nauto it = core::verdict_of("{key}", "");')
        line = [
            os.environ["CUDACXX"],
            "-std=c++20",
            f"-I{ROOT}/common",
            "-c",
            source,
            "-o",
            tmp_path / "o",
        ]
        return subprocess.run(line, capture_output=True, text=True, check=False)

    assert compile_with("no_driver").returncode == 0
    done = compile_with("no_drivers")
    assert done.returncode != 0
    assert "this_code_is_not_in_the_table" in done.stderr
