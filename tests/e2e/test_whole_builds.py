"""`run` and `env`: compilers that a build names by itself, host files, and link lines."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from workspace import BIN, GUARD, KERNEL, MAIN, need, own_lines, toolkit

OLD_C = "#include <cuda_runtime_api.h>\nint wait(void) { return cudaThreadSynchronize(); }\n"
OLD_CXX = "#include <cuda_runtime.h>\nint speed(const cudaDeviceProp &p) { return p.clockRate; }\n"
OLD_FLAGS = ["-arch=sm_20", "-c", "a.cu"]


@pytest.fixture
def old(work):
    work.write("a.cu", KERNEL)
    work.write("b.c", OLD_C)
    work.write("c.cpp", OLD_CXX)
    work.root = Path(work.real_nvcc).resolve().parents[1]
    work.include = f"-I{work.root}/include"
    return work


def undefined(workspace, name):
    return workspace.run("nm", "-u", name).stdout


@pytest.mark.parametrize(
    "nvcc", ["nvcc", "$(CUDA_HOME)/bin/nvcc", "{real}", "/no/cuda-5.5/bin/nvcc"]
)
def test_run_guards_nvcc_however_it_is_named(old, nvcc):
    command = f"{nvcc.format(real=old.real_nvcc)} {' '.join(OLD_FLAGS)}"
    # make starts the first by itself, and leaves the second to a shell.
    old.write("Makefile", f"all:\n\t{command}\n\ttrue && {command} -o b.o\n")
    old.guard("run", "--", need("make"))
    assert old.read("a.o") == old.read("b.o")


def test_run_outlasts_a_cleared_environment(old):
    start = f"import subprocess; subprocess.check_call({[old.real_nvcc, *OLD_FLAGS]}, env=%r)"
    old.guard("run", "--", sys.executable, "-c", start % {"PATH": os.defpath})
    old.guard("run", "env", "-i", f"PATH={os.defpath}", old.real_nvcc, *OLD_FLAGS)
    assert old.stats()["hits"] == 1


def test_run_keeps_the_toolkit_that_the_build_names(old):
    assert "release 12.4" in old.guard("run", toolkit("12.4"), "--version").stdout


def test_run_passes_on_words_input_and_status(old):
    script = 'printf "%s|" "$@"; exit 7'
    done = old.guard("run", "sh", "-c", script, "sh", "a b", "--help", "$(x)", ok=False)
    assert (done.returncode, done.stdout) == (7, "a b|--help|$(x)|")
    assert old.guard("run", "--", "no-such-program", ok=False).returncode == 127
    assert "usage" in old.guard("run", "--", ok=False).stderr
    piped = old.guard("run", "sh", "-c", "echo 'int x;' | gcc -x c -E -P -")
    assert piped.stdout.strip() == "int x;"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("warnings", ["-w", "-Werror"])
def test_a_removed_call_in_c_is_not_left_for_the_linker(old, compiler, warnings):
    flags = [old.include, warnings, "-MMD", "-c", "b.c", "-o", "out.o"]
    done = old.guard("run", need(compiler), *flags)
    assert "cudaDeviceSynchronize" in undefined(old, "out.o")
    assert done.stderr.split("\n  repaired: ")[0].splitlines() == own_lines(done) != []
    assert old.text("out.d").startswith("out.o: b.c")


def test_a_programs_own_function_of_a_removed_name_stays(old):
    old.write("b.c", "int cudaThreadSynchronize(void);\n" + OLD_C)
    assert old.guard("run", "gcc", old.include, "-c", "b.c").stderr == ""
    assert "cudaThreadSynchronize" in undefined(old, "b.o")


def test_one_command_compiles_and_links_old_and_new_files(old):
    old.write("main.c", MAIN)
    libraries = ["-L/no/cuda-7.0/lib64", "-lcudart", "-lnvToolsExt", "/no/lib/libcutil_x86_64.a"]
    old.guard(
        "run",
        "gcc",
        "-I/no/cuda-7.0/include",
        "b.c",
        "-x",
        "c++",
        "c.cpp",
        "-x",
        "none",
        "main.c",
        *libraries,
    )
    assert "cudaDeviceGetAttribute" in undefined(old, "a.out")


def test_gcc_links_launch_stubs(old):
    old.write("main.c", MAIN)
    old.guard("-c", "a.cu")
    link = ["gcc", "main.c", "a.o", f"-L{old.root}/lib64", "-lcudart"]
    old.run(*link, ok=False)
    assert "cxx-library" in old.guard("run", *link).stderr


def test_a_dead_library_that_is_needed_is_an_error(old):
    old.write("main.c", "int nvgraphCreate(void);\nint main() { return nvgraphCreate(); }\n")
    for command in (["run", "gcc"], []):
        done = old.guard(*command, "main.c", "-L/no/cuda/lib", "-lnvgraph", ok=False)
        assert "nvgraphCreate" in done.stderr and "fails without it too" in done.stderr


@pytest.mark.parametrize(
    "source",
    [
        "int f() { return 1; }\n",
        "int f() { int unused; return 1; }\n",
        "int f() { return FLT_MAX; }\n",
        "#include <cuda_runtime.h>\nint f() { return typo; }\n",
    ],
)
def test_other_host_code_gets_the_compilers_own_answer(old, source):
    old.write("c.cpp", source)
    command = ["g++", old.include, "-Wall", "-S", "c.cpp", "-o", "-"]
    ours, theirs = old.guard("run", *command, ok=None), old.run(*command, ok=None)
    assert (ours.returncode, ours.stdout, ours.stderr) == (
        theirs.returncode,
        theirs.stdout,
        theirs.stderr,
    )


def test_host_dependencies_are_found_past_a_moved_header(old):
    old.write("c.cpp", "#include <math_functions.hpp>\n")
    assert "c.o: c.cpp" in old.guard("run", "g++", old.include, "-MM", "c.cpp").stdout


def test_env_lasts_and_needs_no_preload(old):
    old.env["NVCC_GUARD_DIR"] = str(old.home / "it's a $state")
    old.write("set-up", old.guard("env").stdout)
    old.guard("clear")
    build = f'nvcc {" ".join(OLD_FLAGS)} && c++ -I"$CUDA_HOME/include"  -c c.cpp'
    build += ' && test -z "$LD_PRELOAD"'
    old.run("sh", "-c", f". ./set-up && {build}", NVCC_GUARD_NVCC=None)
    again = old.run("sh", "-c", f". ./set-up && {GUARD} env")
    assert again.stdout == old.text("set-up")

    variables = dict(line.split("=", 1) for line in old.guard("env", "--plain").stdout.splitlines())
    old.use(toolkit("12.4"))
    assert "release 13.0" in old.run(variables["CUDACXX"], "--version").stdout


def test_run_works_from_a_path_with_spaces_and_leaves_the_toolkit_alone(old):
    prefix = old.home / "my tools"
    for part in ("bin", "lib", "share"):
        shutil.copytree(BIN.parent / part, prefix / part, ignore=shutil.ignore_patterns("unit-*"))
    old.run(prefix / "bin/nvcc-guard", "run", old.real_nvcc, *OLD_FLAGS)
    newer = old.run("find", "-L", old.root, "-maxdepth", "3", "-newer", "a.cu")
    assert newer.stdout == ""


def test_a_repaired_file_keeps_the_options_in_a_response_file(old):
    old.write("c.cpp", OLD_CXX + "static_assert(sizeof WORDS == 4);\n")
    old.write("inner", "'-DWORDS=\"a b\"'\n")
    old.write("outer", f"@inner {old.include} -c c.cpp")
    old.guard("run", "g++", "@outer")


def test_a_repair_does_not_depend_on_how_warnings_and_errors_look(old):
    falls = "void f(int &x) { switch (x) { case 0: ++x; /* fall through */ case 1: ++x; } }\n"
    old.write("c.cpp", OLD_CXX + falls)
    flags = ["-Werror=implicit-fallthrough", "-fmessage-length=30"]
    old.guard("run", "g++", old.include, *flags, "-c", "c.cpp")


def test_each_of_several_c_files_is_searched_for_removed_calls(old):
    old.write("main.c", MAIN)
    old.guard("run", "gcc", old.include, "-w", "-c", "main.c", "b.c")
    assert "cudaDeviceSynchronize" in undefined(old, "b.o")


@pytest.mark.parametrize("rest", ["main.c -lnvToolsExt", "-c own.c", "-E main.c >/dev/full"])
def test_what_fails_for_other_reasons_still_fails(old, rest):
    old.write("main.c", MAIN)
    old.write("own.c", '#include "math_functions.hpp"\n')
    old.guard("run", "sh", "-c", f"gcc {rest}", ok=False)


def test_run_mends_torchs_target_list_and_ends_with_a_summary(old):
    script = 'echo "$TORCH_CUDA_ARCH_LIST"; nvcc -arch=sm_35 -c a.cu >/dev/null 2>&1'
    done = old.guard("run", "sh", "-c", script, TORCH_CUDA_ARCH_LIST="3.0;8.0")
    assert "3.0" not in done.stdout
    assert "8.0" in done.stdout
    summary = done.stderr.partition("in this run")[2]
    assert "lost: " in summary
    assert "(a.cu)" in summary
