"""A lesson's page: its README, with its source set beside the steps."""

import difflib
import html
import re
import textwrap
from collections import defaultdict
from pathlib import Path

from . import BookError, cpp, listing, markdown
from .call_index import CALLS
from .calls import calls_in
from .committed import FIRST_HOUR
from .downloads import downloads
from .lessons import CPP, Chapter, Lesson, Mistake
from .listing import raw
from .nvidia import Reference
from .references import reference_for

READING = Path("docs/reading-a-sample.md")
HOW = "How it works"


def label_of(lesson: Lesson, file: str) -> str:
    """Every file of a sample is on the sample's page, under this label."""
    return re.sub(r"[\W_]", "-", f"{lesson.name} {file}").lower()


def language_of(file: str) -> str:
    if file.endswith(CPP):
        return "cuda"
    languages = {".py": "python", ".sh": "bash", ".cmake": "cmake", ".json": "json"}
    return "cmake" if file == "CMakeLists.txt" else languages.get(Path(file).suffix, "text")


def _folded(summary: str, *parts: str) -> list[str]:
    return [raw(f"<details><summary>{html.escape(summary)}</summary>"), *parts, raw("</details>")]


def _styled(kind: str, text: str) -> list[str]:
    return [raw(f'<div class="{kind}">'), text, raw("</div>")]


def _how_it_works(source: str, text: str) -> tuple[str, dict[str, str]]:
    """What stays above the code, and the item for each name that the source defines."""
    defined, beside = cpp.definitions(source), {}

    def take(item: re.Match[str]) -> str:
        if item["name"] not in defined or item["name"] in beside:
            return item[0]
        beside[item["name"]] = textwrap.dedent(f" {item[0][1:]}")
        return ""

    item = r"^- `(?P<name>\w+)`:.*(?:\n+ +.*|\n(?!- |```|#).+)*\n?"
    return markdown.outside_code(item, take, text), beside


def _taught_headers(lesson: Lesson) -> list[str]:
    """The rungs of a ladder, and a header that is named after its lesson."""
    return [name for name in lesson.files if name[0].isdigit() or name == f"{lesson.name}.cuh"]


def _code(lesson: Lesson, how: str | None, steps: str, unfolded: bool) -> list[str]:
    """Diagrams go above the code. Steps that happen in another file follow it."""
    source = lesson.files["main.cu"]
    above, names = _how_it_works(source, how or "")
    diagrams, beside, headers = [], {}, []
    for name in _taught_headers(lesson):
        above, explained = _how_it_works(lesson.files[name], above)
        headers += [
            f"({label_of(lesson, name)})=\n### `{name}`",
            listing.listing(lesson.files[name], {}, explained, unfolded),
        ]
    main = f"({label_of(lesson, 'main.cu')})=\n"

    def take(found: re.Match[str]) -> str:
        if found["diagram"]:
            diagrams.append(found["diagram"])
        elif int(found["number"]) in listing.steps_in(source):
            beside[int(found["number"])] = found[0]
        else:
            return found[0]
        return ""

    # The paragraph straight after a diagram explains it, and stays with it.
    diagram = r"(?P<diagram>```mermaid\n(?s:.*?)^```(?:\n\n[A-Z].*(?:\n.+)*)?)"
    rest = re.sub(rf"(?m)^{diagram}|^(?P<number>\d+)\. .*(?:\n +.*)*", take, steps)
    reading = markdown.path_from(lesson.readme, READING)
    order = ": first the code to take away, and then its test" if listing.TEST in source else ""
    # Other pages may link to "How it works", so that heading stays even if all of it has moved.
    heading = HOW if how and not above.strip() else "The code"
    return [
        f"## {HOW}\n\n{above}" if above.strip() else "",
        f"{'' if headers else main}## {heading}",
        *diagrams,
        *headers,
        f"{main}### `main.cu`" if headers else "",
        markdown.unsearched(
            f"This is `main.cu`{order}. The dim lines belong to [the test harness]({reading})."
        ),
        listing.listing(source, beside, names, unfolded),
        rest,
    ]


def _diff(lesson: Lesson, mistake: Mistake) -> str:
    source = lesson.files.get(mistake.file, "")
    if source.count(mistake.before) != 1:
        raise BookError(f"{lesson.folder}/{mistake.file} must have this once: {mistake.before}")
    edited = source.replace(mistake.before, mistake.after)
    lines = difflib.unified_diff(source.splitlines(), edited.splitlines(), n=1, lineterm="")
    # What a deletion leaves of its line is not worth showing.
    changes = [line for line in list(lines)[3:] if not re.fullmatch(r"\+\s*(//.*)?", line)]
    return markdown.fence("{code-block} diff", "\n".join([f":caption: {mistake.file}\n", *changes]))


def _exercises(lesson: Lesson, text: str) -> str:
    """The edit is shown with the question, and what the command prints is folded away.

    So is any text after the last output, since that explains the answer.
    """

    def one(found: re.Match[str]) -> str:
        if found["name"] not in lesson.mistakes:
            raise BookError(f"{lesson.readme} offers {found['name']}, which is no add_mistake()")
        output = markdown.fence("text", found["output"])
        answer = _folded("Show what happens", output, found["why"] or "")
        edit = _diff(lesson, lesson.mistakes[found["name"]])
        return "\n\n".join([edit, markdown.fence("sh", found["command"]), *answer])

    text = re.sub(r"\[CMakeLists.txt\]\(CMakeLists.txt\)\s+has\s+the\s+edit\.\s?", "", text)
    run = r"```text\n\$ (?P<command>.* --target \w+\.(?P<name>\w+))\n(?P<output>(?s:.*?))```"
    run += r"(?P<why>(?s:(?!```).)*\Z)?"
    return re.sub(run, lambda found: "\n" + one(found), text)


def _references(lesson: Lesson) -> list[str]:
    names: dict[Reference, list[str]] = defaultdict(list)
    for name in sorted(calls_in(lesson.code), key=lambda name: (name[0] == ".", name)):
        if (reference := reference_for(name)) and not name.startswith("cuda::std::"):
            names[reference].append(f"`{name}`")
    rows = [
        [f"{page.family}: [{markdown.escape(page.title)}]({page.url})", ", ".join(names[page])]
        for page in sorted(names, key=lambda page: (page.family == "CCCL", page.family, page.title))
    ]
    index = markdown.path_from(lesson.readme, CALLS)
    return [
        "## NVIDIA's reference",
        markdown.table(["Page", "For"], rows),
        f"[The index of calls]({index}) has the other lessons that use each.",
    ]


def _other_files(lesson: Lesson) -> list[str]:
    parts = ["## The other files"]
    for name, text in lesson.files.items():
        if name not in ("main.cu", "README.md", *_taught_headers(lesson)):
            label = f"({label_of(lesson, name)})="
            parts += _folded(name, label, markdown.fence(language_of(name), text))
    return parts


def _first_hour(lesson: Lesson, hour: list[Lesson]) -> list[str]:
    if lesson not in hour:
        return []
    page = markdown.path_from(lesson.readme, FIRST_HOUR)
    place = hour.index(lesson) + 1
    text = f"This is lesson {place} of {len(hour)} in [the first hour]({page})."
    if place < len(hour):
        text += f" After it, go on to {hour[place].link(lesson.readme)}."
    return _styled("first-hour", text)


def lesson_page(root: Path, lesson: Lesson, chapter: Chapter, hour: list[Lesson]) -> str:
    sections = lesson.sections
    if not {"Steps", "Exercise"} <= sections.keys():
        raise BookError(f'{lesson.readme} needs the sections "Steps" and "Exercise"')
    place = f"[{chapter.title}]({markdown.path_from(lesson.readme, chapter.page)})"
    place += "".join(f" · needs {need}" for need in lesson.needs)
    title, _, introduction = sections.pop("").partition("\n")
    parts = ["---\nhide-toc: true\n---", title, *_styled("place", place), introduction]
    parts += _styled("downloads", downloads(root, lesson))
    how = sections.pop(HOW, None)
    for heading, text in sections.items():
        if heading == "Steps":
            # The first hour teaches the allocations and copies too, and those are in the test.
            parts += _code(lesson, how, text, unfolded=lesson in hour)
        elif heading == "Exercise":
            parts += ["## Exercise", _exercises(lesson, text), *_first_hour(lesson, hour)]
        else:
            parts += [f"## {heading}", text]
    return "\n\n".join([*parts, *_references(lesson), *_other_files(lesson)])
