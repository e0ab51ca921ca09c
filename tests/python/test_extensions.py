"""Small old extensions, one for each kind. Without a GPU, most of their checks only load them."""

import shutil

import pytest
from workspace import GUARD, ROOT

EXTENSIONS = sorted((ROOT / "tests/cases/pytorch").iterdir())
INSTALL = "python -m pip install --no-build-isolation --no-deps --no-cache-dir -t site ."
NO_NINJA = "#!/bin/sh\nexit 1\n"
CMAKE = """
cmake_minimum_required(VERSION 3.18)
project(old CXX CUDA)
find_package(Torch REQUIRED)
add_library(dispatch_on_type MODULE gpu.cu host.cpp)
set_target_properties(dispatch_on_type PROPERTIES PREFIX "")
target_link_libraries(dispatch_on_type ${TORCH_LIBRARIES})
"""


@pytest.mark.parametrize("folder", EXTENSIONS, ids=lambda folder: folder.name)
def test_it_installs_and_passes_its_check(work, folder):
    shutil.copytree(folder, work.path, dirs_exist_ok=True)
    work.run(GUARD, "run", "--", *INSTALL.split(), TORCH_CUDA_ARCH_LIST="7.5;9.0+PTX")
    work.run("python", "check.py", PYTHONPATH="site")


def test_without_ninja(work):
    shutil.copytree(ROOT / "tests/cases/pytorch/dispatch_on_type", work.path, dirs_exist_ok=True)
    work.write("bin/ninja", NO_NINJA, 0o755)
    work.env["PATH"] = f"{work.path}/bin:{work.env['PATH']}"
    work.run(GUARD, "run", "--", *INSTALL.split(), TORCH_CUDA_ARCH_LIST="7.5;9.0+PTX")
    assert not list(work.path.rglob("build.ninja"))
    work.run("python", "check.py", PYTHONPATH="site")


def test_cmake_with_libtorch(work):
    shutil.copytree(ROOT / "tests/cases/pytorch/dispatch_on_type", work.path, dirs_exist_ok=True)
    work.write("CMakeLists.txt", CMAKE)
    prefix = work.run("python", "-c", "import torch; print(torch.utils.cmake_prefix_path)").stdout
    script = f"cmake -B site -DCMAKE_PREFIX_PATH={prefix.strip()} && cmake --build site -j2"
    work.run(GUARD, "run", "sh", "-c", script, TORCH_CUDA_ARCH_LIST="7.5;9.0+PTX")
    work.run("python", "check.py", PYTHONPATH="site")
