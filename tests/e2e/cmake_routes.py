"""A small CMake project, and each way to put nvcc-guard into its build."""

import os
from pathlib import Path

import pytest
from workspace import GUARD, ROOT, SHUFFLE

RELEASES = [
    line.split()[0]
    for line in (ROOT / "tests/cmakes.table").read_text().splitlines()
    # 3.14 is only for the repair of a configure step.
    if not line.startswith(("#", "3.14"))
]
ROUTES = ["compiler", "find-cuda", "launcher", "run"]
LANGUAGE = """cmake_minimum_required(VERSION 3.18)
project(old CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(main main.cpp a.cu)
target_link_libraries(main CUDA::cudart_static)
set_target_properties(main PROPERTIES CUDA_ARCHITECTURES "30;80")
"""
FIND_CUDA = """cmake_minimum_required(VERSION 3.10)
project(old CXX)
find_package(CUDA REQUIRED)
set(CUDA_NVCC_FLAGS -gencode arch=compute_30,code=sm_30)
cuda_add_executable(main main.cpp a.cu)
"""
MAIN = "#include <cuda_runtime.h>\nint main() { return *cudaGetErrorName(cudaSuccess) != 'c'; }\n"


def cmake(release):
    folder = os.environ.get("NVCC_GUARD_TEST_CMAKES", "")
    program = Path(folder, release, "cmake/data/bin/cmake")
    return str(program) if program.exists() else pytest.skip(f"CMake {release} is not installed")


def configure(work, program, route, *options, lists=None, ok=True):
    work.write("CMakeLists.txt", lists or (FIND_CUDA if route == "find-cuda" else LANGUAGE))
    work.write("a.cu", SHUFFLE)
    work.write("main.cpp", MAIN)
    work.env |= {
        "find-cuda": {"CUDA_NVCC_EXECUTABLE": "nvcc-guard"},
        "launcher": {"CMAKE_CUDA_COMPILER_LAUNCHER": GUARD},
    }.get(route, {})
    chosen = [f"-DCMAKE_CUDA_COMPILER={GUARD}"] if route == "compiler" else []
    prefix = [GUARD, "run"] if route == "run" else []
    return work.run(*prefix, program, "-S.", "-Bbuild", *chosen, *options, ok=ok)


def build(work, program, route):
    prefix = [GUARD, "run"] if route == "run" else []
    done = work.run(*prefix, program, "--build", "build")
    assert "nvcc-guard: " in done.stdout + done.stderr
    work.run("build/main")
