"""Configure steps under `run`. tests/repairs has the near misses."""

import re

import pytest
from cmake_routes import cmake
from workspace import GUARD, KERNEL, MAIN, own_lines

CONFIGURE = ["-S.", "-Bbuild"]
FIND_CUDA = "project(demo CXX)\nfind_package(CUDA REQUIRED)\n"
LANGUAGE = "project(demo CXX)\n{}\nenable_language(CUDA)\nadd_executable(main a.cu)\n"


def lists(work, text, minimum="3.18"):
    work.write("a.cu", KERNEL + MAIN)
    work.write("CMakeLists.txt", f"cmake_minimum_required(VERSION {minimum})\n{text}\n")


def configure_and_build(work, program="cmake", *options, **changes):
    done = work.run(GUARD, "run", program, *CONFIGURE, *options, **changes)
    work.run(GUARD, "run", program, "--build", "build", **changes)
    return done


def machine_code(work):
    return set(re.findall(rb"-arch sm_(\d+)", work.read("build/main")))


def test_a_step_that_works_is_run_once_and_finds_nothing_new(work):
    lists(work, 'project(demo NONE)\nfile(APPEND runs "x")\nfind_library(OLD nvToolsExt)')
    done = work.run(GUARD, "run", "cmake", *CONFIGURE)
    assert (work.text("runs"), done.stderr) == ("x", "")
    cache = work.text("build/CMakeCache.txt")
    assert "OLD-NOTFOUND" in cache and "GUARD" not in cache


def test_the_projects_own_toolchain_and_include_keep_working(work):
    work.write("toolchain.cmake", "set(FROM_TOOLCHAIN 1)\n")
    work.write("own.cmake", "set(FROM_INCLUDE 2)\n")
    text = 'project(demo NONE)\nfile(WRITE seen "${FROM_TOOLCHAIN}${FROM_INCLUDE}")'
    lists(work, text, minimum="2.8")
    own = [f"-DCMAKE_PROJECT_INCLUDE_BEFORE={work.path}/own.cmake", "--toolchain=toolchain.cmake"]
    work.run(GUARD, "run", cmake("4.5"), *CONFIGURE, *own)
    assert work.text("seen") == "12"
    # The folder stays repaired for a cmake outside `run`.
    work.run(cmake("4.5"), "build")


@pytest.mark.parametrize(
    ("release", "value", "gpus", "code"),
    [
        ("3.25", '""', "8.6", {b"86"}),
        ("4.5", '"8.0,sm_89"', "none", {b"80", b"89"}),
        ("3.25", "native", "none", {b"75", b"80", b"90", b"100", b"120"}),
    ],
)
def test_architectures_that_cmake_refuses(work, release, value, gpus, code):
    lists(work, LANGUAGE.format(f"set(CMAKE_CUDA_ARCHITECTURES {value})"))
    program = "cmake" if release == "3.25" else cmake(release)
    configure_and_build(work, program, NVCC_GUARD_GPUS=gpus, CUDA_VISIBLE_DEVICES="-1")
    assert machine_code(work) == code


def test_find_cuda_where_its_policy_hides_it(work):
    lists(work, FIND_CUDA + "cuda_add_executable(main a.cu)", minimum="3.10...3.30")
    assert "cmake-policies" in configure_and_build(work, cmake("4.5")).stderr


def test_libraries_that_the_toolkit_has_dropped(work):
    lists(
        work,
        FIND_CUDA + "find_package(CUDAToolkit REQUIRED)\nfind_cuda_helper_libs(cublas_device)\n"
        "cuda_add_executable(main a.cu)\n"
        "target_link_libraries(main CUDA::nvToolsExt ${CUDA_cublas_device_LIBRARY})",
    )
    assert "cmake-packages" in configure_and_build(work).stderr


def test_the_target_for_nvtx_where_cmake_no_longer_looks_for_it(work):
    work.write("b.cpp", "#include <cuda_runtime_api.h>\n" + MAIN)
    lists(
        work,
        "project(demo CXX)\nfind_package(CUDAToolkit REQUIRED)\nif(NOT TARGET CUDA::nvToolsExt)\n"
        '  message(FATAL_ERROR "Failed to find nvToolsExt")\nendif()\n'
        "add_executable(main b.cpp)\ntarget_link_libraries(main CUDA::nvToolsExt)",
    )
    work.run(GUARD, "run", cmake("4.5"), *CONFIGURE)
    work.run(cmake("4.5"), "--build", "build")


def test_cudnns_version_in_its_old_place(work):
    work.write("cudnn/cudnn.h", '#include "cudnn_version.h"\n')
    work.write("cudnn/cudnn_version.h", "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 3\n")
    lists(
        work,
        "project(demo NONE)\nfind_path(CUDNN_INCLUDE cudnn.h PATHS cudnn NO_DEFAULT_PATH)\n"
        'file(READ ${CUDNN_INCLUDE}/cudnn.h text)\nif(NOT text MATCHES "define CUDNN_MINOR 3")\n'
        '  message(FATAL_ERROR "cuDNN is too old")\nendif()',
    )
    work.run(GUARD, "run", "cmake", *CONFIGURE)
    assert work.text("cudnn/cudnn.h") == '#include "cudnn_version.h"\n'


def test_a_compiler_that_is_gone(work):
    lists(work, LANGUAGE.format(""))
    configure_and_build(work, "cmake", "-DCMAKE_CUDA_COMPILER=/no/cuda-9.1/bin/nvcc")


def test_an_exact_release_is_advised(work):
    lists(work, "project(demo CXX)\nfind_package(CUDA 12.4 EXACT REQUIRED)")
    done = work.run(GUARD, "run", "cmake", *CONFIGURE, ok=False)
    assert "another release" in "".join(own_lines(done)) + done.stderr
    assert done.stderr.endswith("  nvcc-guard run --toolkit 12.4 -- cmake -S. -Bbuild\n")


def test_the_old_version_file(work):
    done = work.guard("run", "sh", "-c", 'cat "$CUDA_HOME/version.txt"')
    assert done.stdout == "CUDA Version 13.0.0\n"


def test_a_cmake_that_includes_nothing_before_a_project(work):
    text = "find_cuda_helper_libs(cublas_device)\ncuda_add_executable(main a.cu)\n"
    link = "target_link_libraries(main ${CUDA_cublas_device_LIBRARY})"
    lists(work, FIND_CUDA + text + link, minimum="3.5")
    assert "cmake-packages" in configure_and_build(work, cmake("3.14")).stderr


def test_an_empty_root_in_the_cache(work):
    find = 'set(CUDA_TOOLKIT_ROOT_DIR "" CACHE PATH "")\nfind_package(CUDA REQUIRED)\n'
    lists(work, "project(demo CXX)\n" + find + "cuda_add_executable(main a.cu)", minimum="3.5")
    configure_and_build(work, cmake("3.14"))
