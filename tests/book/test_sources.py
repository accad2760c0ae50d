"""A book of one lesson: awkward text stays text, and a fault in the sources is named."""

import subprocess
from pathlib import Path

import pytest
from reading import book, page

AWKWARD = "<script>a</script> &amp; *b* __g__ [c](d) | {ref}"
LESSON = "samples/topic/one"
FILES = {
    "README.md": "# Top\n\n[A folder](extra), and std::vector<int>.\n",
    "extra/notes.txt": f"```\n{AWKWARD}\n",
    "samples/topic/README.md": "# All\n\nEverything.\n\n<!-- made: lessons -->\n<!-- end -->\n",
    "docs/first-hour.md": f"# First\n\n1. [one](../{LESSON})\n",
    "docs/reading-a-sample.md": "# Reading\n",
    "docs/paths.md": "# Paths\n",
    "docs/error-codes.md": "# Codes\n",
    "docs/new/page.md": "# Found by pattern\n",
    "samples/basics/error_handling/notes.txt": "The indexes link to this folder.\n",
    "common/sample/owner.hpp": "// And to this file.\n",
    "starter/README.md": "# Also found\n",
    f"{LESSON}/main.cu": f'// {AWKWARD}\nvoid f() {{\n  run.step("1. </pre>{AWKWARD}");\n}}\n',
    f"{LESSON}/CMakeLists.txt": f'add_sample(one ORDER 5 SUMMARY "{AWKWARD}") # ORDER 0\n'
    'add_mistake(slip REPLACE "step(\\"1." WITH [[<b>"]])\n',
    f"{LESSON}/README.md": "# one\n\nIt.\n\n## Steps\n\n1. Step.\n\n## Exercise\n\nTry.\n\n"
    f"```text\n$ cmake --target one.slip\n{AWKWARD}\n```\n",
}


def make(folder: Path, changes: dict[str, str]) -> subprocess.CompletedProcess[str]:
    for name, text in (FILES | changes).items():
        (folder / "top" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "top" / name).write_text(text)
    return book(folder / "top", "site", folder / "work", folder / "out")


def test_text_stays_text_and_new_pages_are_found(tmp_path: Path) -> None:
    done = make(tmp_path, {})
    assert done.returncode == 0, done.stderr
    for name, times in {
        f"{LESSON}/index.html": 6,  # a comment, a line, the edit's two, the answer, the summary
        "docs/lessons.html": 1,
        "extra/notes.txt.html": 1,
    }.items():
        (article,) = page(tmp_path / "out" / name).all("article")
        assert article.text.count(AWKWARD) == times
        assert article.all("script") == article.all("b") == []
    front = page(tmp_path / "out/index.html")
    assert "std::vector<int>" in front.text
    assert "Found by pattern" in front.all(".sidebar-tree")[0].text
    assert "Also found" in front.all(".sidebar-tree")[0].text


@pytest.mark.parametrize(
    ("name", "added", "says"),
    [
        ("docs/paths.md", "[a](gone.md)", "docs/paths.md links to docs/gone.md"),
        ("docs/paths.md", "[a](../../work)", "docs/paths.md links to ../work"),
        ("docs/paths.md", "[a](first-hour.md#gone)", "gone"),
        ("docs/paths.md", "```mermaid\nnonsense\n```", "docs/paths.md: a diagram"),
        ("docs/first-hour.md", "2. [two](paths.md)", "no sample two"),
        (f"{LESSON}/README.md", "## Pitfalls\n\nIt gives error 12345.", "no error 12345"),
        (f"{LESSON}/main.cu", 'step("1.', "main.cu must have this once"),
        ("samples/topic/two/CMakeLists.txt", "add_sample(two)", "samples/topic/two needs"),
    ],
)
def test_a_fault_is_named(tmp_path: Path, name: str, added: str, says: str) -> None:
    done = make(tmp_path, {name: f"{FILES.get(name, '')}\n{added}\n"})
    assert done.returncode == 1
    assert says in done.stderr
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_topic_needs_an_introduction(tmp_path: Path) -> None:
    copy = {name.replace("topic", "other"): text for name, text in FILES.items() if LESSON in name}
    assert "samples/other needs a README.md" in make(tmp_path, copy).stderr


def test_a_folder_that_is_not_a_book_is_kept(tmp_path: Path) -> None:
    (tmp_path / "out").mkdir()
    (tmp_path / "out/mine").touch()
    assert "not replaced" in make(tmp_path, {}).stderr
    assert (tmp_path / "out/mine").exists()
