"""A real Slurm cluster of one node, on loopback, that uses nothing of the machine's own."""

import getpass
import os
import signal
import socket
import subprocess

from servers import Server, free_port
from workspace import need

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=8
PartitionName=main Nodes=node Default=YES State=UP
PartitionName=closed Nodes=node State=DOWN
"""


class Cluster(Server):
    def start(self):
        key = self.folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        files = [f"--{name}-file={self.folder}/munge.{name}" for name in ("key", "pid", "seed")]
        self.launch(need("munged"), "-F", "--force", f"--socket={self.folder}/munge.sock", *files)
        self.wait((self.folder / "munge.sock").exists)

        configuration = self.folder / "slurm.conf"
        configuration.write_text(
            CONFIGURATION.format(
                host=socket.gethostname().split(".")[0],
                user=getpass.getuser(),
                folder=self.folder,
                port=self.port,
                node_port=free_port(),
            )
        )
        self.variables = {"SLURM_CONF": str(configuration)}
        self.launch(need("slurmctld"), "-D", **self.variables)
        self.launch(need("slurmd"), "-D", "-N", "node", **self.variables)
        self.wait(lambda: self.ask("sinfo", "-hp", "main", "-o", "%T").strip() == "idle")
        return self

    def ask(self, *command):
        environment = os.environ | self.variables
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def jobs(self):
        """The states of those that have not ended."""
        return self.ask("squeue", "-h", "-o", "%T").split()

    def stop(self):
        if self.processes and self.jobs():
            self.ask("scancel", "--me")
            self.wait(lambda: not self.jobs())
        self.signal(signal.SIGTERM)
        super().stop()
