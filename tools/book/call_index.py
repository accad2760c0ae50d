"""The index of calls, and the table of classic calls, from the samples and their READMEs."""

import re
from collections import defaultdict
from pathlib import Path

from . import markdown
from .calls import calls_in
from .lessons import Chapter, Lesson, lessons_of
from .references import CCCL, COMPILERS, KERNELS, reference_for

CALLS = Path("docs/calls.md")
CLASSIC = Path("docs/classic-calls.md")
MOST_LESSONS = 20

_CALLS_HEAD = f"""# Index of calls

Every CUDA and CCCL call in the samples, with the lessons that use it. Those whose text speaks of
the call come first, in bold. A list of over {MOST_LESSONS} is cut short. Each name leads to
NVIDIA's reference.

A classic call that a lesson replaces has its modern spelling here, with that lesson.
[Classic calls]({CLASSIC.name}) has the same by chapter, and the idioms too. A member function is
listed by its name alone, as in `.wait()`."""

_CLASSIC_HEAD = f"""# Classic calls and their modern spelling

What each lesson writes in place of a classic call or idiom. Where CCCL 3.2 has no wrapper, the
samples use the C API behind [a small owner](../common/sample/owner.hpp) or a `std::unique_ptr`. To
find one call by its name, use [the index]({CALLS.name})."""


def _classic_rows(lesson: Lesson, page: Path) -> list[list[str]]:
    text = lesson.sections.get("Classic calls", "")
    return markdown.rows_of(markdown.moved(text, lesson.readme, page))


def _listed(cell: str) -> list[str]:
    """The names in a cell that holds nothing else."""
    return re.findall("`([^`]+)`", cell) if re.fullmatch("`[^`]+`(, `[^`]+`)*", cell) else []


def _modern_spellings(lessons: list[Lesson]) -> dict[str, str]:
    """From the first lesson with a row for the call itself, and not for some way of using it."""
    spellings: dict[str, str] = {}
    for lesson in lessons:
        for classic, here in _classic_rows(lesson, CALLS):
            if here.startswith("the first"):  # it makes sense only beside its row
                continue
            old, new = _listed(classic), _listed(here)
            for place, name in enumerate(old):
                spelling = f"`{new[place]}`" if len(new) == len(old) else here
                spellings.setdefault(name, f"{spelling} ({lesson.link(CALLS)})")
    return spellings


def _users(root: Path, lessons: list[Lesson]) -> dict[str, list[str]]:
    users = defaultdict(list)
    for lesson in lessons:
        link = lesson.link(CALLS)
        spans = re.findall(r"(?<!`)`([^`\n]+)`", lesson.files["README.md"])
        for name in calls_in(lesson.code):
            word = re.escape(name.rpartition("::")[2].strip(".()"))
            spoken_of = any(re.search(rf"\b{word}\b", span) for span in spans)
            users[name].append(f"**{link}**" if spoken_of else link)
    for header in sorted([*root.glob("common/sample/*"), *root.glob("common/bench/*")]):
        for name in calls_in(header.read_text(encoding="utf-8")) - users.keys():
            users[name].append(f"[{header.name}](../{header.relative_to(root)})")
    return users


def _some(call: str, links: list[str]) -> str:
    def rank(link: str) -> tuple[bool, bool]:
        # cudaGraphLaunch is graph_capture's subject, though an earlier chapter speaks of it too.
        subject = link.lstrip("*[").partition("_")[0]
        return not link.startswith("**"), subject not in call.lower()

    links = sorted(links, key=rank)
    if len(links) <= MOST_LESSONS:
        return ", ".join(links)
    return f"{', '.join(links[:5])} and {len(links) - 5} more"


def calls_page(root: Path, chapters: list[Chapter]) -> str:
    lessons = lessons_of(chapters)
    users, modern = _users(root, lessons), _modern_spellings(lessons)
    families = ("The runtime API", "The driver API", CCCL, KERNELS, COMPILERS)
    rows: dict[str, list[list[str]]] = {family: [] for family in families}
    for name in sorted({*users, *modern}, key=lambda name: (name[0] == ".", name.lower(), name)):
        if re.fullmatch(r"[\w:]+|\.\w+\(\)", name) and (reference := reference_for(name)):
            call = f"[`{name}`]({reference.url})"
            rows[reference.family].append([call, _some(name, users[name]), modern.get(name, "")])

    parts = [_CALLS_HEAD]
    for family, its_rows in rows.items():
        heads = ["Call", "Used in", "Modern spelling"]
        width = 3 if any(row[2] for row in its_rows) else 2
        parts += [f"## {family}", markdown.table(heads[:width], (row[:width] for row in its_rows))]
    return "\n\n".join(parts)


def classic_page(chapters: list[Chapter]) -> str:
    parts = [_CLASSIC_HEAD]
    for chapter in chapters:
        rows = [
            [*row, lesson.link(CLASSIC)]
            for lesson in chapter.lessons
            for row in _classic_rows(lesson, CLASSIC)
        ]
        parts += [f"## {chapter.title}", markdown.table(["Classic", "Modern", "Lesson"], rows)]
    return "\n\n".join(parts)
