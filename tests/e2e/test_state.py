"""The state folder, and the commands that only look at it."""

import json
import os
import time

import history
import pytest
from workspace import BIN, GUARD, KERNEL, SHUFFLE

COMPILE = ["-ptx", "a.cu"]
FOREIGN = ["trash/draft.txt", "blobs/weights.bin", "blobs/00/notes", "probes/old", "announced/old"]


def blobs(folder):
    return [file for file in folder.glob("blobs/??/*") if len(file.name) == 40]


def plant(work, folder):
    for name in FOREIGN:
        os.utime(work.write(folder / name, "mine"), (1e9, 1e9))


def test_a_folder_with_the_users_files_keeps_them_and_their_permissions(work):
    work.write("a.cu", KERNEL)
    plant(work, work.path)
    mode = (work.path / "blobs").stat().st_mode
    work.env["NVCC_GUARD_DIR"] = str(work.path)
    work.guard(*COMPILE)
    assert work.counted(*COMPILE)["hits"] == 1
    work.guard("clear")
    assert blobs(work.path / ".nvcc-guard") == []
    assert work.counted(*COMPILE)["hits"] == 0
    assert [work.text(name) for name in FOREIGN] == ["mine"] * len(FOREIGN)
    assert (work.path / "blobs").stat().st_mode == mode


def test_a_folder_without_the_mark_is_adopted_and_only_blobs_are_deleted(work):
    work.write("a.cu", KERNEL)
    work.guard(*COMPILE)
    work.guard("daemon", "stop")
    mark = work.state / ".nvcc-guard-folder-1"
    mark.rmdir()
    plant(work, work.state)
    left = work.write(work.state / f"trash/{time.time_ns()}/ab/{'ab' * 20}", "NGB1")
    assert work.counted(*COMPILE)["hits"] == 1
    assert mark.exists() and blobs(work.state) != []
    work.guard("clear")
    assert (blobs(work.state), work.stats()["entries"], os.path.exists(left)) == ([], 0, False)
    assert all((work.state / name).exists() for name in FOREIGN)


@pytest.mark.parametrize("daemon", ["stop", "start"])
def test_clear_on_a_full_disk(work, daemon):
    work.write("a.cu", KERNEL)
    work.state.mkdir()
    script = f"""mount -t tmpfs -o size=2m none "$NVCC_GUARD_DIR"
        trap "{GUARD} daemon stop" EXIT
        {GUARD} -c a.cu && {GUARD} daemon {daemon} && ls "$NVCC_GUARD_DIR"/blobs/*/* || exit
        cat /dev/zero >"$NVCC_GUARD_DIR/filler"
        {GUARD} clear && ! ls "$NVCC_GUARD_DIR"/blobs/*/* && {GUARD} -c a.cu"""
    assert "The cache is empty" in work.run(*work.private_mounts(), "sh", "-c", script).stdout


@pytest.mark.parametrize(
    "named", ["tools/bin/nvcc", "./tools", "../work/tools/bin/nvcc", "../link"]
)
def test_commands_that_only_look_run_no_program_of_the_projects(work, named):
    work.write(
        "tools/bin/nvcc", f'#!/bin/sh\n: >"{work.path}/ran"\nexec {work.real_nvcc} "$@"\n', 0o755
    )
    (work.home / "link").symlink_to(work.path / "tools")
    work.write("nvcc-guard.toml", f'nvcc = "{named}"\n')
    work.write("a.cu", KERNEL)
    for command in (["doctor", "--json"], ["stats"], ["report", "--json"], ["config"]):
        done = work.guard(*command, ok=None, NVCC_GUARD_NVCC=None)
        assert "is left out" in done.stderr and "nvcc-guard.toml:1" in done.stderr
    assert not (work.path / "ran").exists()
    assert "is left out" not in work.guard("doctor", ok=None).stderr
    work.guard(*COMPILE, NVCC_GUARD_NVCC=None)
    assert (work.path / "ran").exists()


def test_doctor_uses_a_toolkit_outside_the_project(work):
    work.write("nvcc-guard.toml", f'nvcc = "{work.real_nvcc}"\nmax_size = 5G\t# half\n')
    found = json.loads(work.guard("doctor", "--json", ok=None, NVCC_GUARD_NVCC=None).stdout)
    assert (found["left_out"], found["toolkits"][0]["nvcc"]) == (None, work.real_nvcc)
    assert work.stats()["max_size_bytes"] == 5 << 30


@pytest.mark.parametrize(
    ("flag", "hits"),
    [
        ("-IATen/native", 1),
        ("-DKIND=native", 1),
        ("-Xcompiler=-IATen/native", 1),
        ("-Xcompiler=-O2,-march=native", 0),
    ],
)
def test_only_an_option_ties_a_result_to_the_machine(work, flag, hits):
    work.write("a.cu", KERNEL)
    work.guard(*COMPILE, flag, CUDA_VISIBLE_DEVICES="0")
    assert work.counted(*COMPILE, flag, CUDA_VISIBLE_DEVICES="1")["hits"] == hits


@pytest.mark.parametrize(("flag", "hits"), [("-I/opt/x-gpu", 1), ("-Xcompiler=-O2,-g3", 0)])
def test_only_an_option_ties_a_result_to_the_folders_name(work, flag, hits):
    work.write("a.cu", KERNEL)
    (work.home / "alias").symlink_to(work.path)
    work.guard(*COMPILE, flag, PWD=work.path)
    assert work.counted(*COMPILE, flag, PWD=work.home / "alias")["hits"] == hits


def test_a_report_of_many_pages_has_each_compile_once(work):
    work.write("s000000.cu", SHUFFLE)
    work.guard("-ptx", "s000000.cu")
    one = json.loads(work.guard("report", "--json").stdout)
    work.guard("daemon", "stop")
    history.multiply(work.state, rows=4000, sources=2000)
    for place in ([], ["."]):
        found = json.loads(work.guard("report", "--json", *place).stdout)
        assert [file["ms"] for file in found["files"]] == [2 * one["files"][0]["ms"]] * 2000
        assert found["gpus"][-1]["by_ptx"] == 4000
        assert len(found["repairs"][0]["sources"]) == len(found["repairs"][0]["places"]) == 2000
    assert work.guard("report").stdout.count("-> __shfl_sync") == 2000


def test_a_source_too_large_for_the_memory_is_named(work):
    if "san" in work.run("ldd", BIN / "nvcc-guard").stdout:
        pytest.skip("a sanitizer cannot start under a limit on address space")
    with open(work.path / "huge.cu", "wb") as file:
        file.truncate(8 << 30)
    done = work.run(
        "sh", "-c", f"ulimit -v 2000000; exec {GUARD} -ptx huge.cu -o /dev/stdout", ok=False
    )
    assert "not enough memory for huge.cu" in done.stderr
