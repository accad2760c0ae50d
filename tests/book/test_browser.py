"""The search, in a real browser, from a folder."""

import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlencode

import pytest
from reading import BOOK, parse

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("cudaGraphLaunch", "docs/calls.html#cudaGraphLaunch"),
        ("700", "docs/cuda-errors.html#error-700"),
        ("error 700", "docs/cuda-errors.html#error-700"),
    ],
)
def test_the_first_result(tmp_path: Path, query: str, first: str) -> None:
    url = f"{(BOOK / 'search.html').as_uri()}?{urlencode({'q': query})}"
    line = [str(BROWSER), "--headless", "--no-sandbox", "--disable-background-networking"]
    line += [f"--user-data-dir={tmp_path}", "--virtual-time-budget=5000", "--dump-dom", url]
    shown = subprocess.run(line, capture_output=True, text=True, check=True, timeout=90).stdout
    (results,) = parse(shown).all("#search-results")
    assert results.all("a")[0].attributes["href"] == first
