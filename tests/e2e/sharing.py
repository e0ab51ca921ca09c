"""Fixtures for machines that share results. A machine is a workspace."""

import json

import pytest
from servers import PASSWORD
from workspace import KERNEL, Workspace, own_lines, toolkit

SOURCE = '#include "value.h"\nconst char *where = __FILE__;\n' + KERNEL.replace("1", "VALUE")
PTX = ["-ptx", "a.cu"]


@pytest.fixture
def cleanup():
    steps = []
    yield steps.append
    for step in reversed(steps):
        step()


@pytest.fixture
def serve(tmp_path, cleanup):
    def start(kind):
        server = kind(tmp_path / kind.__name__)
        cleanup(server.stop)
        return server.start()

    return start


@pytest.fixture
def machine(tmp_path, cleanup):
    def make(name, settings):
        (tmp_path / name).mkdir()
        one = Workspace(tmp_path / name).use(toolkit("13.0"))
        cleanup(one.close)
        for variable in [*one.env]:
            if variable.startswith("AWS_") or variable.lower().endswith("_proxy"):
                del one.env[variable]
        one.env |= {"NVCC_GUARD_BASE_DIR": str(one.path), "HOME": str(one.home)} | settings
        one.write("value.h", "#define VALUE 41\n")
        one.write("a.cu", SOURCE)
        return one

    return make


def share(one, *arguments):
    done = one.guard(*arguments)
    assert done.stderr + one.guard("daemon", "stop").stderr == ""


def faults(done):
    return [line for line in own_lines(done) if "shared cache" in line]


def examined(one, **changes):
    """What doctor says of the shared cache."""
    done = one.guard("doctor", "--json", ok=None, **changes)
    found = json.loads(done.stdout)
    outcome = found["remote"]["outcome"]
    problems = [one["id"] for one in found["problems"] if one["id"].startswith("remote")]
    assert problems == ([] if outcome == "ok" else [f"remote-{outcome}"])
    assert PASSWORD not in done.stdout + done.stderr
    return f"{outcome}: {found['remote']['detail']}"
