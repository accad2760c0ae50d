"""The packaging rules, around one small program. portable/ tests the real packages."""

import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, Done
from installing import CMAKE, attempt, succeed

CPACK = Path(CMAKE).with_name("cpack")
THIS_GLIBC = str(os.confstr("CS_GNU_LIBC_VERSION")).split()[1]
PLAIN = "int main() {}"
THROWS = "int main(int count, char**) { if (count > 1) throw count; }"
STATIC = "-static-libstdc++ -static-libgcc"


def pack(folder: Path, source: str, glibc: str, flags: str = STATIC, kind: str = "TGZ") -> Done:
    (folder / "main.cpp").write_text(source)
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(small VERSION 1.2.3 LANGUAGES CXX)
        add_executable(small main.cpp)
        install(TARGETS small DESTINATION libexec/shakedown)
        install(FILES [[{ROOT}/LICENSE]] [[{ROOT}/packaging/THIRD-PARTY.md]]
                DESTINATION share/doc/shakedown)
        install(DIRECTORY [[{ROOT}/packaging/licenses]] DESTINATION share/doc/shakedown)
        include([[{ROOT}/cmake/Package.cmake]])
    """)
    options = [f"-DSHAKEDOWN_GLIBC={glibc}", f"-DCMAKE_EXE_LINKER_FLAGS={flags}"]
    succeed(CMAKE, "-S", folder, "-B", folder / "build", *options)
    succeed(CMAKE, "--build", folder / "build")
    return attempt(CPACK, "-G", kind, cwd=folder / "build")


@pytest.mark.parametrize(
    ("source", "glibc", "flags", "excess"),
    [
        (PLAIN, "2.2", STATIC, "GLIBC_2."),
        (THROWS, THIS_GLIBC, "", "libstdc++.so.6"),
        (PLAIN, THIS_GLIBC, f"{STATIC} -Wl,-rpath,/opt/toolkit", "/opt/toolkit"),
    ],
    ids=["symbol", "library", "path"],
)
def test_a_program_that_needs_more_is_refused(
    tmp_path: Path, source: str, glibc: str, flags: str, excess: str
) -> None:
    done = pack(tmp_path, source, glibc, flags)
    assert done.returncode != 0
    assert excess in done.stderr.partition("libexec/shakedown/small needs")[2], done.stderr
    assert not list(tmp_path.glob("build/*.tar.gz"))


def test_nothing_is_refused_unless_a_glibc_is_named(tmp_path: Path) -> None:
    assert pack(tmp_path, THROWS, "", "").returncode == 0
    assert list(tmp_path.glob("build/*.tar.gz"))


# conda's compilers put a path into every program, for which it is rightly refused.
@pytest.mark.skipif("-rpath" in os.environ.get("LDFLAGS", ""), reason="conda's compiler")
@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="no dpkg")
def test_the_deb_names_its_glibc_and_holds_the_licences(tmp_path: Path) -> None:
    done = pack(tmp_path, THROWS, THIS_GLIBC, kind="DEB")
    assert done.returncode == 0, done.stderr
    (deb,) = tmp_path.glob("build/*.deb")
    assert succeed("dpkg-deb", "--field", deb, "Depends") == f"libc6 (>= {THIS_GLIBC})\n"

    succeed("dpkg-deb", "--extract", deb, tmp_path / "root")
    found = (tmp_path / "root/usr/share/doc/shakedown/copyright").read_bytes()
    for text in [ROOT / "LICENSE", *(ROOT / "packaging/licenses").iterdir()]:
        by_reference = text.name == "GPL-3.0.txt"
        assert (b"common-licenses/GPL-3" if by_reference else text.read_bytes()) in found, text
