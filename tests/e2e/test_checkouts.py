"""Results that hold wherever a checkout, or one of pip's folders, happens to be."""

import shutil

import pytest
from workspace import GUARD, KERNEL

SOURCE = """#include <cassert>
#include <cstdio>
#include "value.h"
__global__ void k(int *p) { int unused; assert(p); *p = VALUE; }
int main() { puts(__FILE__); puts(header); }
"""
HEADER = "#define VALUE 1\nstatic const char *header = __FILE__;\n"


def check_out(workspace, name):
    workspace.write(f"{name}/src/a.cu", SOURCE)
    workspace.write(f"{name}/include/value.h", HEADER)
    (workspace.path / name / "build").mkdir()
    return workspace.path / name


def build(workspace, root, *flags):
    return workspace.counted(
        *["-c", root / "src/a.cu", f"-I{root}/include", "-MD", "-o", root / "build/a.o", *flags],
        cwd=root / "build",
        NVCC_GUARD_BASE_DIR=str(root),
    )


def test_two_checkouts_share_a_result_that_names_neither(each):
    one, two = check_out(each, "one"), check_out(each, "deeper/two")
    build(each, one, "-g")
    assert build(each, two, "-g")["hits"] == 1
    assert f"{two}/src/a.cu(4): warning" in each.last.stderr
    assert str(each.path).encode() not in each.read(two / "build/a.o")
    rule = each.text(two / "build/a.d")
    assert rule.startswith(f"{two}/build/a.o : {two}/src/a.cu")
    assert str(one) not in rule
    each.guard("a.o", cwd=two / "build")
    assert each.run("./a.out", cwd=two / "build").stdout.split() == [
        "../src/a.cu",
        "../include/value.h",
    ]


@pytest.mark.parametrize("flag", ["-G", "-lineinfo", '-DDATA=\\"{root}/data\\"'])
def test_a_result_that_must_name_its_checkout_is_not_shared(work, flag):
    one, two = check_out(work, "one"), check_out(work, "two")
    for root in (one, two):
        work.write(root / "include/value.h", HEADER + "#ifdef DATA\nconst char *d = DATA;\n#endif")
        assert build(work, root, flag.format(root=root))["hits"] == 0
    assert str(one).encode() not in work.read(two / "build/a.o")


def test_a_word_in_a_path_is_not_an_option_that_records_paths(work):
    hits = [build(work, check_out(work, name), "-Xcompiler=-I/walton")["hits"] for name in "ab"]
    assert hits == [0, 1]


def test_without_base_dir_paths_stay_as_they_are(work):
    root = check_out(work, "one")
    work.guard(root / "src/a.cu", f"-I{root}/include")
    assert work.run("./a.out").stdout.split()[0] == f"{root}/src/a.cu"


def test_a_reinstall_hits_though_pip_builds_in_a_new_folder(work):
    for suffix in ("a1b2c3d4", "z9y8x7w6"):
        source = work.write(f"pip-req-build-{suffix}/a.cu", '#include "torch.h"\n' + KERNEL)
        header = work.write(f"pip-build-env-{suffix}/overlay/torch.h", "\n")
        command = ["nvcc", "-c", source, "-I", header.removesuffix("/torch.h"), "-o", f"{source}.o"]
        work.run(GUARD, "run", *command, cwd=f"pip-req-build-{suffix}")
    assert work.stats()["hits"] == 1


def test_a_script_that_finds_its_compiler_on_path(work):
    work.write("a.cpp", "int main() { return VALUE; }\n")
    script = work.write("mpicxx", '#!/bin/sh\nexec g++ "$@"\n', 0o755)
    for value in (3, 4):
        inner = f'#!/bin/sh\nexec {shutil.which("g++")} -DVALUE={value} "$@"\n'
        work.write(f"{value}/g++", inner, 0o755)
        path = f"{work.path}/{value}:{work.env['PATH']}"
        work.guard("-c", "a.cpp", "-ccbin", script, PATH=path, NVCC_GUARD_BASE_DIR=".")
        work.run("g++", "a.o")
        assert work.run("./a.out", ok=False).returncode == value
