"""cicc and ptxas on a real Slurm cluster. A task prolog makes its node misbehave."""

import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from cluster import Cluster
from workspace import GUARD, KERNEL, SHUFFLE, gencode, own_lines, wait_until

OLD = "namespace { __device__ int hidden; }\n" + SHUFFLE.replace("{", "{ int unused; hidden++;")
CUBIN = ["-cubin", "a.cu"]


@pytest.fixture(scope="module")
def cluster():
    # The paths of sockets must be short.
    with tempfile.TemporaryDirectory() as folder:
        running = Cluster(Path(folder, "slurm"))
        try:
            yield running.start()
        finally:
            running.stop()


@pytest.fixture
def login(work, cluster):
    work.env |= cluster.variables | {
        "NVCC_GUARD_EXECUTOR": "slurm",
        "NVCC_GUARD_SLURM_MIN_SECONDS": "0",
        "NVCC_GUARD_SLURM_WAIT_SECONDS": "60",
    }
    work.write("a.cu", KERNEL)
    yield work
    wait_until(lambda: not cluster.jobs(), "the jobs to end")
    assert list(work.state.glob("scratch/*")) == []


def on_the_node(workspace, name, script):
    """Puts a program on the PATH that the node's script is given."""
    workspace.write(f"node/{name}", f"#!/bin/sh\n{script}\n", 0o755)
    prolog = f"#!/bin/sh\necho export PATH={workspace.path}/node:$PATH\n"
    workspace.env["NVCC_GUARD_SLURM_OPTIONS"] = (
        f"--task-prolog={workspace.write('prolog', prolog, 0o755)}"
    )


def falls_back(workspace, reason, **changes):
    stats = workspace.counted(*CUBIN, **changes)
    assert stats["remote"] == {"slurm_fallbacks": 2}
    (warning,) = own_lines(workspace.last)
    assert reason in warning
    built = workspace.read("a.cubin")
    workspace.nvcc(*CUBIN)
    assert built == workspace.read("a.cubin")


@pytest.mark.parametrize("source", [OLD, "static " + KERNEL], ids=["repaired", "no-symbol"])
def test_objects_from_the_cluster_are_the_same_bytes(login, source):
    login.write("a.cu", source)
    command = ["-dc", "a.cu", *gencode(80, 90)]
    here = login.guard(*command, NVCC_GUARD_EXECUTOR="local", NVCC_GUARD_CACHE="off")
    expected = login.read("a.o")
    assert login.counted(*command)["remote"]["slurm_steps"] >= 4
    assert (login.read("a.o"), login.last.stderr) == (expected, here.stderr)


@pytest.mark.parametrize("outer", ["salloc -n 4", "srun -c 4"])
def test_inside_an_allocation_steps_are_job_steps(login, outer):
    on_the_node(login, "b2sum", f'echo $SLURM_JOB_ID >>{login.path}/ids; exec /usr/bin/b2sum "$@"')
    login.run(*outer.split(), GUARD, "-fatbin", "a.cu", *gencode(80, 90))
    assert login.stats()["remote"] == {"slurm_steps": 4}
    assert len(set(login.text("ids").split())) == 1


def test_short_steps_and_those_with_line_tables_stay_here(login):
    assert login.counted(*CUBIN, NVCC_GUARD_SLURM_MIN_SECONDS="30")["remote"] == {}
    assert login.counted(*CUBIN, "-lineinfo")["remote"] == {}


def test_an_error_in_the_code_is_nvccs_own(login):
    login.write("a.cu", "no code\n")
    assert login.guard(*CUBIN, ok=False).stderr == login.nvcc(*CUBIN, ok=False).stderr


def test_a_node_with_another_toolkit(login):
    on_the_node(
        login,
        "b2sum",
        f'case $(readlink /proc/$$/fd/0) in */cicc) echo other;; *) {shutil.which("b2sum")} "$@";; esac',  # noqa: E501
    )
    falls_back(login, "does not have the same")


def test_a_node_that_does_not_see_the_scratch_folder(login):
    prolog = login.write("prolog", f"#!/bin/sh\nrm {login.state}/scratch/*/*.ii\n", 0o755)
    falls_back(login, "set slurm_scratch", NVCC_GUARD_SLURM_OPTIONS=f"--task-prolog={prolog}")


def test_a_job_that_is_killed(login):
    on_the_node(login, "b2sum", "scancel $SLURM_JOB_ID; sleep 20")
    falls_back(login, "Slurm")


def test_a_node_that_falls_silent(login):
    on_the_node(login, "sleep", "exec /bin/sleep 40")
    on_the_node(login, "b2sum", "exec /bin/sleep 40")
    falls_back(login, "silent", NVCC_GUARD_SLURM_WAIT_SECONDS="5")


def test_a_queue_that_stalls(login):
    options = {"NVCC_GUARD_SLURM_OPTIONS": "-p closed", "NVCC_GUARD_SLURM_WAIT_SECONDS": "2"}
    falls_back(login, "did not start", **options)


def test_options_that_slurm_refuses(login):
    falls_back(login, "nvalid partition", NVCC_GUARD_SLURM_OPTIONS="--partition=none")


@pytest.mark.parametrize("state", ["PENDING", "RUNNING"])
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_jobs_end_with_the_compile(login, cluster, state, how):
    on_the_node(login, "b2sum", f"touch {login.path}/begun.$$; exec sleep 100")
    if state == "PENDING":
        login.env["NVCC_GUARD_SLURM_OPTIONS"] = "-p closed"
    process = login.start(GUARD, "-c", "a.cu", *gencode(80, 90))
    wait_until(lambda: cluster.jobs() == [state] * 2, "both jobs")
    wait_until(lambda: state == "PENDING" or len(list(login.path.glob("begun.*"))) == 2, "steps")
    if how == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    assert process.wait() == -(signal.SIGKILL if how == "kill" else signal.SIGINT)
    wait_until(lambda: not cluster.jobs(), "the jobs to be cancelled")
    assert not (login.path / "a.o").exists()
    if how == "kill":
        shutil.rmtree(login.state / "scratch")
