"""A real Slurm of two nodes, on the loopback of the namespaces that isolate_slurm.sh makes."""

from __future__ import annotations

import os
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from installing import attempt, succeed

# As at some sites, Slurm's names for the nodes are not their host names.
HOSTS = {"n1": "alpha", "n2": "beta"}


class Cluster:
    def __init__(self, folder: Path) -> None:
        assert os.environ.get("ISOLATED"), "only isolate_slurm.sh may start this"
        for name in [n for n in os.environ if n.startswith(("SLURM", "SBATCH", "SINFO", "SQUEUE"))]:
            del os.environ[name]
        socket.sethostname("head")
        self.folder = folder
        self.daemons: list[subprocess.Popen[bytes]] = []
        self.health_check = folder / "health-check"
        self.check_health_with("true")
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(os.urandom(128))
        Path("/etc/slurm/slurm.conf").write_text(self.settings())

        files = [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed")]
        self.start(
            "munged", "munged", "--foreground", "--force", f"--socket={folder}/munge", *files
        )
        self.wait_until((folder / "munge").exists)
        self.start("slurmctld", "slurmctld", "-D")
        for node, host in HOSTS.items():
            (folder / node).mkdir()
            script = 'hostname "$0" && exec slurmd -D -N "$1"'
            self.start(node, "unshare", "--uts", "sh", "-c", script, host, node)
        self.wait_for(n1="idle", n2="idle")

    def settings(self) -> str:
        nodes = "\n".join(
            f"NodeName={node} NodeHostname={host} NodeAddr=127.0.0.1 Port={7001 + number}"
            for number, (node, host) in enumerate(HOSTS.items())
        )
        return f"""
            ClusterName=test
            SlurmctldHost=head(127.0.0.1)
            AuthInfo=socket={self.folder}/munge
            StateSaveLocation={self.folder}
            SlurmctldPidFile={self.folder}/slurmctld.pid
            SlurmdPidFile={self.folder}/%n.pid
            SlurmdSpoolDir={self.folder}/%n
            ProctrackType=proctrack/linuxproc
            MailProg=/bin/true
            SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
            SlurmdParameters=config_overrides
            HealthCheckProgram={self.health_check}
            HealthCheckInterval=1
            {nodes}
            PartitionName=all Nodes=ALL Default=YES
        """

    def start(self, name: str, *command: str) -> None:
        with (self.folder / f"{name}.log").open("w") as log:
            self.daemons.append(subprocess.Popen(command, stdout=log, stderr=log))

    def stop(self) -> None:
        succeed("scancel", "--user=root")
        self.wait_for_jobs()
        for daemon in reversed(self.daemons):
            daemon.kill()
            daemon.wait()

    def check_health_with(self, line: str) -> None:
        draft = self.folder / "draft"
        draft.write_text(f"#!/bin/sh\n{line}\n")
        draft.chmod(0o755)
        draft.rename(self.health_check)

    def show(self, field: str) -> dict[str, str]:
        lines = attempt("sinfo", "--noheader", "--Node", f"--format=%N {field}").stdout.splitlines()
        return {node: value for node, _, value in (line.partition(" ") for line in lines)}

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline or any(d.poll() is not None for d in self.daemons):
                logs = [log.read_text()[-2000:] for log in sorted(self.folder.glob("*.log"))]
                raise AssertionError("\n\n".join(["Slurm did not get there:", *logs]))
            time.sleep(0.1)

    def wait_for(self, **states: str) -> None:
        self.wait_until(lambda: states.items() <= self.show("%T").items())

    def wait_for_jobs(self) -> None:
        self.wait_until(lambda: not succeed("squeue", "--noheader"))

    def occupy(self, node: str) -> str:
        line = ["--parsable", f"--nodelist={node}", "--output=/dev/null", "--wrap=sleep 300"]
        job = succeed("sbatch", *line).strip()
        self.wait_for(**{node: "allocated"})
        return job
