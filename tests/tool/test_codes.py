"""docs/error-codes.md has a row for every code in the sources, and for no other."""

import re

from harness import ROOT

# A code follows a status, opens an entry in a table of advice, or is passed by name.
SPELLINGS = [
    r'status::\w+,\s*"(\w+)"',
    r'status::\w+,\s*\w+ \? "(\w+)" : "\w+"',
    r'status::\w+,\s*\w+ \? "\w+" : "(\w+)"',
    r'\bcuda(?:Error\w+|Success),\s*"([a-z_]+)",\s*"',
    r'\b(?:advice\{|advise\(|failed\(|regress\()\s*"(\w+)"',
    r'\.code = "(\w+)"',
]


def found_in(folders: list[str], spellings: list[str]) -> set[str]:
    files = [file for folder in folders for file in (ROOT / folder).rglob("*")]
    sources = [file for file in files if file.suffix in (".cpp", ".hpp", ".cu", ".cuh")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in sources)
    return {code for spelling in spellings for code in re.findall(spelling, text)}


def test_the_page_is_complete() -> None:
    page = (ROOT / "docs/error-codes.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| [^|]+ \| [^|]+ \|$", page, re.MULTILINE)
    assert sorted(rows) == sorted(found_in(["common", "samples", "tools"], SPELLINGS))


def test_every_code_that_the_tool_gives_has_advice() -> None:
    given = found_in(["tools"], [r'\b(?:advise|failed|regress)\(\s*"(\w+)"'])
    assert given == found_in(["tools"], [r'\badvice\{\s*"(\w+)"'])
