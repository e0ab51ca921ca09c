"""A build that works without `run` works the same under it."""

import os
import pprint
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from workspace import GUARD, KERNEL, MAIN, need, toolkit

PROBES = Path(__file__).parent / "probes"
FILES = {
    "ok.c": '#include "own.h"\nint main(void) { return ANSWER; }\n',
    "own.h": "#define ANSWER 0\n",
    "other.c": "int other(void) { return 1; }\n",
    "bad.c": "int main(void) { return no_such; }\n",
    "lost.c": '#include "lost.h"\n',
    "undeclared.c": "int main(void) { int unused; return undeclared(); }\n",
    "own_names.c": "int main(void) { return cudaThreadSynchronize(); }\n",
    "moved.c": "#include <nvToolsExt.h>\n",
    "removed.c": "#include <cuda_runtime_api.h>\nint f(void) { return cudaThreadExit(); }\n",
    "field.c": "#include <cuda_runtime_api.h>\n"
    "int f(struct cudaDeviceProp p) { return p.clockRate; }\n",
    "options.c": 'const char *__asan_default_options(void) { return "detect_leaks=0"; }\n' + MAIN,
    "count.c": "#include <stdio.h>\nint main(int n, char **words) {\n"
    '  fprintf(fopen("calls", "a"), "%d %s\\n", n, words[0]);\n  return 3;\n}\n',
    "ok.cpp": "template <class T> T same(T x) { return x; }\nint f() { return same(1); }\n",
    "modern.cpp": "constexpr auto one = [] { return 1; };\n",
    "limits.cpp": "float f() { return FLT_MAX; }\n",
    "start.S": "#define NAME start\nNAME: nop\n",
    "options": "-c 'ok.c' -o listed.o\n",
    "logged": '#!/bin/sh\necho "${1##*/}" >>calls\nexec "$@"\n',
    "ld": "#!/bin/sh\necho ld >>calls\nexit 1\n",
}
# Runs each line of its input in a copy of the files, and keeps that copy under the line's number.
EACH = """n=0
while IFS= read -r line; do
  cp -r files cuda-work
  (cd cuda-work && sh -c "$line" >../stdout 2>../stderr </dev/null; echo $? >../status)
  mv stdout stderr status cuda-work && mv cuda-work "$1/$n"
  n=$((n + 1))
done <commands
"""


def commands_for(compiler):
    lines = (PROBES / "commands").read_text().splitlines()
    other = {"gcc": "clang ", "clang": "gcc "}[compiler]
    return [line for line in lines if line and not line.startswith(("#", other))]


def files_in(folder):
    found = {str(f.relative_to(folder)): f.read_bytes() for f in folder.rglob("*") if f.is_file()}
    # A compiler's temporary files have random names.
    found["stderr"] = re.sub(rb"/(cc\w{6}|\w+-[0-9a-f]{6})\.o", b"/temporary.o", found["stderr"])
    return found


@pytest.fixture
def machine(bare):
    """As a user has it: nvcc is on PATH, and no setting names it."""
    bare.root = Path(toolkit("13.0")).parents[1]
    bare.env["PATH"] = f"{bare.root}/bin{os.pathsep}{bare.env['PATH']}"
    bare.write("a.cu", KERNEL)
    return bare


def test_there_are_over_a_hundred_commands():
    assert len(commands_for("gcc")) + len(commands_for("clang")) > 100


@pytest.mark.parametrize(("cc", "cxx"), [("gcc", "g++"), ("clang", "clang++")])
def test_each_command_gives_the_same_status_output_and_files(machine, cc, cxx):
    need(cc)
    for name, text in FILES.items():
        machine.write(f"files/{name}", text, 0o755)
    commands = commands_for(cc)
    machine.write("commands", "\n".join(commands) + "\n")
    for folder, prefix in (("plain", []), ("guarded", [GUARD, "run"])):
        (machine.path / folder).mkdir()
        done = machine.run(
            *prefix, "sh", "-c", EACH, "sh", folder, CC=cc, CXX=cxx, CUDA=machine.root
        )
        assert done.stdout == ""
    differences, statuses = {}, set()
    for number, command in enumerate(commands):
        plain, guarded = (files_in(machine.path / f"{f}/{number}") for f in ("plain", "guarded"))
        statuses.add(plain["status"])
        if names := {name for name, _ in plain.items() ^ guarded.items()}:
            differences[command] = {name: guarded.get(name, b"absent")[:300] for name in names}
    assert not differences, pprint.pformat(differences, width=150)
    assert done.stderr == ""
    assert {b"0\n", b"1\n"} <= statuses
    assert b"127\n" not in statuses, "a compiler is missing; ./dev setup installs it"
    assert list(machine.tmp.iterdir()) == []


def test_autoconf_gets_the_same_answers(machine):
    shutil.copy(PROBES / "configure.ac", machine.path)
    machine.run(need("autoconf"))
    machine.run("autoheader")
    answers = []
    for folder, prefix in (("cuda-plain", []), ("cuda-guarded", [GUARD, "run"])):
        (machine.path / folder).mkdir()
        done = machine.run(*prefix, "../configure", cwd=folder, CUDA=machine.root)
        made = sorted(file.name for file in (machine.path / folder).iterdir())
        answers.append(
            (done.stdout.splitlines(), done.stderr, machine.text(f"{folder}/config.h"), made)
        )
    assert answers[0] == answers[1]
    assert "checking for cudaMalloc in -lcudart... yes" in answers[0][0]
    assert "checking for main in -lnvgraph... no" in answers[0][0]


@pytest.mark.parametrize(
    "call",
    [
        'execl(path, "nvcc", FLAGS, NULL)',
        'execle(path, "nvcc", FLAGS, NULL, environ)',
        'execlp(path, "nvcc", FLAGS, NULL)',
        "fexecve(open(path, O_RDONLY), words, environ)",
        "execveat(AT_FDCWD, path, words, environ, 0)",
    ],
)
def test_each_way_to_start_a_program_outlasts_a_cleared_environment(machine, call):
    machine.write(
        "start.c",
        "#include <fcntl.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
        '#define FLAGS "-arch=sm_20", "-ptx", "a.cu"\n'
        "int main(int n, char **given) {\n"
        '  char *path = given[1], *words[] = {"nvcc", FLAGS, NULL};\n'
        f'  clearenv();\n  setenv("PATH", "/usr/bin:/bin", 1);\n  return {call};\n}}\n',
    )
    machine.run("gcc", "-D_GNU_SOURCE", "start.c", "-o", "start")
    machine.guard("run", "./start", toolkit("13.0"))
    assert ".target" in machine.text("a.ptx")


@pytest.mark.parametrize(
    "secret", [{"REMOTE_TOKEN": "made-up"}, {"REMOTE": "redis://me:made-up@127.0.0.1:1"}]
)
def test_a_cleared_environment_gets_no_secret_back(machine, secret):
    changes = {f"NVCC_GUARD_{key}": value for key, value in secret.items()}
    seen = machine.guard("run", "env", "-i", need("env"), NVCC_GUARD_WARP="lockstep", **changes)
    assert "made-up" not in seen.stdout
    assert {"NVCC_GUARD_WARP=lockstep", "NVCC_GUARD_REMOTE=none"} <= set(seen.stdout.splitlines())


def test_a_32_bit_program_as_the_command_itself(machine):
    machine.write("main.c", MAIN)
    machine.run("gcc", "-m32", "main.c", "-o", "main")
    assert machine.guard("run", "./main").stderr == ""


@pytest.mark.parametrize("state", ["a file/state", "Jo Smith/state"])
@pytest.mark.parametrize("route", ["{} run make", 'eval "$({} env)" && make'])
def test_a_state_folder_that_is_unusable_or_has_a_space(machine, state, route):
    machine.write("a file", "")
    machine.write(
        "Makefile", "all:\n\t$(CUDA_HOME)/bin/nvcc -arch=sm_35 -I$(CUDA_HOME)/include -ptx a.cu\n"
    )
    machine.env["NVCC_GUARD_DIR"] = str(machine.path / state)
    machine.run("sh", "-c", route.format(GUARD), CUDA_HOME=machine.root)
    assert ".target" in machine.text("a.ptx")


@pytest.mark.parametrize("fault", ["missing", "full", "read-only", "with space"])
def test_a_temporary_folder_fails_nothing_that_works_without_us(machine, fault):
    folder = machine.path / fault
    if fault != "missing":
        folder.mkdir()
    options = {"full": "size=4k", "read-only": "ro"}.get(fault)
    mount = f'mount -t tmpfs -o {options} none "$TMPDIR"; cat /dev/zero >"$TMPDIR/filler"; '
    prefix = machine.private_mounts() if options else []
    machine.write(
        "b.c", "#include <cuda_runtime_api.h>\nint f(void) { return cudaThreadExit(); }\n"
    )
    machine.write("bad.c", "int f(void) { return no_such; }\n")
    # nvcc itself needs the folder, and gcc does not.
    gcc = f"gcc -pipe -I{machine.root}/include -c"
    said = []
    for start in ("", f"{GUARD} run"):
        script = f"{mount if options else ''} {start} sh -c '{gcc} bad.c 2>said; {gcc} b.c'"
        machine.run(*prefix, "sh", "-c", script, TMPDIR=folder)
        said.append(machine.text("said"))
    assert said[0] == said[1] != ""
    assert "cudaDeviceReset" in machine.run("nm", "-u", "b.o").stdout


def test_a_broken_toolkit_fails_no_build_that_does_without_it(bare):
    bare.write("bin/nvcc", "#!/bin/sh\nexit 1\n", 0o755)
    assert bare.guard("run", "true", PATH=f"{bare.path}/bin:{bare.env['PATH']}").stderr == ""


def test_variables_keep_what_is_not_an_nvcc(machine):
    machine.write("runtime/include/cuda_runtime.h", "")
    given = {"CUDACXX": "clang++", "CUDA_HOME": f"{machine.path}/runtime"}
    show = ["run", "sh", "-c", 'echo "$CUDACXX|$CUDA_HOME|$PATH"']
    compiler, home, path = machine.guard(
        *show, PATH=f":{machine.env['PATH']}", **given
    ).stdout.split("|")
    assert [compiler, home, path[0]] == [*given.values(), ":"]
    with_option = machine.guard(*show, CUDACXX="nvcc -O2").stdout.split("|")[0]
    assert re.fullmatch(f"{machine.state}/.*/nvcc -O2", with_option)


@pytest.mark.parametrize("route", ["{} run sh show", 'eval "$({} env)" && sh show'])
def test_programs_beside_nvcc_do_not_come_forward(bare, route):
    prefix, real = bare.path / "prefix", Path(toolkit("12.4")).parents[1]
    subprocess.run(["cp", "-rs", real, prefix], check=True)
    for folder in ("first", "prefix/bin"):
        bare.write(f"{folder}/tool", f"#!/bin/sh\necho {folder}\n", 0o755)
    bare.write("prefix/bin/other", "", 0o755)
    bare.write("prefix/include/cudnn.h", "")
    bare.write(
        "show",
        "set -e; tool; command -v other; nvcc -arch=sm_35 -ptx a.cu\n"
        'cd "$CUDA_HOME"; ls bin/other include/cudnn.h include/cuda_runtime.h >/dev/null\n',
    )
    bare.write("a.cu", KERNEL)
    path = f"{bare.path}/first:{prefix}/bin:{bare.env['PATH']}"
    done = bare.run("sh", "-c", route.format(GUARD), PATH=path, CUDA_HOME=prefix)
    assert done.stdout.split() == ["first", f"{prefix}/bin/other"]


def test_env_takes_the_place_of_real_compilers_only(machine):
    machine.write("bin/count-cc", "#!/bin/sh\necho called >>calls; exit 3\n", 0o755)
    machine.write("a.c", MAIN)
    script = f'eval "$({GUARD} env)"; count-cc a.c; command -v count-cc gcc'
    done = machine.run("bash", "-c", script, PATH=f"{machine.path}/bin:{machine.env['PATH']}")
    assert machine.text("calls") == "called\n"
    assert [Path(one).is_relative_to(machine.state) for one in done.stdout.split()] == [False, True]


def test_run_adds_no_warning_to_cmake(machine):
    machine.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.10)\nproject(old C)\n"
        "find_package(CUDA REQUIRED)\nfind_package(CUDAToolkit REQUIRED)\n",
    )
    assert machine.guard("run", "cmake", "-Bbuild").stderr == ""
