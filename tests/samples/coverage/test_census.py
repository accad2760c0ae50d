"""The measure of coverage, with a sample that runs over the fake driver."""

import os
import subprocess
import sys
from pathlib import Path

import api_coverage

HEADER = Path(os.environ["CUDA_HEADER"])


def measure(out, *command):
    line = [sys.executable, "-B", api_coverage.__file__, "--header", HEADER, "--out", out]
    line += ["--library", os.environ["FAULT_DRIVER"], "--", *command]
    fake = {"LD_LIBRARY_PATH": os.environ["FAKE_DRIVER"]}
    return subprocess.run(line, env=os.environ | fake, capture_output=True, text=True, check=False)


def test_versions_are_folded_and_deprecated_functions_left_out():
    chapters = api_coverage.chapters_of(HEADER.read_text())
    functions = [function for chapter in chapters.values() for function in chapter]
    assert len(functions) == len(set(functions)) >= 392
    assert {"cuInit", "cuStreamGetCtx", "cuCheckpointProcessLock"} <= set(functions)
    assert not {"cuStreamGetCtx_v2", "cuCtxAttach", "cuTexRefSetArray"} & set(functions)
    assert api_coverage.plain("cuMemcpyHtoD_v2_ptds") == "cuMemcpyHtoD"
    assert api_coverage.plain("cuGraphInstantiateWithFlags") in functions


def test_a_function_counts_if_it_is_called_and_not_if_it_is_only_looked_up(tmp_path):
    done = measure(tmp_path / "page", os.environ["HOST_SAMPLE"])
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "page").read_text()
    assert "| cuMemcpyAsync | host_sample |" in page
    assert "| Driver Entry Point Access | 1 | 1 |" in page
    assert "| cuInit |  |" in page
    assert f"The samples call {page.count('| host_sample |')} of" in page


def test_a_failed_run_gives_no_figure_and_keeps_the_last(tmp_path):
    (tmp_path / "page").write_text("before")
    done = measure(tmp_path / "page", "env", "FAULT=drop:copy:1", os.environ["HOST_SAMPLE"])
    assert done.returncode == 1
    assert "No coverage was written" in done.stderr
    assert (tmp_path / "page").read_text() == "before"


def test_what_a_framework_calls_and_no_sample_does_is_named():
    chapters = {"One": ["cuA", "cuB", "cuC"]}
    page = api_coverage.page(chapters, {"cuA": {"x"}}, {"Job": {"cuA", "cuB", "cuPrivate"}})
    assert "Job calls 2, of which they miss: cuB." in page
