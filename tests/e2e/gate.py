"""A host compiler that stops at a gate, so that a test can act in the middle of a compile."""

import shutil

from workspace import wait_until

SCRIPT = """#!/bin/sh
case "$*" in *{pattern}*)
  echo $$ >> {folder}/arrived
  tries=0
  while [ ! -e {folder}/open ] && [ $((tries += 1)) -lt 3000 ]; do sleep 0.02; done;;
esac
exec {gcc} "$@"
"""


class Gate:
    def __init__(self, workspace, pattern="cudafe1.cpp"):
        self.folder = workspace.path / "gate"
        text = SCRIPT.format(pattern=pattern, folder=self.folder, gcc=shutil.which("gcc"))
        self.flags = ["-ccbin", workspace.write("gate/gcc", text, 0o755)]

    def arrivals(self):
        file = self.folder / "arrived"
        return [int(pid) for pid in file.read_text().split()] if file.exists() else []

    def wait_for(self, count=1):
        wait_until(lambda: len(self.arrivals()) >= count, f"{count} steps at the gate")

    def open(self):
        (self.folder / "open").touch()
