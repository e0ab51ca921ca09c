"""What a compile does not have to do again."""

import os
import shutil

import pytest
from workspace import GUARD, KERNEL, SHUFFLE, gencode

HOST = "int twice(int x) { return 2 * x; }\n"


@pytest.mark.parametrize("source", [KERNEL, SHUFFLE], ids=["modern", "old"])
def test_targets_are_cached_one_by_one(work, source):
    work.write("a.cu", source)
    work.guard(*gencode(75, 80, 86), "-c", "a.cu")
    assert work.programs_started_by(*gencode(75, 80, 86), "-c", "a.cu") == {}
    added = work.programs_started_by(*gencode(75, 80, 86, 90), "-c", "a.cu")
    assert (added["cicc"], added["ptxas"], added["cudafe++"]) == (1, 1, 0)
    dropped = work.programs_started_by(*gencode(75, 90), "-c", "a.cu")
    assert dropped["ptxas"] == 0
    # The error that leads to a repair is kept only for the target that met it first.
    assert dropped["cicc"] <= (0 if source == KERNEL else 2)


def test_an_added_target_costs_one_cicc_on_each_toolkit(each):
    each.write("a.cu", KERNEL)
    each.guard(*gencode(80), "-c", "a.cu")
    ran = each.counted(*gencode(75, 80), "-c", "a.cu")["ran"]
    assert (ran["cicc"], ran["ptxas"]) == (1, 1)


def test_moved_lines_need_no_device_compile_and_host_edits_no_ptxas(work):
    flags = [*gencode(75, 80), "-c", "a.cu"]
    work.write("a.cu", KERNEL + HOST)
    work.guard(*flags)
    work.write("a.cu", "// A comment.\n" + "\n" * 20 + KERNEL + "/* Another. */\n  " + HOST)
    ran = work.counted(*flags)["ran"]
    assert (ran["cicc"], ran["ptxas"]) == (0, 0)
    work.write("a.cu", KERNEL + HOST.replace("2 *", "3 *"))
    assert work.counted(*flags)["ran"]["ptxas"] == 0


def test_a_touch_an_undone_edit_and_another_output_all_hit(work):
    work.write("a.cu", KERNEL)
    work.guard("-ptx", "a.cu", "-o", "one.ptx")
    work.write("a.cu", KERNEL + HOST)
    work.guard("-ptx", "a.cu", "-o", "one.ptx")
    work.write("a.cu", KERNEL)
    assert work.counted("-ptx", "a.cu", "-o", "two.ptx")["hits"] == 1


def test_a_debug_build_is_cached(work):
    work.write("a.cu", KERNEL)
    work.guard("-G", "-g", "-c", "a.cu")
    assert work.counted("-G", "-g", "-c", "a.cu")["hits"] == 1


def test_eight_identical_compiles_at_once_are_compiled_once(work):
    work.write("a.cu", KERNEL)
    # With a dependency file each is a command of its own, and only the steps are shared.
    for flags in (["-DONE"], ["-Dk=other", "-MD"]):
        work.guard("stats", "--zero")
        command = [GUARD, *gencode(75, 80), *flags, "-c", "a.cu", "-o"]
        assert [p.wait() for p in [work.start(*command, f"{n}.o") for n in range(8)]] == [0] * 8
        assert len({work.read(f"{n}.o") for n in range(8)}) == 1
        assert sum(s["misses"] for s in work.stats()["steps"] if s["step"] == "cicc") == 2


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        (KERNEL, ["-c"]),
        (KERNEL, ["-c", "-G", "-g"]),
        ("namespace { __global__ void k() {} }\nstatic int once = (k<<<1, 1>>>(), 0);\n", ["-dc"]),
        (
            "namespace { __global__ void k() {} }\nstatic int once = (k<<<1, 1>>>(), 0);\n",
            ["-cubin"],
        ),
        ("namespace { __global__ void k() {} }\nstatic int once = (k<<<1, 1>>>(), 0);\n", ["-ptx"]),
    ],
    ids=["plain", "debug", "no-external-symbol", "cubin", "ptx"],
)
def test_the_same_inputs_give_the_same_bytes_by_every_route(work, source, flags):
    work.write("a.cu", source)
    results = set()
    for changes in ({"JOBS": "8"}, {"JOBS": "1", "CACHE": "off"}):
        work.guard(
            *flags, "a.cu", "-o", "out", **{"NVCC_GUARD_" + k: v for k, v in changes.items()}
        )
        results.add(work.read("out"))
    assert len(results) == 1


def test_eviction_keeps_the_cache_to_its_size_and_clear_empties_it(work):
    def on_disk():
        return sum(file.stat().st_size for file in (work.state / "blobs").rglob("*/*"))

    def compile_file(number):
        return work.counted("-c", f"{number}.c", NVCC_GUARD_MAX_SIZE="210K")["hits"]

    for number in range(4):
        work.write(f"{number}.c", f'char data[] = "{os.urandom(60_000).hex()}";\n')
    assert [compile_file(n) for n in (0, 1, 2, 0, 3, 0, 1)] == [0, 0, 0, 1, 0, 1, 0]
    assert 100_000 < on_disk() <= work.stats()["size_bytes"] <= 210 * 1024
    work.guard("clear")
    assert (on_disk(), work.stats()["entries"], compile_file(1)) == (0, 0, 0)


def test_cache_off_starts_no_daemon_and_stores_nothing(work):
    work.write("a.cu", SHUFFLE)
    work.guard("-cubin", "a.cu", NVCC_GUARD_CACHE="off")
    assert work.guard("daemon", "status", ok=False).returncode == 3
    stats = work.stats()
    assert (stats["entries"], stats["bypasses"]) == (0, {"cache-off": 1})


def test_side_outputs_are_written_every_time(work):
    work.write("a.cu", KERNEL + HOST)
    flags = ["-c", "a.cu", "-g", "-Xcompiler", "--coverage,-gsplit-dwarf", "-o", "out/a.o"]
    for _ in range(2):
        (work.path / "out").mkdir()
        stats = work.counted(*flags)
        assert sorted(os.listdir(work.path / "out")) == ["a.dwo", "a.gcno", "a.o"]
        shutil.rmtree(work.path / "out")
    assert (stats["bypasses"], stats["ran"]["cicc"]) == ({"host-option": 1}, 0)


def test_nvccs_own_warnings_are_replayed(work):
    work.write("a.cu", KERNEL)
    flags = ["-arch=sm_75", "-arch=sm_80", "-ptx", "a.cu"]
    expected = work.nvcc(*flags).stderr
    assert "redefinition" in expected
    assert [work.guard(*flags).stderr for _ in range(2)] == [expected] * 2
    assert work.stats()["hits"] == 1
