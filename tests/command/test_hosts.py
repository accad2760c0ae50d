"""Lists of hosts, as admins write them."""

import re
import time
from pathlib import Path

import pytest
from harness import Done, made_up_run, save, shakedown


def report(folder: Path, present: list[str], hosts: object) -> Done:
    for number, host in enumerate(present):
        save(folder / f"{number}.json", made_up_run(host))
    return shakedown("report", folder, "--verbose", "--expect-hosts", hosts)


@pytest.mark.parametrize(
    ("hosts", "missing"),
    [
        ("node[01-03]", ["node03"]),
        ("node[01,09-10],gpu7", ["gpu7", "node09", "node10"]),
        ("r[1-2]n[9-10]-ib", ["r1n10-ib", "r1n9-ib", "r2n10-ib", "r2n9-ib"]),
        ("NODE01,Node02,NODE03", ["NODE03"]),
        ("node01:8 node02:8 node03:8", ["node03"]),
        ("node/node01\nnode/node03", ["node03"]),
        ("root@node01,node02.example.org.", []),
        ("node[01-02].example.org slots=8", []),
        ("hosts\nnode01 node03", ["node03"]),
        ("Node,Rack\nnode03,7", ["node03"]),
        ("Wed Dec 30 10:00:00 2026\nNODELIST NODES\nnode03 1", ["node03"]),
        ('NodeName=DEFAULT CPUs=8\nNodeName=node03 Feature="a b"', ["node03"]),
        ("PARTITION NODES NODELIST\nnew 0\nall 1 node03", ["node03"]),
        ("node01;node03;", ["node03"]),
        ('"node01","node03"', ["node03"]),
        ("NodeName=node[02-04] CPUs=8 Feature=a,b", ["node03", "node04"]),
        ("HOSTNAMES\nnode01\nnode03", ["node03"]),
        ("NAME STATUS ROLES\nnode01 Ready a,b\nnode03 NotReady <none>", ["node03"]),
        ("PARTITION AVAIL NODELIST\nall* up node[01,03],gpu7", ["gpu7", "node03"]),
        (" Host , Rack\n node03 , 7", ["node03"]),
        ("Our nodes,,\nas of Monday\n\nHost,Rack\nnode03,7\nTotal,1", ["node03"]),
        ("```csv\nHost,Rack\nnode03,7\n```", ["node03"]),
        ("node01\nhost", ["host"]),
        ('rack,"Host",note\n,"node01",new fan\n2,"node03",', ["node03"]),
    ],
)
@pytest.mark.parametrize("in_file", [False, True])
def test_spellings(tmp_path: Path, hosts: str, missing: list[str], in_file: bool) -> None:
    (tmp_path / "hosts").write_text(hosts + " # a comment\r\n", encoding="utf-8-sig")
    done = report(
        tmp_path, ["node01", "node02.example.org"], tmp_path / "hosts" if in_file else hosts
    )
    assert re.findall(r"^  (\S+): it has no result", done.stdout, re.MULTILINE) == missing
    assert done.returncode == (1 if missing else 0)


@pytest.mark.parametrize(
    "hosts",
    [
        "node7\nNAME STATUS\nnode0 Ready",
        "node[7-8],gpu1\nHost,Rack\nnode0,1",
        "n7 n8\nhost n9\nnode0",
        "login\nNAME STATUS\nnode0 Ready",
        "Login\nNAME STATUS\nnode0 Ready",
        "login,GPU1\nHost,Rack\nnode0,1",
    ],
)
def test_hosts_above_a_heading_are_not_taken_for_a_title(tmp_path: Path, hosts: str) -> None:
    done = report(tmp_path, ["node0"], hosts)
    assert (done.returncode, done.stdout) == (2, "")
    assert f'"{hosts.splitlines()[0]}" stands above a heading' in done.stderr


def test_one_result_does_not_stand_for_two_hosts(tmp_path: Path) -> None:
    done = report(tmp_path, ["gpu1"], "gpu1.east,gpu1.west")
    assert done.returncode == 1
    assert "ERROR ambiguous_host" in done.stdout
    assert "gpu1.west: the one result from gpu1 may be another host's" in done.stdout
    assert report(tmp_path, ["gpu1", "gpu1.east"], "gpu1.east,gpu1.west").returncode == 0
    assert report(tmp_path, ["gpu1.north", "gpu1.east"], "gpu1.east,gpu1.west").returncode == 1


@pytest.mark.parametrize(
    "hosts",
    [
        *("node[3-0]", "node[0-3", "node]", "node[a-c]", "node[]", "node[1-]"),
        *("node[0-999999999]", "a[0-999]b[0-999]c[0-999]", "a[1-99999],b[1-99999]"),
        *("/no/such/file", "no-such-file.txt", ",", "node/", "n[1 3]", "Nodes=n04"),
        *("Host,Rack", "(name)", "|node0|"),
    ],
)
def test_a_bad_list_is_refused_at_once(tmp_path: Path, hosts: str) -> None:
    start = time.monotonic()
    done = report(tmp_path, ["node0"], hosts)
    assert (done.returncode, done.stdout) == (2, "")
    assert hosts in done.stderr
    assert time.monotonic() - start < 5
