"""Machines made of namespaces. Each lasts as long as a process that the test holds."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from workspace import need


class Host:
    def __init__(self, *kinds):
        """The kinds are options of both unshare and nsenter, such as --net."""
        command = [need("unshare"), *kinds, "sh", "-c", "echo; exec cat"]
        self.holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pid = self.holder.pid
        if not self.holder.stdout.readline():
            self.stop()
            pytest.skip("a second machine needs namespaces, and so root")
        self.enter = [need("nsenter"), "-t", str(self.pid), *kinds]

    def shell(self, script, *arguments):
        subprocess.run([*self.enter, "sh", "-ec", script, "sh", *map(str, arguments)], check=True)

    def end_what_shares_its_network(self):
        own = os.readlink(f"/proc/{self.pid}/ns/net")
        assert own != os.readlink("/proc/self/ns/net")
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if int(process.name) != self.pid and os.readlink(process / "ns/net") == own:
                    os.kill(int(process.name), signal.SIGKILL)

    def stop(self):
        self.holder.communicate()
