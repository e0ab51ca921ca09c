"""Whatever happens to the cache, the build succeeds with the right object.

How long it waits is measured by tests/bench.
"""

import os
import shutil
import signal
import socket
import sqlite3
import struct
import threading
from contextlib import closing

import pytest
from gate import Gate
from workspace import BIN, GUARD, KERNEL, SHUFFLE, is_running, wait_until

COMPILE = ["-cubin", "a.cu"]


@pytest.fixture
def ready(work):
    work.write("a.cu", KERNEL)
    work.nvcc(*COMPILE, "-o", "expected.cubin")
    return work


def builds(work, *prefix, **changes):
    (work.path / "a.cubin").unlink(missing_ok=True)
    assert work.run(*prefix, GUARD, *COMPILE, **changes).stderr == ""
    assert work.read("a.cubin") == work.read("expected.cubin")


def caches_again(work):
    builds(work)
    assert work.counted(*COMPILE)["hits"] == 1


def finishes(work, process, gate):
    gate.open()
    assert (process.wait(60), process.stderr.read()) == (0, "")
    work.nvcc("-c", "a.cu", "-o", "expected.o")
    assert work.bare_object("a.o") == work.bare_object("expected.o")


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_the_daemon_is_killed_or_frozen_mid_compile(ready, fault):
    daemon, gate = ready.daemon_pid(), Gate(ready, "-E*a.cu")
    process = ready.start(GUARD, *gate.flags, "-c", "a.cu")
    gate.wait_for()
    os.kill(daemon, fault)
    try:
        finishes(ready, process, gate)
        builds(ready)
    finally:
        if fault == signal.SIGSTOP:
            os.kill(daemon, signal.SIGCONT)
    assert ready.stats()["bypasses"]["no-daemon"] >= 1
    caches_again(ready)


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_the_wrapper_that_others_wait_on_is_killed_or_frozen(ready, fault):
    gate = Gate(ready)
    command = [GUARD, *gate.flags, "-c", "a.cu"]
    first = ready.start(*command, NVCC_GUARD_JOBS="1")
    gate.wait_for()
    second = ready.start(*command, NVCC_GUARD_JOBS="1")
    wait_until(lambda: " 2 clients" in ready.guard("daemon", "status").stdout, "the second wrapper")
    os.killpg(first.pid, fault)
    finishes(ready, second, gate)


@pytest.mark.parametrize("damage", ["overwritten", "cut", "emptied", "tables dropped"])
def test_a_corrupt_index(ready, damage):
    builds(ready)
    ready.guard("daemon", "stop")
    file = ready.state / "index/index.sqlite"
    content = file.read_bytes()
    if damage == "tables dropped":
        with closing(sqlite3.connect(file)) as index:
            index.execute("DROP TABLE entries")
    else:
        damaged = {
            "overwritten": content[:4096] + b"\xa5" * (len(content) - 4096),
            "cut": content[:5000],
        }
        file.write_bytes(damaged.get(damage, b"junk"))
    caches_again(ready)


@pytest.mark.parametrize("damage", ["flipped", "cut", "missing"])
def test_corrupt_blobs(ready, damage):
    builds(ready)
    blobs = list((ready.state / "blobs").glob("*/*"))
    assert blobs
    for blob in blobs:
        content = bytearray(blob.read_bytes())
        content[len(content) * 2 // 3] ^= 1
        blob.unlink()
        if damage != "missing":
            blob.write_bytes(content if damage == "flipped" else content[:30])
    caches_again(ready)


@pytest.mark.parametrize("mount", ["size=4k", "size=200k", "ro"])
def test_a_full_or_read_only_disk(ready, mount):
    ready.state.mkdir()
    if ready.run("unshare", "-rm", "mount", "-t", "tmpfs", "none", ready.state, ok=None).returncode:
        pytest.skip("a small file system needs a mount namespace")
    script = f'mount -t tmpfs -o {mount} none "$NVCC_GUARD_DIR" && "$@" && rm a.cubin && "$@"'
    script += '; status=$?; "$1" daemon stop >/dev/null 2>&1; exit $status'
    builds(ready, "unshare", "-rm", "sh", "-c", script, "sh")


@pytest.mark.parametrize("blocked", ["", "blobs", "index", "run", "probes"])
def test_a_folder_that_cannot_be_made(ready, blocked):
    (ready.state / blocked).parent.mkdir(exist_ok=True)
    (ready.state / blocked).write_text("in the way")
    builds(ready)
    builds(ready)
    assert (ready.state / blocked).read_text() == "in the way"


def test_the_folder_is_deleted_under_a_running_daemon(ready):
    builds(ready)
    old = ready.daemon_pid()
    shutil.rmtree(ready.state)
    caches_again(ready)
    wait_until(lambda: not is_running(old), "the old daemon to leave")


def test_a_long_path(ready):
    ready.env["NVCC_GUARD_DIR"] = str(ready.home / ("long " * 40) / ("é" * 100))
    caches_again(ready)


def test_no_home(ready):
    # The state then goes under /tmp, so the test needs a /tmp of its own.
    if ready.run("unshare", "-rm", "true", ok=None).returncode:
        pytest.skip("a private /tmp needs a mount namespace")
    script = 'mkdir -p /tmp/nvcc-guard-0 && mount -t tmpfs none /tmp/nvcc-guard-0 && "$@" && "$@"'
    script += ' && "$1" stats --json > stats; status=$?; "$1" daemon stop >/dev/null; exit $status'
    builds(
        ready,
        "unshare",
        "-rm",
        "sh",
        "-c",
        script,
        "sh",
        HOME=None,
        NVCC_GUARD_DIR=None,
        XDG_CACHE_HOME=None,
    )
    assert '"hits": 1' in ready.text("stats")


def test_repairs_work_with_no_daemon_program(work):
    shutil.copytree(BIN.parent / "share", work.home / "alone/share")
    (work.home / "alone/bin").mkdir()
    work.write("a.cu", SHUFFLE)
    work.run(shutil.copy(GUARD, work.home / "alone/bin"), "-arch=sm_35", *COMPILE)
    assert work.stats()["bypasses"] == {"no-daemon": 1}


def test_64_wrappers_race_to_start_the_daemon(ready):
    ready.write("a.c", "int x;\n")
    processes = [ready.start(GUARD, "-c", "a.c", "-o", f"{n}.o") for n in range(64)]
    assert [(p.wait(120), p.stderr.read()) for p in processes] == [(0, "")] * 64
    ready.nvcc("-c", "a.c")
    assert {ready.read(f"{n}.o") for n in range(64)} == {ready.read("a.o")}
    daemons = ready.run("pgrep", "-f", f"nvcc-guardd --dir {ready.state}").stdout.split()
    assert daemons == [str(ready.daemon_pid())]


def header(version, kind, size):
    return b"NVCG" + struct.pack("<HHI", version, kind, size)


def foreign_daemon(work, version):
    """Refuses all but Stop, as a daemon of another release does. Returns the kinds that it got."""
    (work.state / "run").mkdir(parents=True, mode=0o700)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(work.state / "run/daemon.sock"))
    listener.listen()
    kinds = []

    def serve():
        with listener, listener.accept()[0] as client:
            while 2 not in kinds and (request := client.recv(12)):
                _, kind, size = struct.unpack("<HHI", request[4:])
                client.recv(size)
                kinds.append(kind)
                if kind == 2:
                    listener.close()
                client.sendall(header(version, 2 if kind == 2 else 3, 1) + b"\1")

    threading.Thread(target=serve, daemon=True).start()
    return kinds


def test_an_older_daemon_is_replaced(ready):
    kinds = foreign_daemon(ready, 0)
    caches_again(ready)
    assert kinds == [10, 2]


def test_a_newer_daemon_is_left_alone(ready):
    kinds = foreign_daemon(ready, 99)
    builds(ready)
    assert 2 not in kinds
    assert ready.stats()["bypasses"] == {"no-daemon": 1}


def test_a_newer_index_is_left_alone(ready):
    builds(ready)
    ready.guard("daemon", "stop")
    file = ready.state / "index/index.sqlite"
    with closing(sqlite3.connect(file)) as index:
        index.execute("PRAGMA user_version = 99")
    before = file.read_bytes()
    builds(ready)
    assert "from a newer nvcc-guard" in ready.guard("stats", ok=False).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize("junk", [b"GET / HTTP/1.1\r\n", header(2, 11, 2**31), header(2, 11, 99)])
def test_the_daemon_outlives_bad_messages(ready, junk):
    daemon = ready.daemon_pid()
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(ready.state / "run/daemon.sock"))
        client.sendall(junk)
        caches_again(ready)
    assert ready.daemon_pid() == daemon


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGTERM)],
)
def test_an_interrupt_leaves_no_process_and_no_output(ready, send, number):
    gate = Gate(ready)
    process = ready.start(GUARD, *gate.flags, "-c", "a.cu", "-MD")
    gate.wait_for()
    send(process.pid, number)
    assert process.wait(30) == -number
    wait_until(
        lambda: ready.run("pgrep", "-g", str(process.pid), "-r", "RSDT", ok=None).returncode,
        "its steps to end",
        5,
    )
    assert sorted(os.listdir(ready.path)) == ["a.cu", "expected.cubin", "gate"]
    assert os.listdir(ready.tmp) == []


def test_only_the_owner_can_reach_the_socket_and_the_store(ready):
    ready.state.mkdir(mode=0o755)
    builds(ready, "sh", "-c", 'umask 0; "$@"', "sh")
    modes = {entry.name: entry.stat().st_mode & 0o777 for entry in ready.state.iterdir()}
    assert {"run", "blobs", "index"} <= set(modes)
    assert set(modes.values()) == {0o700}


@pytest.mark.skipif(os.geteuid() != 0, reason="acting as another user needs root")
def test_the_daemon_hangs_up_on_another_user(ready):
    def answer():
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(f"/proc/self/fd/{path}")
            try:
                client.sendall(header(1, 1, 1) + b"\1")
                return client.recv(4)
            except OSError:
                return b""

    ready.daemon_pid()
    (ready.state / "run/daemon.sock").chmod(0o777)
    path = os.open(ready.state / "run/daemon.sock", os.O_PATH)
    assert answer() == b"NVCG"
    os.seteuid(65534)
    try:
        assert answer() == b""
    finally:
        os.seteuid(0)
        os.close(path)


def test_endless_options_files_are_refused(work):
    work.write("loop", "-optf loop")
    assert "loop: options files nest more than 15" in work.guard("-optf", "loop", ok=False).stderr
    assert "hold more than 16 MiB" in work.guard("-optf", "/dev/zero", ok=False).stderr
