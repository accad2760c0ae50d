"""The samples and the chapters, as their own files describe them."""

import re
from dataclasses import dataclass
from pathlib import Path

from . import BookError, markdown

CPP = (".cu", ".cuh", ".cpp", ".hpp")


@dataclass(frozen=True)
class Mistake:
    summary: str
    file: str
    before: str
    after: str


@dataclass(frozen=True)
class Lesson:
    folder: Path  # from the top folder, as is every path in a page
    order: int
    summary: str
    needs: list[str]  # only what many readers lack
    mistakes: dict[str, Mistake]
    files: dict[str, str]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def readme(self) -> Path:
        return self.folder / "README.md"

    @property
    def sections(self) -> dict[str, str]:
        return markdown.sections_of(self.files["README.md"])

    @property
    def code(self) -> str:
        return "\n".join(text for name, text in self.files.items() if name.endswith(CPP))

    def link(self, page: Path, fragment: str = "") -> str:
        target = self.readme if fragment else self.folder
        return f"[{self.name}]({markdown.path_from(page, target)}{fragment})"


@dataclass(frozen=True)
class Chapter:
    page: Path
    title: str
    summary: str  # its first paragraph
    lessons: list[Lesson]


def lessons_of(chapters: list[Chapter]) -> list[Lesson]:
    return [lesson for chapter in chapters for lesson in chapter.lessons]


def _commands(cmake: str) -> list[list[str]]:
    """Each command of a CMakeLists.txt, as its name and then its arguments."""
    words = re.finditer(
        r'#.*|(?P<command>\w+)\s*\(|"(?P<quoted>(?:[^"\\]|\\(?s:.))*)"'
        r'|\[(?P<level>=*)\[\n?(?P<bracket>(?s:.*?))\](?P=level)\]|(?P<bare>[^\s()"]+)',
        cmake,
    )
    escapes = {"n": "\n", "t": "\t", "\n": ""}
    commands: list[list[str]] = []
    for word in words:
        if word["command"]:
            commands.append([word["command"]])
        elif word["quoted"] is not None:
            plain = re.sub(r"(?s)\\(.)", lambda m: escapes.get(m[1], m[1]), word["quoted"])
            commands[-1].append(plain)
        elif not word[0].startswith("#"):
            commands[-1].append(word["bare"] or word["bracket"])
    return commands


def _value(command: list[str], keyword: str, default: str = "") -> str:
    return command[command.index(keyword) + 1] if keyword in command[:-1] else default


def _read_lesson(root: Path, folder: Path) -> Lesson:
    files = {
        file.name: file.read_text(encoding="utf-8")
        for file in sorted((root / folder).iterdir())
        if file.suffix in (*CPP, ".md", ".txt", ".py")
    }
    commands = _commands(files["CMakeLists.txt"])
    sample = next((command for command in commands if command[0] == "add_sample"), [])
    if not _value(sample, "ORDER").isdigit() or not {"README.md", "main.cu"} <= files.keys():
        raise BookError(f"{folder} needs a main.cu, a README.md, and an ORDER in add_sample()")
    needs = {
        "ARCHITECTURE": f"sm_{_value(sample, 'ARCHITECTURE')}",
        "two_gpus": "two GPUs",
        "CUDAX": "CUDA Experimental",
    }
    mistakes = {
        command[1]: Mistake(
            _value(command, "SUMMARY"),
            _value(command, "FILE", "main.cu"),
            _value(command, "REPLACE"),
            _value(command, "WITH"),
        )
        for command in commands
        if command[0] == "add_mistake"
    }
    return Lesson(
        folder,
        int(_value(sample, "ORDER")),
        _value(sample, "SUMMARY"),
        [words for keyword, words in needs.items() if keyword in sample],
        mistakes,
        files,
    )


def _read_chapter(root: Path, topic: Path, folders: list[Path]) -> Chapter:
    lessons = [_read_lesson(root, folder) for folder in folders]
    page = topic / "README.md"
    if not (root / page).exists():
        raise BookError(f"{topic} needs a README.md, which introduces its chapter")
    title, _, rest = (root / page).read_text(encoding="utf-8").partition("\n\n")
    summary = " ".join(rest.partition("\n\n")[0].split()).removesuffix(".")
    lessons.sort(key=lambda lesson: (lesson.order, lesson.name))
    return Chapter(page, title.removeprefix("# "), summary, lessons)


def read_chapters(root: Path) -> list[Chapter]:
    """A topic's folder is a chapter. They stand in the ORDER of their first lessons."""
    topics: dict[Path, list[Path]] = {}
    for file in root.glob("samples/*/*/CMakeLists.txt"):
        folder = file.parent.relative_to(root)
        topics.setdefault(folder.parent, []).append(folder)
    chapters = [_read_chapter(root, topic, folders) for topic, folders in topics.items()]
    return sorted(chapters, key=lambda chapter: (chapter.lessons[0].order, chapter.page))
