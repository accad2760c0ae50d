"""Each lesson as one file, with the helpers that it uses inlined by quom."""

import contextlib
import io
import re
import tempfile
from pathlib import Path

from quom import Quom, QuomError

from . import BookError
from .lessons import CPP, Lesson

_COMMON = " -I ../../../common"
_USUAL = f"nvcc -std=c++20{_COMMON} main.cu"
_OURS = re.compile(r"^#include <((?:sample|bench|core)/\S+)>", re.MULTILINE)
# What sample.cuh includes only for a lesson to use.
_OPTIONAL = ("kernels.cuh", "on_throw.cuh", "output.cuh", "owner.hpp", "partner.hpp")


def command_of(lesson: Lesson) -> str:
    """What builds its single file: the README's command, if it needs more than the usual one."""
    own = re.search(r"```sh\n(nvcc .*?)\n```", lesson.files["README.md"], re.DOTALL)
    return (own[1] if own else _USUAL).replace(_COMMON, "")


def _inlined(files: dict[str, str]) -> str:
    """quom follows only the includes that are in quotes."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(_OURS.sub(r'#include "\1"', text), encoding="utf-8")
        out = io.StringIO()
        with contextlib.redirect_stdout(None):  # it prints an empty line
            Quom(Path(folder, "main.cu"), out, include_directories=[folder])
    return out.getvalue()


def _single_file(root: Path, lesson: Lesson) -> str:
    files = {name: text for name, text in lesson.files.items() if name.endswith(CPP)}
    for header in root.glob("common/*/*"):
        if header.suffix in (".cuh", ".hpp"):
            files[f"{header.parent.name}/{header.name}"] = header.read_text(encoding="utf-8")

    # The opening comment moves down, to stand with the lesson and not above its helpers.
    opening, _, rest = files["main.cu"].partition("#include")
    includes = list(re.finditer(r"^#include.*\n", "#include" + rest, re.MULTILINE))
    end = includes[-1].end() - len("#include")
    files["main.cu"] = f"#include{rest[:end]}\n{opening}{rest[end:]}"

    used = set(re.findall(r"\bsample::(\w+)", _inlined(files | {"sample/sample.cuh": ""})))
    for optional in _OPTIONAL:
        declared = re.findall(
            r"(?m)^(?:auto|class|struct|using) (\w+)", files[f"sample/{optional}"]
        )
        if used.isdisjoint(declared):
            unused = f"#include <sample/{optional}>\n"
            files["sample/sample.cuh"] = files["sample/sample.cuh"].replace(unused, "")

    head = "".join(f"//   {line}\n" for line in command_of(lesson).splitlines())
    text = _inlined(files)
    line = (head + text[: text.index(opening)]).count("\n") + 4
    title = f"{lesson.name}. Its main file begins at line {line}, after its headers. Build it so:"
    return f"// {title}\n//\n{head}\n{text}"


def files_of(root: Path, lesson: Lesson) -> dict[str, str]:
    """The single file, and any other source that its command names."""
    named = re.findall(r"\w+\.cu\b", command_of(lesson))
    others = {
        name: text for name, text in lesson.files.items() if name in named and name != "main.cu"
    }
    try:
        return {"main.cu": _single_file(root, lesson)} | others
    except QuomError as error:
        raise BookError(f"{lesson.folder} cannot be made a single file: {error.args[0]}") from error


def write(root: Path, lessons: list[Lesson], out: Path) -> None:
    """A folder for each."""
    for lesson in lessons:
        (out / lesson.name).mkdir(parents=True, exist_ok=True)
        for name, text in files_of(root, lesson).items():
            (out / lesson.name / name).write_text(text, encoding="utf-8")
