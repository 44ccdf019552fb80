"""A real Slurm of one node, on loopback, with its own key."""

import contextlib
import getpass
import os
import socket
import subprocess
import tempfile
from pathlib import Path

from tests.support.outside import program
from tests.support.recording import eventually

_SETTINGS = """\
ClusterName=madeup
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={folder}/munge.sock
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=3
PartitionName=all Nodes=node Default=YES State=UP
"""


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


@contextlib.contextmanager
def one_node_slurm():
    """Yields the environment in which `sbatch` reaches it."""
    munged, slurmctld, slurmd, sinfo = map(program, ("munged", "slurmctld", "slurmd", "sinfo"))
    # Not under pytest's folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        folder = Path(name)
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "slurm.conf").write_text(
            _SETTINGS.format(folder=folder, user=getpass.getuser(), ports=_free_ports())
        )
        environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}

        def start(*command):
            daemon = stack.enter_context(subprocess.Popen(command, env=environment, cwd=folder))
            stack.callback(daemon.terminate)

        files = {"socket": "munge.sock", "key-file": "key", "pid-file": "munge.pid", "seed-file": "seed"}
        start(
            munged, "--foreground", "--force", *(f"--{flag}={folder / file}" for flag, file in files.items())
        )
        eventually((folder / "munge.sock").exists)
        start(slurmctld, "-D")
        start(slurmd, "-D", "-N", "node")
        eventually(
            lambda: "idle" in subprocess.run([sinfo], env=environment, capture_output=True, text=True).stdout
        )
        yield environment
