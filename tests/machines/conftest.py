import os
from pathlib import Path

import pytest
from workspace import Workspace, toolkit


@pytest.fixture
def machine(tmp_path):
    """A workspace in which no setting names an nvcc."""
    workspace = Workspace(tmp_path)
    yield workspace
    workspace.close()


@pytest.fixture
def on_path(machine):
    def put(version):
        machine.env["PATH"] = f"{Path(toolkit(version)).parent}{os.pathsep}{machine.env['PATH']}"
        return machine

    return put
