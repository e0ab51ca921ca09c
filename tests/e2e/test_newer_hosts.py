"""The results of repairs for newer host compilers. tests/repairs has the near misses."""

import os
from pathlib import Path

import pytest
from workspace import KERNEL, need, toolkit


@pytest.fixture
def project(work):
    work.write("Makefile", "")
    work.write("gpu/a.cu", KERNEL)
    return work


def newer_gcc():
    return os.environ.get("NVCC_GUARD_TEST_NEWER_GCC") or pytest.skip("no newer gcc is installed")


def test_only_a_cuda_projects_files_are_repaired(work):
    work.write("Makefile", "")
    work.write("src/a.cpp", "int f() { return sleep(0); }\n")
    work.guard("run", "g++", "-c", "a.cpp", cwd="src", ok=False)
    work.write("gpu/a.cu", KERNEL)
    work.guard("run", "g++", "-c", "a.cpp", cwd="src")


@pytest.mark.parametrize("files", ["none.o five.o large.o", "five.o none.o large.o", "*.c"])
def test_a_common_variable_keeps_its_value_and_its_largest_size(project, files):
    project.write("five.c", "int step = 5; char room[4];\n")
    project.write("large.c", "char room[4096]; int after;\nvoid fill(void) { room[8] = 1; }\n")
    project.write(
        "none.c",
        "int step; char room[4]; int beside[8]; void fill(void);\n"
        "int main(void) {\n  fill();\n  for (int i = 0; i < 8; ++i) step += beside[i];\n"
        "  return step - 5;\n}\n",
    )
    project.run("gcc", "-c", "five.c", "large.c", "none.c")
    before = project.read("none.o")
    project.guard("run", "sh", "-c", f"gcc {files}")
    project.run("./a.out")
    assert project.read("none.o") == before
    assert " 0000000000001000 B room" in project.run("nm", "-S", "a.out").stdout


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_pointers_and_numbers_keep_their_order(project, compiler):
    project.write(
        "a.cpp",
        "int main(int n, char **p) {\n  char *none = 0;\n  if (none > 0) return 1;\n"
        "  return !(-n < 0 && p > 0 && none <= 0 && 0 < p && !(0.5 <= 0));\n}\n",
    )
    project.guard("run", compiler, "a.cpp")
    project.run("./a.out")


@pytest.mark.parametrize(("compiler", "file"), [("gcc", "a.c"), ("g++", "a.cpp")])
def test_an_array_of_one_stays_aligned(project, compiler, file):
    project.write(
        file,
        "__attribute__((aligned(64))) typedef struct { int words[21]; } state;\n"
        "static int check(state *s) { return (long)s % 64 + s->words[20] - 7; }\n"
        "int main(void) {\n  volatile char before = 0;\n  state s[1];\n  s->words[20] = 7;\n"
        "  return check(s) + before + sizeof s[0] - 84;\n}\n",
    )
    project.guard("run", compiler, file)
    project.run("./a.out")


def test_an_unsupported_gcc_gives_way_to_one_that_is(bare):
    bare.use(toolkit("12.0")).write("a.cu", "#include <vector>\n" + KERNEL)
    command = ["-ccbin", newer_gcc(), "-allow-unsupported-compiler", "-ptx", "a.cu"]
    bare.nvcc(*command, ok=False)
    assert "is too new for CUDA 12.0" in bare.guard(*command).stderr


def test_a_gcc_without_its_cxx_half(work):
    script = '#!/bin/sh\ncase "$*" in -dump*) exec /usr/bin/gcc "$@" ;; esac\nexit 1\n'
    work.write("half/gcc", script, 0o755)
    work.write("a.cu", KERNEL)
    work.env["PATH"] = f"{work.path}/half{os.pathsep}{work.env['PATH']}"
    work.nvcc("-ptx", "a.cu", ok=False)
    assert "cannot compile C++" in work.guard("-ptx", "a.cu").stderr
    assert "half/gcc cannot" in work.guard("-ccbin", work.path / "half/gcc", "-ptx", "a.cu").stderr
    assert "g++-5 cannot" in work.guard("-ptx", "a.cu", NVCC_CCBIN="/no/g++-5").stderr
    work.guard("-ptx", "a.cu", ok=False, NVCC_CCBIN="/no/aarch64-linux-gnu-g++")


def test_a_script_for_gcc_that_finds_none(work):
    said = "ERROR: No supported gcc/g++ host compiler found"
    script = f'#!/bin/sh\ncase "$*" in *a.cu*) echo "{said}" >&2; exit 1 ;; esac\nexec g++ "$@"\n'
    words = ["-ccbin", work.write("bin/gcc", script, 0o755), "-ptx", work.write("a.cu", KERNEL)]
    work.nvcc(*words, ok=False)
    assert "cannot compile C++" in work.guard(*words).stderr


def test_another_toolkits_runtime_comes_second_in_a_link(work):
    work.write("a.cu", KERNEL + "int main() { return cudaLibraryUnload(0); }\n")
    work.nvcc("-c", "a.cu")
    command = ["a.o", f"-L{Path(toolkit('12.0')).parents[1]}/targets/x86_64-linux/lib"]
    work.nvcc(*command, ok=False)
    assert "another toolkit" in work.guard(*command).stderr


@pytest.mark.parametrize(
    ("words", "gpus", "target"),
    [
        (["-arch=sm_8.6"], "none", "sm_86"),
        (["-arch=native"], "8.9", "sm_89"),
        (["-arch=sm_NVIDIA-SMI", "has", "failed"], "9.0", "sm_90"),
        (["-arch="], "none", "sm_75"),
    ],
)
def test_a_target_that_names_no_gpu(work, words, gpus, target):
    work.write("a.cu", KERNEL)
    done = work.guard(*words, "-ptx", "a.cu", NVCC_GUARD_GPUS=gpus)
    assert f".target {target}" in work.text("a.ptx")
    assert done.stderr.startswith("nvcc-guard: note: ")


def test_an_old_file_outlasts_the_optimiser(project):
    project.write(
        "a.cpp",
        "struct Node { int id; int number() { if (this) return id; return 7; } };\n"
        "Node *volatile none;\nint count;\n"
        "__attribute__((noinline)) int step() {\n  ++count;\n}\n"
        "int main() { step(); return none->number() + count - 8 + sleep(0); }\n",
    )
    project.run("g++", "-O2", "-include", "unistd.h", "a.cpp")
    project.run("./a.out", ok=False)
    project.guard("run", "g++", "-O2", "a.cpp")
    project.run("./a.out")


def test_a_variable_that_openmp_never_shared_stays_an_error(project):
    project.write(
        "a.c", "void f(int *p, int n) {\n#pragma omp parallel default(none) shared(p)\n*p = n;\n}\n"
    )
    assert "firstprivate" in project.guard("run", "gcc", "-fopenmp", "-c", "a.c", ok=False).stderr


# The compiler and its flags, a program that it refuses and that must exit 0, and the note's words.
OLD_PROGRAMS = {
    "qualification": (
        "g++",
        "struct A { int A::f() { return 0; } };\nint main() { return A().f(); }",
        "-fpermissive",
    ),
    "late-lookup": (
        "g++",
        "template <class T> int f(T x) { return g(x); }\nint g(int x) { return x - 1; }\n"
        "int main() { return f(1); }",
        "-fpermissive",
    ),
    "member-value": (
        "g++",
        "struct A { static const float x = 1.5f; };\nint main() { return A::x != 1.5f; }",
        "-fpermissive",
    ),
    "stream-as-bool": (
        "g++",
        "#include <istream>\nint main() { std::istream in(0); bool ok = in; return ok; }",
        "as C++98",
    ),
    "unused-template": (
        "newer",
        "template <class T> struct A { int f() { return this->lost; } };\nint main() {}",
        "never used",
    ),
    "clang-narrowing": (
        "clang++",
        "char c[] = {200};\nint main() { return c[0] != (char)200; }",
        "narrowing",
    ),
    "clang-literal": (
        "clang++",
        '#define END "b"\nint main() { return sizeof("a"END) - 3; }',
        "wants a space",
    ),
    "clang-member-value": (
        "clang++",
        "struct A { static const float x = 1.5f; };\nint main() { return A::x != 1.5f; }",
        "wants constexpr",
    ),
    "clang-register": (
        "clang++ -std=c++17",
        "int main() { register int x = 0; return x; }",
        "leaving them out",
    ),
    "clang-later-name": (
        "clang++ -std=c++11",
        "#include <type_traits>\nint main() { return !std::is_same_v<int, int>; }",
        "C++17",
    ),
    "later-constexpr": (
        "g++ -std=c++11",
        "constexpr int f() { int x = 0; return x; }\nint main() { return f(); }",
        "C++14",
    ),
    "later-name": (
        "g++ -std=c++11",
        "#include <type_traits>\nstd::decay_t<int> main() {}",
        "C++14",
    ),
}


@pytest.mark.parametrize(("compiler", "source", "note"), OLD_PROGRAMS.values(), ids=OLD_PROGRAMS)
def test_what_a_compiler_has_come_to_refuse(project, compiler, source, note):
    project.write("a.cpp", source + "\n")
    command = [newer_gcc()] if compiler == "newer" else compiler.split()
    project.run(*command, "a.cpp", ok=False)
    assert note in project.guard("run", *command, "a.cpp").stderr
    project.run("./a.out")


@pytest.mark.parametrize(
    ("header", "note"),
    [
        ("inline long room(void *p) { return __builtin_dynamic_object_size(p, 0); }", "as level 2"),
        ("void drop(void *);\nvoid *take() __attribute__((__malloc__(drop, 1)));", "deallocator"),
    ],
    ids=["fortify", "deallocator"],
)
def test_debians_oldest_toolkit_reads_a_newer_c_library(bare, header, note):
    bare.use(toolkit("11.2")).write("libc/new.h", header + "\n")
    bare.write("a.cu", "#include <new.h>\n" + KERNEL)
    bare.nvcc("-isystem", "libc", "-ptx", "a.cu", ok=False)
    assert note in bare.guard("-isystem", "libc", "-ptx", "a.cu").stderr


@pytest.mark.parametrize("version", ["11.8"])
def test_code_for_cuda_12_on_debians_toolkit(bare, version):
    graph = "void f(cudaGraphExec_t *e, cudaGraph_t g) { cudaGraphInstantiate(e, g, 0); }\n"
    bare.write("a.cu", graph)
    assert "changed-calls" in bare.use(toolkit(version)).guard("-c", "a.cu").stderr
    bare.write("b.cu", "__global__ void k() { cudaGridDependencySynchronize(); }\n")
    assert "another release" in bare.guard("-c", "-arch=sm_80", "b.cu", ok=False).stderr


def test_a_default_dialect_that_is_too_old(project):
    project.write("b.cpp", "#include <type_traits>\nbool same = std::is_same_v<int, int>;\n")
    project.run(need("clang++-14"), "-c", "b.cpp", ok=False)
    assert "needs C++17" in project.guard("run", "clang++-14", "-c", "b.cpp").stderr
