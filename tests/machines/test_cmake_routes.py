"""Every release of CMake, through every route."""

import pytest
from cmake_routes import LANGUAGE, RELEASES, ROUTES, build, cmake, configure


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("release", RELEASES)
def test_an_old_project_builds(on_path, release, route):
    work, program = on_path("13.0"), cmake(release)
    # CMake identifies the compiler without its launcher.
    options = [] if route in ("launcher", "find-cuda") else ["-DCMAKE_CUDA_ARCHITECTURES=52"]
    lists = None
    if (release, route) == ("3.18", "compiler"):
        lists = "".join(line for line in LANGUAGE.splitlines(True) if "CUDAToolkit" not in line)
        lists = lists.replace("target_link_libraries(main CUDA::cudart_static)", "")
        lists += "include_directories(${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})\n"
    said = configure(work, program, route, *options, lists=lists).stderr
    # That one is about FindCUDA itself.
    assert said.count("CMake Warning") == said.count("Policy CMP0146 is not set")
    build(work, program, route)


@pytest.mark.parametrize("route", ROUTES)
def test_condas_layout(on_path, route):
    work, program = on_path("12.4"), cmake("3.28")
    configure(work, program, route)
    build(work, program, route)
