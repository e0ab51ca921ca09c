"""A real Slurm cluster: a login host and two nodes with GPUs, each in a network namespace.

They are joined only to each other, and use nothing of the machine's own.
"""

import os
import signal
import socket
import subprocess

from hosts import Host
from servers import Server
from workspace import need

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(10.0.0.254)
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobs
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1000
GresTypes=gpu
SlurmdParameters=config_overrides
NodeName=n1 NodeAddr=10.0.0.1 CPUs=4 RealMemory=16000 Gres=gpu:1
NodeName=n2 NodeAddr=10.0.0.2 CPUs=4 RealMemory=16000 Gres=gpu:1
PartitionName=main Nodes=n1,n2 Default=YES State=UP
PartitionName=single Nodes=n1 State=UP
PartitionName=closed Nodes=n1,n2 State=DOWN
"""

LOGIN = """
ip link set lo up
ip link add switch type bridge
ip address add 10.0.0.254/24 dev switch
ip link set switch up
"""
CABLE = "ip link add $1 type veth peer name eth0 netns $2; ip link set $1 master switch up"
NODE = "ip link set lo up; ip address add 10.0.0.$1/24 dev eth0; ip link set eth0 up"


class Cluster(Server):
    def __init__(self, folder):
        super().__init__(folder)
        self.hosts = {}
        self.variables = {"SLURM_CONF": str(folder / "slurm.conf")}

    def start(self):
        need("ip")
        key = self.folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        files = [f"--{name}-file={self.folder}/munge.{name}" for name in ("key", "pid", "seed")]
        self.launch(need("munged"), "-F", "--force", f"--socket={self.folder}/munge.sock", *files)
        self.wait((self.folder / "munge.sock").exists)

        (self.folder / "gres.conf").write_text("Name=gpu File=/dev/zero\n")
        (self.folder / "slurm.conf").write_text(
            CONFIGURATION.format(host=socket.gethostname().split(".")[0], folder=self.folder)
        )
        self.login = self.hosts["login"] = Host("--net")
        self.login.shell(LOGIN)
        self.launch(*self.login.enter, need("slurmctld"), "-D", **self.variables)
        for number, name in enumerate(["n1", "n2"], 1):
            node = self.hosts[name] = Host("--net")
            self.login.shell(CABLE, name, node.pid)
            node.shell(NODE, number)
            self.launch(*node.enter, need("slurmd"), "-D", "-N", name, **self.variables)
        self.wait(lambda: self.ask("sinfo", "-hp", "main", "-o", "%T").strip() == "idle")
        return self

    def plug(self, node, connected):
        self.login.shell("ip link set $1 $2", node, "up" if connected else "down")

    def ask(self, *command):
        return subprocess.run(
            [*self.login.enter, *command],
            env=os.environ | self.variables,
            capture_output=True,
            text=True,
        ).stdout

    def jobs(self):
        """The states of those that have not ended."""
        return self.ask("squeue", "-h", "-o", "%T").split()

    def stop(self):
        if self.hosts and self.jobs():
            self.ask("scancel", "--me")
            self.wait(lambda: not self.jobs())
        self.signal(signal.SIGTERM)
        super().stop()
        for host in self.hosts.values():
            # A step on a node that was cut off tries to reach the controller for ever.
            host.end_what_shares_its_network()
            host.stop()
