"""Machines made of namespaces. Each lasts as long as a process that the test holds."""

import subprocess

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

    def stop(self):
        self.holder.communicate()
