"""What older releases of CMake ask of a compiler. tests/machines has every release and route."""

from cmake_routes import build, cmake, configure


def test_cmake_3_22_finds_the_targets_that_it_asked_for(work):
    program = cmake("3.22")
    configure(work, program, "compiler", "-DCMAKE_CUDA_ARCHITECTURES=35;52-real;80")
    build(work, program, "compiler")


def test_cmake_3_18_is_told_the_route_on_which_it_finds_the_toolkit(work):
    program = cmake("3.18")
    said = configure(work, program, "compiler", ok=False).stderr
    assert said.count("nvcc-guard: warning: CMake 3.18") == 1
    assert '"nvcc-guard run -- cmake"' in said
    work.run("rm", "-r", "build")
    said = configure(work, program, "run", "-DCMAKE_CUDA_ARCHITECTURES=52").stderr
    assert "CMake 3.18" not in said
    build(work, program, "run")
