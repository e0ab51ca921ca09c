"""An old project of our own, under each build system. A second build compiles nothing."""

import shutil

import pytest
from workspace import GUARD, MAIN, SHUFFLE, need, own_lines

CMAKE = """cmake_minimum_required(VERSION 3.18)
project(old LANGUAGES CXX CUDA)
add_executable(main a.cu b.cu)
set_target_properties(main PROPERTIES CUDA_ARCHITECTURES "35;52" CUDA_SEPARABLE_COMPILATION {})
"""
FIND_CUDA = """cmake_minimum_required(VERSION 3.10)
project(old CXX)
find_package(CUDA REQUIRED)
set(CUDA_NVCC_FLAGS -gencode arch=compute_30,code=sm_30 -O2)
cuda_add_executable(main a.cu b.cu)
"""


@pytest.fixture
def project(work):
    work.write("a.cu", SHUFFLE + MAIN)
    work.write("b.cu", SHUFFLE.replace(" k(", " other("))
    return work


def build_twice(project, configure, build, **changes):
    """Returns the output of the first build."""
    outputs = []
    for _ in range(2):
        shutil.rmtree(project.path / "build", ignore_errors=True)
        project.run(*configure, **changes)
        project.guard("stats", "--zero")
        outputs.append(project.run(*build, **changes))
        project.run("build/main")
    stats = project.stats()
    assert (stats["hits"] >= 2, stats["misses"], stats["steps"]) == (True, 0, [])
    for done in outputs:
        assert (done.stdout + done.stderr).count("nvcc-guard: note: CUDA 13.0 does not take") == 1


def test_as_cmakes_cuda_compiler(project):
    project.write("CMakeLists.txt", CMAKE.format("ON"))
    configure = ["cmake", "-Bbuild", "-DCMAKE_CUDA_COMPILER=nvcc-guard"]
    build_twice(project, configure, ["cmake", "--build", "build", "-j2"])


def test_as_cmakes_launcher_under_ninja(project):
    project.write("CMakeLists.txt", CMAKE.format("OFF"))
    configure = ["cmake", "-Bbuild", "-GNinja", f"-DCMAKE_CUDA_COMPILER={project.real_nvcc}"]
    build_twice(
        project, [*configure, f"-DCMAKE_CUDA_COMPILER_LAUNCHER={GUARD}"], [need("ninja"), "-Cbuild"]
    )


def test_as_find_cudas_nvcc(project):
    project.write("CMakeLists.txt", FIND_CUDA)
    root = project.real_nvcc.removesuffix("/bin/nvcc")
    changes = {"CUDA_NVCC_EXECUTABLE": "nvcc-guard", "CUDA_PATH": root, "NVCC_GUARD_NVCC": None}
    build_twice(project, ["cmake", "-Bbuild"], ["cmake", "--build", "build"], **changes)


def test_under_make(project):
    project.write(
        "Makefile",
        "build/main: build/a.o build/b.o\n\t$(NVCC) -arch=sm_20 $^ -o $@\n"
        "build/%.o: %.cu\n"
        '\t$(NVCC) -gencode arch=compute_20,code=\\"sm_20,compute_20\\" -c $< -o $@\n',
    )
    build_twice(project, ["mkdir", "build"], ["make", "-j2", "NVCC=nvcc-guard"])


def test_under_meson(project):
    project.write("native.ini", f"[binaries]\ncuda = '{GUARD}'\n")
    project.write(
        "meson.build",
        "project('old', 'cuda')\nexecutable('main', 'a.cu', 'b.cu', cuda_args: '-arch=sm_35')\n",
    )
    configure = [need("meson"), "setup", "build", "--native-file", "native.ini"]
    build_twice(project, configure, [need("ninja"), "-Cbuild"])


def test_a_script_hears_each_thing_once_per_run_of_it(project):
    for _ in range(2):
        loop = 'for f in a.cu b.cu; do nvcc-guard -arch=sm_35 -ptx "$f"; done'
        assert len(own_lines(project.run("sh", "-c", loop))) == 3
