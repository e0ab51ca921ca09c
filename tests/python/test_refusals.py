"""`run` foresees the checks of the real torch/utils/cpp_extension.py."""

import re

import pytest
from workspace import KERNEL

LIST = "TORCH_CUDA_ARCH_LIST"
BUILD = ["python", "setup.py", "build_ext", "--inplace"]
SETUP = """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
kernel = CUDAExtension("kernel", ["a.cu"])
kernel.libraries = []
setup(name="kernel", ext_modules=[kernel], cmdclass={"build_ext": BuildExtension})
"""
# It only says that it is newer than any table allows.
FUTURE_GCC = '#!/bin/sh\ncase $1 in -dump*version) echo 99.1.0 ;; *) exec g++ "$@" ;; esac\n'


@pytest.fixture
def project(work):
    work.write("setup.py", SETUP)
    work.write("a.cu", KERNEL)
    work.env["CUDA_VISIBLE_DEVICES"] = ""
    work.env.pop(LIST, None)
    return work


def targets(done):
    return set(re.findall(r"code=sm_(\d+)", done.stdout))


def test_no_gpu(project):
    assert "IndexError" in project.run(*BUILD, ok=False).stderr
    assert targets(project.guard("run", *BUILD)) >= {"75", "80", "90", "100", "120"}


def test_the_table_of_compilers(project):
    project.env |= {LIST: "9.0", "CXX": project.write("future-g++", FUTURE_GCC, 0o755)}
    assert "maximum required version" in project.run(*BUILD, ok=False).stderr
    assert targets(project.guard("run", *BUILD)) == {"90"}


def test_a_list_that_setup_py_sets(project):
    project.write("setup.py", f"import os\nos.environ['{LIST}'] = '3.0;sm_86'\n{SETUP}")
    said = project.guard("run", *BUILD, ok=False).stderr
    assert "Unknown CUDA arch (3.0)" in said
    assert targets(project.run("sh", "-c", said.splitlines()[-1])) == {"35", "86"}
