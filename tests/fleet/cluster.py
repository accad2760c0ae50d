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
IDLE = {"n1": "idle", "n2": "idle"}


class Cluster:
    def __init__(self, folder: Path, gres: dict[str, str] | None = None) -> None:
        """With `gres`, jobs share nodes, and each node has two GPUs that are only device files."""
        assert os.environ.get("ISOLATED"), "only isolate_slurm.sh may start this"
        for name in [n for n in os.environ if n.startswith(("SLURM", "SBATCH", "SINFO", "SQUEUE"))]:
            del os.environ[name]
        socket.sethostname("head")
        self.folder = folder
        self.gres = gres or {}
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        for hook in ("health-check", "prolog", "epilog", "reboot"):
            self.set_hook(hook, "true")
        for number in range(2):
            (folder / f"nvidia{number}").symlink_to(("/dev/null", "/dev/zero")[number])
        Path("/etc/slurm/gres.conf").write_text(
            f"Name=gpu File={folder}/nvidia[0-1]\n" * bool(gres)
        )
        Path("/etc/slurm/cgroup.conf").unlink(missing_ok=True)
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(os.urandom(128))
        Path("/etc/slurm/slurm.conf").write_text(self.settings())

        files = [f"--{name}-file={folder}/{name}" for name in ("key", "pid", "seed")]
        self.start(
            "munged", "munged", "--foreground", "--force", f"--socket={folder}/munge", *files
        )
        self.wait_until((folder / "munge").exists)
        self.start("slurmctld", "slurmctld", "-D")
        for node in HOSTS:
            (folder / node).mkdir()
            self.boot(node)
        self.wait_for(n1="idle", n2="idle")

    def boot(self, node: str, *flags: str) -> None:
        script = 'hostname "$0" && exec slurmd -D -N "$@"'
        self.start(node, "unshare", "--uts", "sh", "-c", script, HOSTS[node], node, *flags)

    def halt(self, name: str) -> None:
        daemon = self.daemons.pop(name)
        daemon.kill()
        daemon.wait()

    def settings(self) -> str:
        nodes = "\n".join(
            f"NodeName={node} NodeHostname={host} NodeAddr=127.0.0.1 Port={7001 + number}"
            + (f" CPUs=4 RealMemory=1000 Gres={self.gres[node]}" if self.gres else "")
            for number, (node, host) in enumerate(HOSTS.items())
        )
        kinds = sorted(
            {one.split(":")[0] for each in self.gres.values() for one in each.split(",")}
        )
        sharing = f"""
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core_Memory
            DefMemPerCPU=10
            GresTypes={",".join(kinds)}
            Prolog={self.folder}/prolog
            Epilog={self.folder}/epilog
        """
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
            HealthCheckProgram={self.folder}/health-check
            HealthCheckInterval=1
            RebootProgram={self.folder}/reboot
            {sharing if self.gres else ""}
            {nodes}
            PartitionName=all Nodes=ALL Default=YES
        """

    def start(self, name: str, *command: str) -> None:
        with (self.folder / f"{name}.log").open("w") as log:
            self.daemons[name] = subprocess.Popen(command, stdout=log, stderr=log)

    def stop(self) -> None:
        succeed("scancel", "--user=root")
        self.wait_for_jobs()
        for name in reversed(list(self.daemons)):
            self.halt(name)

    def set_hook(self, hook: str, line: str) -> None:
        draft = self.folder / "draft"
        draft.write_text(f"#!/bin/sh\n{line}\n")
        draft.chmod(0o755)
        draft.rename(self.folder / hook)

    def show(self, field: str) -> dict[str, str]:
        lines = attempt("sinfo", "--noheader", "--Node", f"--format=%N {field}").stdout.splitlines()
        return {node: value for node, _, value in (line.partition(" ") for line in lines)}

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline or any(
                d.poll() is not None for d in self.daemons.values()
            ):
                logs = [log.read_text()[-2000:] for log in sorted(self.folder.glob("*.log"))]
                raise AssertionError("\n\n".join(["Slurm did not get there:", *logs]))
            time.sleep(0.1)

    def wait_for(self, **states: str) -> None:
        self.wait_until(lambda: states.items() <= self.show("%T").items())

    def wait_for_jobs(self) -> None:
        self.wait_until(lambda: not succeed("squeue", "--noheader"))

    def occupy(self, node: str, *flags: str) -> str:
        line = ["--parsable", f"--nodelist={node}", "--output=/dev/null", "--wrap=sleep 300"]
        job = succeed("sbatch", *line, *flags).strip()
        self.wait_until(lambda: succeed("squeue", "-h", "-j", job, "-o", "%T").strip() == "RUNNING")
        return job
