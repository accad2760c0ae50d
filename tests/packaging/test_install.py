"""What cmake --install leaves, once it has been moved."""

import json
import os
import re
import shutil
from pathlib import Path

from harness import ROOT, load
from installing import BUILD, attempt, succeed


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir()]


def programs(prefix: Path) -> list[Path]:
    listed = load(BUILD / "bin/samples.json")["samples"]
    return [prefix / "bin/shakedown", *(prefix / "libexec/shakedown" / s["name"] for s in listed)]


def test_the_only_machine_code_is_the_command_the_samples_and_common(prefix: Path) -> None:
    code = [path for path in files_in(prefix) if path.read_bytes()[:4] in (b"\x7fELF", b"!<ar")]
    assert set(code) == {*programs(prefix), prefix / "lib/shakedown/libshakedown_common.a"}
    assert os.listdir(prefix / "bin") == ["shakedown"]


def test_no_program_needs_the_toolkit_or_can_reach_its_stubs(prefix: Path) -> None:
    for program in programs(prefix):
        dynamic = succeed("readelf", "--dynamic", program, env=os.environ | {"LC_ALL": "C"})
        assert "libc.so" in dynamic
        assert not re.search(r"\[lib(cu|nv|EGL|fmt)|stubs", dynamic), program
        assert os.fsencode(Path(os.environ["TOOLKIT_STUB"]).parent) not in program.read_bytes()
        # conda's compilers add a path to their own libstdc++.
        if "-rpath" not in os.environ.get("LDFLAGS", ""):
            assert not re.search("RPATH|RUNPATH", dynamic), program


def test_nothing_leads_back_to_where_it_was_made(prefix: Path) -> None:
    places = [os.fsencode(f"{place}/") for place in (ROOT, BUILD, prefix.with_name("first"))]
    for path in files_in(prefix):
        assert not path.is_symlink()
        # Machine code names its source files in messages, and headers are plain copies.
        if prefix / "include" not in path.parents and b"\0" not in (text := path.read_bytes()):
            assert not any(place in text for place in places), path


def test_an_ordinary_user_runs_it_from_a_read_only_place(prefix: Path) -> None:
    driver = shutil.copytree(os.environ["FAKE_DRIVER"], prefix.with_name("driver"))
    home = prefix.with_name("home")
    home.mkdir()
    succeed("chmod", "-R", "a+rwX", home, driver)
    (home / "link").symlink_to(prefix / "bin/shakedown")
    nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
    how = {"cwd": home, "env": {"LD_LIBRARY_PATH": str(driver)}, **nobody}
    succeed("chmod", "-R", "a-w", prefix)
    try:
        assert succeed("./link", "--version", **how) == f"shakedown {os.environ['VERSION']}\n"
        listed = json.loads(succeed("./link", "list", "--json", **how))
        attempt("./link", "run", "--root", home, "--out", "out.json", **how)
    finally:
        succeed("chmod", "-R", "u+w", prefix)

    # The fake driver satisfies only the doctor, so each sample ends with a diagnosis of its own.
    results = load(home / "out.json")["results"]
    assert [one["sample"] for one in results] == [one["name"] for one in listed]
    assert len(results) == len(programs(prefix)) - 1
    for one in results:
        assert one["step"].startswith("Start"), one
        assert f"{prefix}/libexec/shakedown/{one['sample']}" in one["command"]
