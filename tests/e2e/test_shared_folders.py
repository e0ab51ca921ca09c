"""A folder as the shared cache, and machines whose home folder is on a network file system."""

import fcntl
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from hosts import Host
from nvrtc_jobs import compiler_for, job, nvrtc_counts
from servers import Folder
from sharing import PTX, examined, faults, share
from workspace import GUARD, KERNEL, need, own_lines, wait_until

SFTP_SERVER = "/usr/lib/openssh/sftp-server"


def test_many_machines_write_to_one_folder_at_once(serve, machine):
    server = serve(Folder)
    writers = [machine(f"writer{number}", server.settings()) for number in range(4)]
    steps = "for n in 1 2; do nvcc-guard -ptx a.cu -DN=$n; done; nvcc-guard daemon stop"
    builds = [one.start("sh", "-ec", steps) for one in writers]
    assert [(build.wait(120), build.stderr.read()) for build in builds] == [(0, "")] * 4
    reader = machine("reader", server.settings())
    for number in (1, 2):
        stats = reader.counted(*PTX, f"-DN={number}")
        assert (stats["hits"], "damaged" in stats["remote"]) == (1, False)
    assert reader.read("a.ptx") == writers[0].read("a.ptx")
    assert list(server.files.rglob("*unfinished*")) == []


def test_the_folder_decides_who_may_use_its_files(serve, machine):
    server = serve(Folder)
    server.files.mkdir()
    server.files.chmod(0o2770)
    one = machine("one", server.settings())
    one.run("sh", "-ec", "umask 077; nvcc-guard -ptx a.cu; nvcc-guard daemon stop")
    modes = {(path.is_dir(), path.stat().st_mode & 0o7777) for path in server.files.rglob("*")}
    assert modes == {(True, 0o2770), (False, 0o660)}


def test_doctor_on_a_folder(serve, machine):
    server = serve(Folder)
    one = machine("one", server.settings())
    assert examined(one).startswith("ok")
    assert [path for path in server.files.rglob("*") if path.is_file()] == []
    absent = f"file://{server.folder}/not/mounted"
    assert examined(one, NVCC_GUARD_REMOTE=absent) == "address: there is no such folder"
    assert "no such folder" in faults(one.guard(*PTX, NVCC_GUARD_REMOTE=absent))[0]
    assert not (server.folder / "not").exists()


@pytest.fixture
def host(cleanup):
    def make(one, script, *arguments):
        made = Host("--mount")
        cleanup(made.stop)
        made.shell(f"mount -t tmpfs -o size=1g none /var/tmp; {script}", *arguments)
        one.enter = made.enter
        cleanup(lambda: (one.close(), setattr(one, "enter", [])))
        return made

    return make


def test_a_folder_that_cannot_be_written(serve, machine, host):
    server = serve(Folder)
    share(machine("first", server.settings()), *PTX)
    one = machine("one", server.settings())
    host(one, 'mount -o bind,ro "$1" "$1"', server.files)
    assert one.counted(*PTX)["hits"] == 1
    assert examined(one).startswith("permission")


@pytest.fixture
def node(tmp_path, machine, host, cleanup):
    """Each has its own /var/tmp, and its own sshfs mount of one home folder."""
    if not (Path(SFTP_SERVER).exists() and os.access("/dev/fuse", os.W_OK)):
        pytest.skip("a network file system needs FUSE and sftp-server")
    exported, home = tmp_path / "exported", tmp_path / "home"
    exported.mkdir()
    home.mkdir()
    project = machine("project", {})
    transport = project.write("ssh", f"#!/bin/sh\nexec {SFTP_SERVER}\n", 0o755)

    def make(name, exports=False):
        one = machine(name, {"HOME": str(home), "NVCC_GUARD_DIR": None, "XDG_CACHE_HOME": None})
        one.env["NVCC_GUARD_BASE_DIR"] = None
        one.path = project.path
        if exports:
            host(one, 'mount --bind "$1" "$2"', exported, home)
            return one
        made = host(one, ":")
        options = ["-f", "-o", f"ssh_command={transport},dir_cache=no"]
        one.mount = subprocess.Popen([*made.enter, need("sshfs"), *options, f"x:{exported}", home])
        cleanup(lambda: (one.close(), one.mount.terminate(), one.mount.wait()))
        wait_until(lambda: "sshfs" in Path(f"/proc/{made.pid}/mounts").read_text(), "the mount")
        return one

    make.state = exported / ".cache/nvcc-guard"
    return make


def uploaded(one):
    wait_until(lambda: one.stats()["remote"].get("uploads", 0) >= 2, "the uploads")


def test_nodes_with_one_home_each_have_a_daemon_and_share_results(node):
    first, second = node("first"), node("second")
    assert first.counted(*PTX)["misses"] == 1
    built = first.read("a.ptx")
    uploaded(first)
    stats = second.counted(*PTX)
    assert (stats["hits"], stats["bypasses"], stats["remote"]["hits"]) == (1, {}, 1)
    assert first.last.stderr + second.last.stderr == ""
    assert first.daemon_pid() != second.daemon_pid()
    assert [path.name for path in node.state.glob("[!.]*")] == ["node-results-1"]
    assert stats["max_size_bytes"] == 2**30 // 10
    assert examined(second).startswith("ok")

    assert second.read("a.ptx") == built

    second.guard("daemon", "stop")
    second.guard("clear")
    assert second.counted(*PTX)["hits"] == 0


def test_sharing_that_no_setting_asked_for_maps_no_paths(node, serve):
    one = node("one")
    gcc = one.write("host/gcc", f'#!/bin/sh\necho "$@" >>{one.path}/log\nexec gcc "$@"\n', 0o755)
    one.guard(*PTX, "-ccbin", gcc)
    assert "prefix-map" not in one.text("log")
    one.guard(*PTX, "-ccbin", gcc, **serve(Folder).settings())
    assert "prefix-map" in one.text("log")


def test_nodes_share_nvrtcs_results(node):
    first, second = node("first"), node("second")
    compile_job = job("13.0", KERNEL, "-arch=sm_80")
    built = compiler_for(first)(compile_job)
    first.guard("daemon", "stop")
    assert compiler_for(second)(compile_job) == built
    assert nvrtc_counts(second) == (1, 0)


def test_remote_none_keeps_a_nodes_results_to_itself(node):
    one = node("one")
    one.env["NVCC_GUARD_REMOTE"] = "none"
    share(one, *PTX)
    assert one.counted(*PTX)["hits"] == 1
    assert list(node.state.glob("[!.]*")) == []


def test_a_cache_that_is_in_the_home_folder_already_is_kept(node):
    head, compute = node("head", exports=True), node("compute")
    head.guard(*PTX, "-arch=sm_35")
    head.guard("daemon", "stop")
    (node.state / "spool").mkdir(exist_ok=True)
    (node.state / "spool/notes").write_text("the user's")
    before = {path: path.read_bytes() for path in node.state.glob("[ibs]*/**/*") if path.is_file()}
    assert json.loads(compute.guard("report", ".", "--json").stdout)["repairs"]
    assert compute.counted(*PTX, "-arch=sm_35")["hits"] == 1
    share(compute, *PTX, "-DOTHER")
    assert before
    assert {path: path.read_bytes() for path in before} == before
    assert head.counted(*PTX, "-DOTHER")["remote"]["hits"] == 1


def test_a_file_server_that_hangs_does_not_hold_up_a_build(node, tmp_path):
    one = node("one")
    one.env |= {"NVCC_GUARD_REMOTE": f"file://{tmp_path}/home", "NVCC_GUARD_DIR": str(one.state)}
    one.env["HOME"] = str(one.home)
    one.mount.send_signal(signal.SIGSTOP)
    try:
        assert "does not answer" in faults(one.guard(*PTX))[0]
    finally:
        one.mount.send_signal(signal.SIGCONT)


def test_a_daemon_on_another_machine_is_named(machine):
    one = machine("one", {})
    (one.state / "run").mkdir(parents=True, mode=0o700)
    (one.state / "run/daemon.host").write_text("login2")
    with open(one.state / "run/daemon.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        done = one.run("sh", "-ec", f"{GUARD} -ptx a.cu; {GUARD} -ptx a.cu -o b.ptx; :")
    assert "nothing is cached" in own_lines(done)[0]
    assert "runs on login2" in own_lines(done)[0]
