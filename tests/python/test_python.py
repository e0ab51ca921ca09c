"""An old PyTorch extension and an old CuPy kernel, with the real packages."""

import shutil

import pytest
from workspace import HAS_GPU, ROOT

needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
SOURCES = ROOT / "tests/cases/python"
TARGETS = {"TORCH_CUDA_ARCH_LIST": "3.0;5.2;9.0;14.0+PTX"}
INSTALL = [
    "python",
    "-m",
    "pip",
    "install",
    "--no-build-isolation",
    "--no-cache-dir",
    "-Ut",
    "site",
]
LOAD = "from torch.utils.cpp_extension import load\n"
LOAD += "old_sums = load('old_sums', ['project/binding.cpp', 'project/sums.cu'])\n"
CHECK = """
x = torch.arange(64 * 32, dtype=torch.float32, device="cuda").reshape(64, 32)
out = torch.empty(64, device="cuda")
old_sums.row_sums(x.data_ptr(), out.data_ptr(), 64)
assert torch.equal(out, x.sum(1)), out
"""
LOAD_TENSORS = """
import torch
from torch.utils.cpp_extension import load
tensors = load("tensors", ["project/tensors.cu"])
"""
CHECK_TENSORS = """
by = torch.arange(32.0, device="cuda")
for kind in (torch.half, torch.float, torch.double):
    rows = (torch.arange(64 * 32, device="cuda") % 23).reshape(64, 32).to(kind)
    out, total = tensors.weigh(rows, by)
    assert torch.equal(out, (rows.float() * by).sum(1)), (kind, out)
    assert total == out.sum(), (kind, total)
"""
# PyTorch compiles this with NVRTC. Each block of threads has whole warps of the input.
JITERATOR = """
import torch
from torch.cuda.jiterator import _create_jit_fn
add_lanes = _create_jit_fn("template <class T> T add_lanes(T x) { return x + __popc(__ballot(1)); }")
x = torch.arange(1.0 * 2**16, device="cuda")
assert torch.equal(add_lanes(x), x + 32)
"""  # noqa: E501
CUPY = """
import cupy, sys
x = cupy.arange(64 * 32, dtype="f").reshape(64, 32)
out = cupy.empty(64, "f")
cupy.RawKernel(open(sys.argv[1]).read(), "row_sums", backend=sys.argv[2])((64,), (32,), (x, out))
assert (out.get() == x.get().sum(1)).all(), out
"""
# What RawKernel calls, with the GPU's number given and nothing loaded.
CUPY_COMPILE = """
import sys
from cupy.cuda import compiler
source = open(sys.argv[1]).read()
if sys.argv[2] == "nvcc":
    code = compiler.compile_using_nvcc(source, arch="90")
else:
    program = compiler._NVRTCProgram(source, method="cubin")
    code = program.compile(("-arch=sm_90",))[0]
assert code.startswith(b"\\x7fELF") and b"row_sums" in code
"""


@pytest.fixture
def old(work):
    shutil.copytree(SOURCES, work.path / "project")
    work.env |= TARGETS
    return work


@pytest.mark.parametrize("ninja", ["yes", "no"])
def test_pip_installs_and_a_reinstall_hits(old, ninja):
    old.env["NINJA"] = ninja
    old.run("tar", "-czf", "old_sums-1.0.tar.gz", "project")
    cause = "Unknown CUDA arch" if ninja == "yes" else "cudaThreadSynchronize"
    assert cause in old.run(*INSTALL, "old_sums-1.0.tar.gz", ok=False).stderr
    for hits in (0, 1):
        stats = old.counted("run", "--", *INSTALL, "old_sums-1.0.tar.gz")
        assert (stats["hits"], stats["misses"]) == (hits, 1 - hits)
        summary = old.last.stderr.partition("in this run")[2]
        assert all(text in summary for text in ("lockstep", "cudaThreadSynchronize", "lost: "))
    old.run("python", "-c", "import torch, old_sums" + (CHECK if HAS_GPU else ""), cwd="site")


def test_load(old):
    assert "Unknown CUDA arch" in old.run("python", "-c", LOAD, ok=False).stderr
    old.guard("run", "python", "-c", "import torch\n" + LOAD + (CHECK if HAS_GPU else ""))


@pytest.mark.parametrize("targets", ["3.5;5.2+PTX", "9.0"])
def test_old_code_beside_pytorchs_headers(old, targets):
    script = LOAD_TENSORS + (CHECK_TENSORS if HAS_GPU else "")
    said = old.guard("run", "python", "-c", script, TORCH_CUDA_ARCH_LIST=targets).stderr
    assert "lockstep" in said


@needs_gpu
def test_a_kernel_that_pytorch_compiles_at_run_time(old):
    old.env["PYTORCH_KERNEL_CACHE_PATH"] = str(old.path)
    assert "__ballot" in old.run("python", "-c", JITERATOR, ok=False).stderr
    assert "lockstep" in old.guard("run", "python", "-c", JITERATOR).stderr


@pytest.mark.parametrize("backend", ["nvrtc", "nvcc"])
@pytest.mark.parametrize(
    "script", [CUPY_COMPILE, pytest.param(CUPY, marks=needs_gpu)], ids=["compiles", "runs"]
)
def test_cupy(old, backend, script):
    command = ["python", "-c", script, "project/kernel.cuh", backend]
    assert "__shfl_down" in old.run(*command, ok=False).stderr
    assert "lockstep" in old.guard("run", *command).stderr
    assert ("one-off-name" in old.stats()["bypasses"]) == ((script, backend) == (CUPY, "nvrtc"))
