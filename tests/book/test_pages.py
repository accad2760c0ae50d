"""Each lesson's page holds what its sample's files say."""

import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from reading import ROOT, SAMPLES, Element, page, page_of

every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"\]\([^)]*\)", "", text))


@every_sample
def test_every_line_of_the_source_is_shown(sample: Path) -> None:
    files = [*sorted(sample.glob("[0-9]*")), *sample.glob(f"{sample.name}.cuh"), sample / "main.cu"]
    for listing, file in zip(page(page_of(sample)).all(".listing"), files, strict=True):
        expect_every_line(listing, file)


def expect_every_line(listing: Element, file: Path) -> None:
    shown = {int(line.attributes["data-line"]): line.text for line in listing.all(".line")}
    notes = "".join(note.text for note in listing.all(".notes")).replace("`", "")
    assert list(shown) == sorted(shown)
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if number in shown:
            assert shown[number] == f"{line}\n"
        elif line not in ("", "// The test."):
            assert line.lstrip().startswith("//")
            comment = line.lstrip("/ ").replace("`", "")
            assert "".join(comment.split()) in "".join(notes.split())


@every_sample
def test_every_step_is_shown_beside_its_code(sample: Path) -> None:
    (article,) = page(page_of(sample)).all("article")
    (section,) = re.findall(r"(?s)## Steps(.*?)\n## ", (sample / "README.md").read_text())
    steps = re.findall(r"(?m)^(\d+)\. (.*(?:\n +.*)*)", section)
    assert steps
    for number, text in steps:
        rows = [row for row in article.all(".row") if f'"{number}. ' in row.all("pre")[0].text]
        assert letters(text) in letters(rows[0].all(".notes")[0].text if rows else article.text)


@every_sample
def test_only_the_test_is_folded_and_not_in_the_first_hour(sample: Path) -> None:
    *headers, listing = page(page_of(sample)).all(".listing")
    assert not any(header.all("details") for header in headers)
    lines = (sample / "main.cu").read_text().splitlines()
    if "// The test." not in lines:
        assert listing.all("details") == []
        return
    (fold,) = listing.all("details")
    begins = lines.index("// The test.") + 1
    below = [line for line in listing.all(".line") if int(line.attributes["data-line"]) > begins]
    assert fold.all(".line") == below
    hour = re.findall(r"(?m)^\d+\. \[(\w+)\]", (ROOT / "docs/first-hour.md").read_text())
    assert ("open" in fold.attributes) == (sample.name in hour)


@every_sample
def test_every_source_that_the_command_names_is_offered(sample: Path) -> None:
    (box,) = page(page_of(sample)).all(".downloads")
    links = [file.all("a")[0].attributes for file in box.all(".file")]
    files = {link["download"]: unquote(link["href"].partition(",")[2]) for link in links}
    command = box.all("pre")[0].text
    assert files.keys() == set(re.findall(r"\w+\.cu\b", command))
    assert command.splitlines() == re.findall(r"(?m)^//   (.*)", files["main.cu"].split("\n\n")[0])
    assert files.pop("main.cu").endswith((sample / "main.cu").read_text()[-50:])
    assert all(text == (sample / name).read_text() for name, text in files.items())


@every_sample
def test_each_mistake_shows_its_edit_and_folds_its_answer(sample: Path) -> None:
    (exercise,) = page(page_of(sample)).all("#exercise")
    answers = re.findall(r"(?s)--target \w+\.\w+\n(.*?)```", (sample / "README.md").read_text())
    assert len(answers) == (sample / "CMakeLists.txt").read_text().count("add_mistake(")
    folds, edits = exercise.all("details"), exercise.all(".highlight-diff")
    for answer, fold, edit in zip(answers, folds, edits, strict=True):
        assert fold.all("pre")[0].text == answer
        assert "open" not in fold.attributes
        assert edit.all(".gd") or edit.all(".gi")


def test_what_explains_an_answer_is_folded_with_it() -> None:
    (exercise,) = page(page_of(ROOT / "samples/basics/vector_add")).all("#exercise")
    assert "189 threads" in exercise.all("details")[0].text


@every_sample
def test_diagrams_are_drawn_and_the_reference_is_linked(sample: Path) -> None:
    (article,) = page(page_of(sample)).all("article")
    pictures = [page_of(sample).parent / image.attributes["src"] for image in article.all("img")]
    assert len(pictures) == len(re.findall(r"```mermaid|!\[", (sample / "README.md").read_text()))
    assert all(ElementTree.parse(picture).findall(".//{*}text") for picture in pictures)
    assert any("nvidia" in link.attributes["href"] for link in article.all("a"))


@every_sample
def test_the_dim_lines_are_whole_statements(sample: Path) -> None:
    dim = "".join(line.text for line in page(page_of(sample)).all(".harness"))
    code = re.sub(r'"(?:[^"\\]|\\.)*"|//.*', "", dim)
    assert "sample::main(" in code
    assert (code.count("("), code.count("{")) == (code.count(")"), code.count("}"))


@pytest.mark.parametrize(
    ("text", "dim"),
    [
        ("#include <sample/sample.cuh>", True),
        ("#include <cuda/launch>", False),
        ('run.step("1.', True),
        ("cudaGetErrorName(thrown));", True),  # the second line of a check
        ("const sample::output<unsigned> out", True),
        ("cuda::launch(stream, sample::distribute", False),
        ("run.expect(cudaGetLastError() == last", False),  # it holds the call that is taught
        ("throw cuda::cuda_error", False),
    ],
)
def test_what_is_harness(text: str, dim: bool) -> None:
    lines = page(page_of(ROOT / "samples/basics/error_handling")).all(".line")
    (line,) = (line for line in lines if text in line.text)
    assert (".harness" in line.names) == dim
