"""Puts the pages in order, and has Sphinx make the site."""

import shutil
import subprocess
import sys
from pathlib import Path

from . import BookError, markdown
from .call_index import CALLS, CLASSIC
from .committed import FIRST_HOUR, LESSONS, README, first_hour
from .error_index import CODES, ERRORS
from .lesson_page import READING, lesson_page
from .lessons import Chapter, lessons_of
from .stage import Stage, staged

START = [FIRST_HOUR, READING, Path("docs/paths.md")]
LOOK_UP = [LESSONS, CALLS, CLASSIC, ERRORS, CODES]
MANUAL = ["*.md", "docs/**/*.md", "starter/README.md"]


def _contents(pages: list[Path], caption: str = "") -> str:
    options = [":hidden:", f":caption: {caption}"] if caption else [":hidden:"]
    entries = [f"/{staged(page).with_suffix('')}" for page in pages]
    return "\n\n" + markdown.fence("{toctree}", "\n".join([*options, "", *entries]))


def _pages(root: Path, chapters: list[Chapter], made: dict[Path, str]) -> dict[Path, str]:
    files = sorted(file for pattern in MANUAL for file in root.glob(pattern))
    pages = {file.relative_to(root): file.read_text(encoding="utf-8") for file in files} | made
    placed = [README, *START, *LOOK_UP, *(chapter.page for chapter in chapters)]
    # In the order of the README's last table. What it does not link to comes after.
    linked = {page: pages[README].rfind(f"]({page})") for page in pages if page not in placed}
    manual = sorted(linked, key=lambda page: (linked[page] < 0, linked[page]))

    pages[README] += _contents(START, "Start here")
    pages[README] += _contents([chapter.page for chapter in chapters], "Chapters")
    pages[README] += _contents(LOOK_UP, "Look it up")
    pages[README] += _contents(manual, "Manual")
    hour = first_hour(root, lessons_of(chapters))
    for chapter in chapters:
        pages[chapter.page] += _contents([lesson.readme for lesson in chapter.lessons])
        pages |= {lesson.readme: lesson_page(lesson, chapter, hour) for lesson in chapter.lessons}
    return pages


def build(
    root: Path, chapters: list[Chapter], made: dict[Path, str], work: Path, out: Path
) -> None:
    if out.exists() and any(out.iterdir()) and not (out / ".buildinfo").exists():
        raise BookError(f"{out} holds something other than a book, so it is not replaced")
    source, html, trees = work / "source", work / "html", work / "doctrees"
    for folder in (source, html, trees):
        shutil.rmtree(folder, ignore_errors=True)
    Stage(root, source, lessons_of(chapters)).write(_pages(root, chapters, made))

    sphinx = [sys.executable, "-B", "-m", "sphinx", "--quiet", "--fail-on-warning"]
    folders = ["--conf-dir", Path(__file__).parent, "--doctree-dir", trees, source, html]
    if subprocess.run([*sphinx, *map(str, folders)], check=False).returncode != 0:
        raise BookError(f"Sphinx found the faults above. {source} has its copy of each page.")
    shutil.rmtree(out, ignore_errors=True)
    shutil.move(html, out)
