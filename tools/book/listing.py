"""Lays out main.cu in rows: what is said about some lines, beside those lines."""

import re
from dataclasses import dataclass, field

from . import cpp, markdown
from .harness import harness_lines


@dataclass
class _Row:
    notes: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def raw(html: str) -> str:
    return markdown.fence("{raw} html", html)


def _as_prose(comment: list[str]) -> str:
    """A comment is plain text, but for names in backticks."""
    text = " ".join(line.lstrip("/ ") for line in comment)
    parts = re.split("(`[^`]+`)", text)
    prose = "".join(
        part if place % 2 else markdown.escape(part) for place, part in enumerate(parts)
    )
    return prose.replace(" A pass proves", "\n\nA pass proves")


def _steps_on(line: str) -> list[int]:
    return [int(number) for number in re.findall(r'"(\d+)\. ', line)]


def _rows(source: str, steps: dict[int, str], harness: set[int]) -> list[_Row]:
    """A row begins at a step, and at a comment that opens a paragraph of the lesson's code."""
    lines, code = source.splitlines(), cpp.only_code(source).splitlines()
    rows = [_Row()]
    steps = dict(steps)
    place = 0
    while place < len(lines):
        end = place
        while end < len(lines) and lines[end].lstrip().startswith("//"):
            end += 1
        if end > place and (place == 0 or not lines[place - 1]) and place not in harness:
            rows.append(_Row([_as_prose(lines[place:end])]))
            place = end
            continue
        # The text of a step may be on the line after its call.
        wraps = "run.step(" in code[place] and ";" not in code[place]
        numbers = _steps_on("".join(lines[place : place + 1 + wraps]))
        notes = [steps.pop(number) for number in numbers if number in steps]
        opens = place > 1 and not lines[place - 1] and re.match(r"\w", lines[place])
        if rows[-1].lines and (notes or (opens and rows[-1].notes)):
            rows.append(_Row())
        rows[-1].notes += notes
        rows[-1].lines.append(place)
        place += 1
    return [row for row in rows if row.lines]


def steps_in(source: str) -> set[int]:
    return set(_steps_on(source))


def listing(source: str, steps: dict[int, str]) -> str:
    """MyST for the whole file. `steps` holds what the README says of each numbered step."""
    lines, coloured = source.splitlines(), cpp.coloured_lines(source)
    harness = harness_lines(source)
    parts = []
    for row in _rows(source, steps, harness):
        while row.lines and not lines[row.lines[-1]]:
            row.lines.pop()
        spans, shown = [], False
        for place in row.lines:
            # With the harness hidden, a blank line is kept only after a line of the lesson.
            hidden = place in harness or not (lines[place] or shown)
            shown = shown if hidden else bool(lines[place])
            kind = "line harness" if hidden else "line"
            spans.append(f'<span class="{kind}" data-line="{place + 1}">{coloured[place]}\n</span>')
        empty = not row.notes and all(place in harness or not lines[place] for place in row.lines)
        parts += [
            raw(f'<div class="row{" all-harness" if empty else ""}"><div class="notes">'),
            *row.notes,
            raw(f'</div><div class="highlight"><pre>{"".join(spans)}</pre></div></div>'),
        ]
    switch = (
        '<label class="switch"><input type="checkbox" id="hide-harness"> Hide the harness</label>'
    )
    return "\n\n".join([raw(f'<div class="listing">{switch}'), *parts, raw("</div>")])
