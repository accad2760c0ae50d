"""Runs the book's command, and reads the pages that it made."""

import functools
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BOOK = Path(os.environ["BOOK"])
SAMPLES = sorted(file.parent for file in ROOT.glob("samples/*/*/main.cu"))


def book(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    line = [Path(os.environ["BOOK_WORK"]) / "book-tools/python", "-B", "-m", "book", *arguments]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tools")}
    return subprocess.run(line, env=environment, capture_output=True, text=True, check=False)


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    children: list["Element | str"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(one if isinstance(one, str) else one.text for one in self.children)

    def walk(self) -> Iterator["Element"]:
        waiting = [self]
        while waiting:
            yield (element := waiting.pop())
            waiting += [one for one in reversed(element.children) if isinstance(one, Element)]

    @functools.cached_property
    def names(self) -> list[str]:
        classes = [f".{name}" for name in self.attributes.get("class", "").split()]
        return [self.tag, f"#{self.attributes.get('id')}", *classes]

    def all(self, name: str) -> list["Element"]:
        """By tag, .class or #id."""
        return [element for element in self.walk() if name in element.names]


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(tag, {name: value or "" for name, value in attrs})
        self.open[-1].children.append(element)
        if tag not in ("br", "hr", "img", "input", "link", "meta"):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if self.open[-1].tag == tag:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def parse(html: str) -> Element:
    parser = _Parser()
    parser.feed(html)
    return parser.open[0]


@functools.cache
def page(file: Path) -> Element:
    return parse(file.read_text(encoding="utf-8"))


def page_of(sample: Path) -> Path:
    return BOOK / sample.relative_to(ROOT) / "index.html"
