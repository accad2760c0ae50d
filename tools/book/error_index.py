"""The index of CUDA's errors: what the lessons and the table of codes say of each."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from . import BookError, cpp, markdown, nvidia
from .lessons import Lesson

ERRORS = Path("docs/cuda-errors.md")
CODES = Path("docs/error-codes.md")

_HEAD = f"""# Index of CUDA errors

Every error of CUDA's that a lesson explains or provokes, or that the suite diagnoses, by number,
name and message. [error_handling](../samples/basics/error_handling) teaches how errors are
reported. For a word such as `no_driver`, see [the suite's own codes]({CODES.name})."""


def _errors_in(text: str, where: Path) -> list[int]:
    """An error is mentioned as "error 700", by its name, or as CCCL prints it: "(700):"."""
    known = nvidia.errors()
    numbers = {name: e.number for e in known.values() for name in (e.name, e.driver_name)}
    found = set()
    mentions = r"\b[Ee]rror\s+(\d+)\b|\((\d+)\):|\b(cudaError[A-Z]\w+|CUDA_ERROR_\w+)"
    for said, printed, name in re.findall(mentions, text):
        number = numbers.get(name) if name else int(said or printed)
        if number is None or number not in known:
            raise BookError(f"{where}: CUDA has no error {name or number}")
        found.add(number)
    return sorted(found)


def _from_lesson(lesson: Lesson) -> Iterator[tuple[int, str]]:
    seen = set()
    for heading, body in lesson.sections.items():
        link = lesson.link(ERRORS, heading and "#" + heading.lower().replace(" ", "-"))
        if heading == "Exercise":
            for name, mistake in lesson.mistakes.items():
                output = re.search(rf"\.{name}\n(.*?)```", body, re.DOTALL)
                for number in _errors_in(output[1] if output else "", lesson.readme):
                    seen.add(number)
                    yield number, f"{link}, the exercise: {markdown.escape(mistake.summary)}."
            continue
        prose = re.sub(markdown.FENCE, "", body, flags=re.MULTILINE)
        for passage in re.split(r"\n\n|^- |^\d+\. ", prose, flags=re.MULTILINE):
            for number in _errors_in(passage, lesson.readme):
                seen.add(number)
                quoted = markdown.moved(" ".join(passage.split()), lesson.readme, ERRORS)
                yield number, f"{link}: {quoted}"
    shown = _errors_in(lesson.sections.get("Output", ""), lesson.readme)
    for number in _errors_in(cpp.only_code(lesson.code), lesson.folder):
        if number in shown:
            yield number, f"{lesson.link(ERRORS, '#output')} provokes it, and goes on."
        elif number not in seen:
            yield number, f"{lesson.link(ERRORS)} names it in its code."


def _from_codes(root: Path) -> Iterator[tuple[int, str]]:
    for heading, body in markdown.sections_of((root / CODES).read_text(encoding="utf-8")).items():
        for code, _, cause, action in markdown.rows_of(body):
            if found := re.fullmatch(r"(`\w+`) \((\d+)\)", code):
                link = f"[{found[1]}]({CODES.name}#{heading.lower().replace(' ', '-')})"
                yield int(found[2]), f"The suite reports it as {link}. {cause} {action}"


def errors_page(root: Path, lessons: list[Lesson]) -> str:
    said = defaultdict(list)
    for source in (_from_codes(root), *map(_from_lesson, lessons)):
        for number, text in source:
            said[number].append(f"- {text}")

    errors = [nvidia.errors()[number] for number in sorted(said)]
    rows = (
        [f"[{e.number}](#error-{e.number})", f"`{e.name}`", markdown.escape(e.message)]
        for e in errors
    )
    parts = [_HEAD, markdown.table(["Error", "Name", "Message"], rows)]
    for error in errors:
        names = f"`{error.name}`" + (f", `{error.driver_name}`" if error.driver_name else "")
        parts += [f"## Error {error.number}", f'{names}: "{markdown.escape(error.message)}"']
        parts += ["\n".join(said[error.number])]
    return "\n\n".join(parts)
