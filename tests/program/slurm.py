"""A private Slurm cluster of one node, on the loopback address."""

import getpass
import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from program import eventually

DAEMONS = ("munged", "slurmctld", "slurmd")


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [one.getsockname()[1] for one in sockets]


def configuration(folder):
    host = socket.gethostname().split(".")[0]
    controller_port, node_port = free_ports(2)
    return f"""
ClusterName=private
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
SlurmUser={getpass.getuser()}
SlurmdUser={getpass.getuser()}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000 State=UNKNOWN
PartitionName=all Nodes=ALL Default=YES State=UP
"""


@contextmanager
def cluster(folder):
    """Gives the environment in which Slurm's commands reach it."""
    (folder / "slurm.conf").write_text(configuration(folder))
    (folder / "munge.key").touch(0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))
    environment = {
        "PATH": os.environ["PATH"] + ":/usr/sbin",
        "SLURM_CONF": str(folder / "slurm.conf"),
    }
    munged = ["munged", "--foreground", "--force", f"--socket={folder}/munge.socket"]
    munged += [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]

    def ask(*words):
        return subprocess.run(
            words, env=environment, capture_output=True, text=True, check=False
        ).stdout

    with ExitStack() as stack:
        log = stack.enter_context((folder / "daemons.log").open("w"))
        for command in (munged, ["slurmctld", "-D"], ["slurmd", "-D"]):
            daemon = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.callback(daemon.wait, 60)
            stack.callback(daemon.terminate)
            eventually((folder / "munge.socket").exists, 30)
        eventually(lambda: ask("sinfo", "--noheader", "--format=%T").strip() == "idle", 60)
        stack.callback(eventually, lambda: not ask("squeue", "--noheader"))
        stack.callback(ask, "scancel", "--me")
        yield environment
