"""Failures that cannot be repaired end with nvcc's own error, and then the way out."""

import pytest
from workspace import KERNEL, gencode, own_lines

COPY = 'asm("cp.async.wait_all;");'
CASES = {
    "instruction": (f"__global__ void k() {{ {COPY} }}", gencode(75, 80), "75"),
    "intrinsic": (
        "__global__ void k(int *p) { *p = __reduce_add_sync(~0u, *p); }",
        gencode(75, 90),
        "75",
    ),
    "child-wait": (
        "__global__ void k() { cudaDeviceSynchronize(); }",
        ["-rdc=true", "-arch=sm_90"],
        "tail launch",
    ),
    "device-cublas": (
        "int cublasCreate_v2(void *);\n__global__ void k() { cublasCreate_v2(0); }",
        [],
        "CUTLASS",
    ),
    "cusparse": ("void f() { cusparseScsrgemm(); }", [], "cusparseSpGEMM"),
    "cudnn": ("void f() { cudnnGetConvolutionForwardAlgorithm(); }", [], "_v7"),
    "letter": (
        "enum cublasFillMode_t {};\nvoid g(cublasFillMode_t);\nvoid f() { g('L'); }",
        [],
        "CUBLAS_FILL_MODE_LOWER",
    ),
    "openmp": (
        "void f(int *p, int n) {\n#pragma omp parallel default(none) shared(p)\n*p = n;\n}",
        ["-Xcompiler=-fopenmp"],
        "firstprivate",
    ),
    "half": (
        "#include <cuda_fp16.h>\n__global__ void k(half *p, int n) { *p = n ? p[1] : 0; }",
        [],
        "cast the other side",
    ),
    "hidden-operators": (
        "#include <cuda_fp16.h>\n__global__ void k(half2 *p) { *p = p[1] * p[2]; }",
        ["-D__CUDA_NO_HALF2_OPERATORS__"],
        "-U__CUDA_NO_HALF2_OPERATORS__",
    ),
    "32-bit": (KERNEL, ["-m32"], "without -m32"),
    "thrust-async": ("#include <thrust/async/reduce.h>", [], "12.9"),
    "thrust-internals": ("#include <thrust/detail/tuple_transform.h>", [], "public interface"),
    "vendored-cub": (
        "#error The version of CUB in your include path is not compatible with this release",
        [],
        "off the include path",
    ),
}


@pytest.mark.parametrize(("source", "flags", "way_out"), CASES.values(), ids=CASES)
def test_advice_follows_the_error(work, source, flags, way_out):
    work.write("a.cu", source + "\n")
    ours = work.guard("-c", "a.cu", *flags, ok=False)
    theirs = work.nvcc("-c", "a.cu", *flags, ok=False)
    assert ours.returncode == theirs.returncode
    assert 1 <= len(own_lines(ours)) <= 2
    assert way_out in ours.stderr.splitlines()[-1]


def test_no_host_compiler(work):
    work.write("a.cu", KERNEL)
    assert "install g++" in work.guard("-c", "a.cu", ok=False, PATH="/none").stderr


def test_an_ordinary_error_gets_none(work):
    work.write("a.cu", "__global__ void k() { misspelt(); }\n")
    assert own_lines(work.guard("-c", "a.cu", *gencode(75, 90), ok=False)) == []
