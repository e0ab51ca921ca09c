"""Steps run side by side only on spare capacity. The gate holds each target's preprocessing."""

import os
import time

import pytest
from gate import Gate
from workspace import GUARD, KERNEL, gencode, need, wait_until

CORES = len(os.sched_getaffinity(0))
needs_two_cores = pytest.mark.skipif(CORES < 2, reason="needs two cores")


@pytest.fixture
def gate(work):
    work.write("a.cu", KERNEL)
    gate = Gate(work, "-E*a.cu")
    gate.command = [GUARD, *gate.flags, *gencode(75, 80, 86), "-M", "a.cu", "-o", "a.d"]
    return gate


def steps_at_once(gate, expected):
    gate.wait_for(expected)
    # Time for one too many to show.
    time.sleep(0.5)
    return len(gate.arrivals())


@pytest.mark.parametrize(
    ("flags", "changes", "expected"),
    [
        ([], {"NVCC_GUARD_JOBS": "1"}, 1),
        ([], {"NVCC_GUARD_JOBS": "3"}, 3),
        (["-t3"], {}, 3),
        ([], {"MAKEFLAGS": " -j1"}, 1),
        ([], {"NVCC_GUARD_CACHE": "off"}, 1),
    ],
)
def test_limits_that_the_user_sets(work, gate, flags, changes, expected):
    process = work.start(*gate.command, *flags, **changes)
    assert steps_at_once(gate, expected) == expected
    gate.open()
    assert process.wait(60) == 0


@needs_two_cores
def test_wrappers_share_the_cores(work, gate):
    two_cores = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]
    first = work.start(*two_cores, *gate.command)
    assert steps_at_once(gate, 2) == 2
    second = work.start(*two_cores, *gate.command, "-DOTHER")
    assert steps_at_once(gate, 3) == 3
    gate.open()
    assert (first.wait(60), second.wait(60)) == (0, 0)


@needs_two_cores
@pytest.mark.parametrize("variable", ["MAKEFLAGS", "CARGO_MAKEFLAGS"])
def test_a_fifo_jobserver_lends_and_gets_back_its_token(work, gate, variable):
    fifo = work.home / "jobs"
    os.mkfifo(fifo)
    tokens = os.open(fifo, os.O_RDWR | os.O_NONBLOCK)
    process = work.start(*gate.command, **{variable: f"-j8 --jobserver-auth=fifo:{fifo}"})
    assert steps_at_once(gate, 1) == 1
    os.write(tokens, b"x")
    assert steps_at_once(gate, 2) == 2
    gate.open()
    assert process.wait(60) == 0
    assert os.read(tokens, 10) == b"x"
    os.close(tokens)


@needs_two_cores
def test_makes_jobserver_is_honoured(work, gate):
    hold = "touch held; n=0; while [ -e held ] && [ $$((n += 1)) -lt 3000 ]; do sleep 0.02; done"
    work.write("Makefile", f"all: hold a\nhold:\n\t{hold}\na:\n\t+{' '.join(gate.command)}\n")
    make = work.start("make", "-sj2")
    wait_until((work.path / "held").exists, "the other job")
    assert steps_at_once(gate, 1) == 1
    (work.path / "held").unlink()
    assert steps_at_once(gate, 2) == 2
    gate.open()
    assert (make.wait(60), make.stderr.read()) == (0, "")


@needs_two_cores
@pytest.mark.parametrize("jobs", [1, 2])
def test_cargos_jobserver_is_honoured(work, gate, jobs):
    program, *arguments = (f'"{word}"' for word in gate.command)
    run = f"std::process::Command::new({program}).args([{', '.join(arguments)}]).status()"
    work.write("Cargo.toml", '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n')
    work.write("build.rs", f"fn main() {{ assert!({run}.unwrap().success()); }}\n")
    work.write("src/lib.rs", "")
    cargo = work.start(need("cargo"), "check", "--offline", "--quiet", f"-j{jobs}")
    assert steps_at_once(gate, jobs) == jobs
    gate.open()
    assert (cargo.wait(60), cargo.stderr.read()) == (0, "")
