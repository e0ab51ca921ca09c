"""Repairs fire whatever form diagnostics and commands take, and a failure is told plainly."""

import json
import re
from pathlib import Path

import pytest
from workspace import KERNEL, MAIN, need, own_lines

OLD = "#include <cuda_runtime.h>\n"
OLD += "int f(cudaDeviceProp p) {\n  cudaThreadExit();\n  return p.clockRate;\n}\n"
FRENCH = {"LC_ALL": "C.UTF-8", "LANGUAGE": "fr"}


@pytest.fixture
def host(work):
    work.root = Path(work.real_nvcc).resolve().parents[1]
    work.include = f"-I{work.root}/include"
    work.libraries = [f"-L{work.root}/lib64", "-lcudart_static", "-ldl", "-lrt", "-lpthread"]
    work.write("a.cpp", OLD)
    return work


@pytest.mark.parametrize(
    "command",
    [
        "g++ -fdiagnostics-format=json",
        "g++ -fdiagnostics-color=always -fdiagnostics-urls=always",
        "g++ -Wfatal-errors -fno-show-column",
        "clang++ -fdiagnostics-format=msvc -ferror-limit=1",
        "clang++ -fcolor-diagnostics -MJ a.json -Xclang -Wall",
        "nvcc --brief-diagnostics=true -Xcudafe --error_limit=1 -x cu",
    ],
)
def test_any_format(host, command):
    program, *flags = command.split()
    host.guard(
        "run",
        host.real_nvcc if program == "nvcc" else need(program),
        *flags,
        host.include,
        "-c",
        "a.cpp",
    )
    assert "cudaDeviceReset" in host.run("nm", "-u", "a.o").stdout


def test_json_stays_json(host):
    host.write("a.cpp", OLD + "int typo = missing;\n")
    done = host.guard(
        "run", "g++", "-fdiagnostics-format=json", host.include, "-c", "a.cpp", ok=False
    )
    (error,) = json.loads(done.stderr.splitlines()[0])
    assert "missing" in error["message"]


def test_any_language(host):
    host.write("b.cpp", "#include <helper_cuda.h>\n")
    if "fatal error" in host.run("g++", "-c", "b.cpp", ok=False, **FRENCH).stderr:
        pytest.skip("this gcc does not speak French")
    host.write("a.cu", "#include <math_functions.hpp>\n" + KERNEL)
    host.write("main.cpp", MAIN)
    host.guard("-ptx", "a.cu", **FRENCH)
    host.guard("run", "g++", host.include, "-c", "a.cpp", "b.cpp", **FRENCH)
    host.guard("run", "g++", "main.cpp", f"-L{host.root}/lib64", "-lnvToolsExt", **FRENCH)
    host.write("a.cpp", OLD + "int typo = missing;\n")
    assert "erreur" in host.guard("-c", "a.cpp", ok=False, **FRENCH).stderr


@pytest.mark.parametrize(
    "source", ["a.CPP", "a.c++", "-x c++ a.txt", "--language=c++ a.cu", "a.ii"]
)
def test_any_name_of_a_source(host, source):
    text = host.run("g++", host.include, "-E", "a.cpp").stdout if source == "a.ii" else OLD
    host.write(source.split()[-1], text)
    host.guard("run", "g++", "-I", f"{host.root}/include", "-c", *source.split(), "--output", "b.o")
    assert "cudaDeviceReset" in host.run("nm", "-u", "b.o").stdout


@pytest.mark.parametrize("compiler", ["g++ --coverage", "clang++"])
def test_compile_and_link_in_one_leaves_the_same_files(host, compiler):
    program, *flags = compiler.split()
    listings = []
    for folder, text in (("old", OLD), ("new", "#include <cuda_runtime.h>\n")):
        host.write(f"{folder}/a.cpp", text + MAIN)
        words = [*flags, "-Werror", "-MMD", host.include, "a.cpp", "-o", "main", *host.libraries]
        host.guard("run", need(program), *words, cwd=folder)
        listings.append(sorted(file.name for file in (host.path / folder).iterdir()))
        assert host.text(f"{folder}/main.d").startswith("main: a.cpp")
    assert listings[0] == listings[1]


@pytest.mark.parametrize("name", ["a.cu", "a.cpp"])
def test_a_repaired_file_that_fails_shows_the_users_line_once_and_what_was_tried(work, name):
    line = "int rate(cudaDeviceProp &p) { return p.clockRate + typo; }"
    work.write(name, f"#include <cuda_runtime.h>\n{line}\n")
    done = work.guard("-c", name, ok=False)
    assert done.stderr.count(": error: ") == done.stderr.count(line) == 1
    assert "__nvcc_guard" not in done.stderr
    tried = "tried removed-fields (cudaDeviceProp::clockRate), and the errors above remain"
    assert own_lines(done) == [f"nvcc-guard: note: {name}: {tried}"]


def test_advice_is_given_once_in_a_build(work):
    for name in ("a.cu", "b.cpp"):
        work.write(name, "void f() { cusparseScsrgemm(); cusparseDcsrgemm(); }\n")
    done = work.guard("run", "sh", "-c", "nvcc -c b.cpp; nvcc -c a.cu", ok=False)
    during, _, summary = done.stderr.partition("in this run")
    assert during.count("cusparseSpGEMM") == summary.count("cusparseSpGEMM") == 1


def test_the_log_has_each_decision(work):
    work.write("a.cu", OLD)
    work.guard("-ptx", "a.cu", ok=False, NVCC_GUARD_LOG="logs/one", NVCC_GUARD_SKIP="renamed")
    for line in (
        "diagnostic: tool=edg severity=error kind=undeclared subject=clockRate "
        "scope=cudaDeviceProp at=a.cu:4",
        "repair: matched removed-fields",
        "repair: refused renamed subject=cudaThreadExit: the skip setting names it",
        "command the argument a.cu",
        "cicc compute_75 argument=-arch",
    ):
        assert line in work.text("logs/one")
    assert all(
        re.match(r"\d+\.\d{3} \d+ \w+: ", line) for line in work.text("logs/one").splitlines()
    )


def test_a_log_that_cannot_be_written_fails_no_build(work):
    work.write("a.cu", KERNEL)
    assert "cannot write" in work.guard("-ptx", "a.cu", NVCC_GUARD_LOG="a.cu/log").stderr
