"""A step is not reused where its result shows line numbers, times or the object's own names."""

import os
import re

import pytest
from workspace import KERNEL


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("__global__ void k(int *p) { *p = __builtin_LINE(); }", []),
        ("#include <cassert>\n__global__ void k(int *p) { assert(p); }", []),
        ('__device__ char text[] = R"(a\n@\nb)";', []),
        (KERNEL, ["-lineinfo"]),
        (KERNEL, ["-G"]),
        ("__global__ void k(int *p) {\n*p = 1; // @\n}", ["-lineinfo", "-src-in-ptx"]),
        ("__global__ void k() { int unused; }", []),
    ],
)
def test_lines_that_move_where_the_result_shows_them(work, source, flags):
    moved = (
        source.replace("@", "\n" if "R" in source else "new")
        if "@" in source
        else "\n" * 50 + source
    )
    work.write("a.cu", source.replace("@", ""))
    work.guard("-ptx", "a.cu", *flags)
    work.write("a.cu", moved)
    expected = work.nvcc("-ptx", "a.cu", *flags, "-o", "expected.ptx")
    assert work.guard("-ptx", "a.cu", *flags).stderr == expected.stderr
    assert work.text("a.ptx") == work.text("expected.ptx")


def test_a_line_table_has_the_sources_time(work):
    file = work.write("a.cu", KERNEL)
    for when in (1e9, 1.1e9):
        os.utime(file, (when, when))
        work.nvcc("-cubin", "-lineinfo", "a.cu", "-o", "expected.cubin")
        work.guard("-cubin", "-lineinfo", "a.cu")
        assert work.read("a.cubin") == work.read("expected.cubin")
    assert work.counted("-cubin", "-lineinfo", "a.cu")["hits"] == 1


def test_lines_that_move_in_the_hosts_stub(work):
    source = "struct [[deprecated]] Old { int x; };\n__global__ void k(Old o) {}\n"
    for flags in (["-g"], ["-diag-suppress=1215,1444"]):
        for text in (source, "\n" * 50 + source):
            work.write("a.cu", text)
            ours = work.guard("-c", "a.cu", *flags)
        theirs = work.nvcc("-c", "a.cu", *flags, "-o", "expected.o")
        assert re.findall(r"a\.cu\D(\d+)", ours.stderr) == re.findall(
            r"a\.cu\D(\d+)", theirs.stderr
        )
        tables = [work.run("readelf", "-wL", name).stdout for name in ("a.o", "expected.o")]
        assert len({tuple(re.findall(r"^a\.cu +(\d+)", table, re.M)) for table in tables}) == 1


def test_one_source_with_no_external_symbol_makes_two_objects_that_link(work):
    work.write("a.cu", "static __global__ void k() {}\nstatic int once = (k<<<1, 1>>>(), 0);\n")
    work.write("main.cpp", "int main() {}\n")
    for name in ("one.o", "two.o"):
        work.guard("-dc", "a.cu", "-o", name)
    work.guard("-rdc=true", "main.cpp", "one.o", "two.o", "-o", "main")
    assert work.read("one.o") != work.read("two.o")


def test_host_and_device_passes_that_see_different_first_symbols(work):
    hidden = "namespace { __global__ void k() {} }\nvoid f() { k<<<1, 1>>>(); }\n"
    work.write("a.cu", "#ifndef __CUDA_ARCH__\nint only_on_host() { return 1; }\n#endif\n" + hidden)
    work.nvcc("-c", "a.cu", "-o", "expected.o")
    work.guard("-c", "a.cu", NVCC_GUARD_JOBS="4")
    assert work.bare_object("a.o") == work.bare_object("expected.o")
