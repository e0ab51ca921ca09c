"""Under run, C and C++ files that use CUDA's headers are cached."""

from pathlib import Path

import pytest
from workspace import GUARD

OLD = '#include <cuda_runtime.h>\n#include "own.h"\nint f() { return cudaThreadExit() + OWN; }\n'
MODERN = OLD.replace("cudaThreadExit", "cudaDeviceReset")


@pytest.fixture
def host(work):
    work.write("last/own.h", "#define OWN 1\n")
    work.write("first/other.h", "")
    return work


def build(work, *more, folder=".", file="a.cpp"):
    """Returns the object, and the hits and misses."""
    toolkit = Path(work.real_nvcc).resolve().parents[1]
    words = f"-I{work.path}/first -I{work.path}/last -I{toolkit}/include {' '.join(more)}"
    work.guard("stats", "--zero")
    work.run(GUARD, "run", "sh", "-c", f"cd {folder} && gcc {words} -c $PWD/{file} -o a.o")
    steps = work.stats()["steps"]
    counts = [(one["hits"], one["misses"]) for one in steps if one["step"] == "host-file"]
    return (work.path / folder / "a.o").read_bytes(), next(iter(counts), (0, 0))


@pytest.mark.parametrize("source", [OLD, MODERN], ids=["repaired", "modern"])
@pytest.mark.parametrize(("file", "rule"), [("a.cpp", "-MMD"), ("a.c", "-MD")])
def test_a_file_hits_until_what_it_reads_changes(host, source, file, rule):
    host.write(file, source)
    first, counts = build(host, rule, file=file)
    assert counts == (0, 1)
    listed = host.text("a.d")
    for name in ("a.o", "a.d"):
        (host.path / name).unlink()
    assert build(host, rule, file=file) == (first, (1, 0))
    assert host.text("a.d") == listed
    seen = {first}
    for name, value in (("last/own.h", 2), ("first/own.h", 3)):
        host.write(name, f"#define OWN {value}\n")
        changed, counts = build(host, rule, file=file)
        assert counts == (0, 1) and changed not in seen
        seen.add(changed)
    assert build(host, rule, "-O2", file=file)[1] == (0, 1)


def test_a_new_folder_of_pips_is_a_hit(host):
    for folder, wanted in (("pip-req-build-one", (0, 1)), ("pip-req-build-two", (1, 0))):
        host.write(f"{folder}/a.cpp", OLD + "const char* name = __FILE__;\n")
        made, counts = build(host, "-g", "-MMD", folder=folder)
        assert counts == wanted and b"pip-req-build" not in made
        assert folder in host.text(f"{folder}/a.d")


@pytest.mark.parametrize(("compiler", "file"), [("g++", "a.cpp"), ("nvcc", "a.cu")])
def test_so_it_is_where_the_object_is_named_by_the_sources_path(work, compiler, file):
    headers = Path(work.real_nvcc).resolve().parents[1] / "include"
    made = "$PWD/build/temp.linux$PWD"
    script = f"mkdir -p {made} && {compiler} -I{headers} -MD -MF {made}/a.d"
    script += f" -c $PWD/{file} -o {made}/a.o"
    for folder in ("pip-req-build-one", "pip-req-build-two"):
        work.write(f"{folder}/{file}", "#include <cuda_runtime.h>\nconst char* name = __FILE__;\n")
        work.guard("stats", "--zero")
        work.run(GUARD, "run", "sh", "-c", f"cd {folder} && {script}")
    stats = work.stats()
    counts = [stats, *stats["steps"]]
    assert [sum(one[name] for one in counts) for name in ("hits", "misses")] == [1, 0]
    rule = next((work.path / folder).rglob("a.d")).read_text()
    assert rule.count(folder) == 3 and "pip-req-build-one" not in rule


def test_a_file_without_cuda_is_not_kept(host):
    host.write("a.cpp", "int f() { return 1; }\n")
    assert [build(host)[1] for _ in range(2)] == [(0, 0)] * 2
