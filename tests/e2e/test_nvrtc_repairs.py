"""NVRTC gets each repair that applies to device code."""

from pathlib import Path

import pytest
from nvrtc_jobs import job
from workspace import HAS_GPU, records, rules, toolkit

HALF = "#include <cuda_fp16.h>\n"


def kernel(body):
    return f'extern "C" __global__ void k(float *p) {{ if (threadIdx.x == 0) {{ {body} }} }}\n'


# Each with the release of NVRTC, and any options. Run on a GPU, each kernel turns 2.5 into 5.
PROGRAMS = {
    "cccl-dialect": ("13.0", "#include <cub/util_type.cuh>\n" + kernel("*p *= 2;"), "-std=c++14"),
    "cccl-names": ("13.0", "#include <cub/util_type.cuh>\n" + kernel("*p = cub::Sum()(*p, *p);")),
    "compiler-version": ("13.0", "#if __CUDACC_VER__ >= 70000\n" + kernel("*p *= 2;") + "#endif\n"),
    "half-bits": (
        "13.0",
        HALF + kernel("half h = __float2half_rn(*p); h.x += 0x400; *p = __half2float(h.x);"),
    ),
    "ldg-shim": ("13.0", "struct S { float x; };\n" + kernel("*p = 2 * __ldg((S *)p).x;")),
    "lockstep-warps": ("13.0", kernel("*p += __shfl(*p, 0);")),
    "lost-includes": ("13.0", kernel("*p = 2 * float(__float2half(*p));")),
    "low-target": (
        "12.9",
        "__device__ double sum = 2.5;\n" + kernel("atomicAdd(&sum, (double)*p); *p = sum;"),
        "-arch=compute_52",
    ),
    "missing-folders": ("13.0", "#include <cuda/std/limits>\n" + kernel("*p *= 2;")),
    "moved-headers": ("13.0", "#include <math_functions.hpp>\n" + kernel("*p *= 2;")),
    "old-intrinsics": ("13.0", kernel("*p = saturate(*p) + mul24(2, 2);")),
    "old-syntax": (
        "13.0",
        "__device__ int two() throw(int) { return 2; }\n"
        + kernel("register int n = two(); *p *= n;"),
    ),
    "own-definition": (
        "13.0",
        HALF
        + "__device__ half operator-(half a, half b) { return __hadd(a, b); }\n"
        + kernel("*p = half(*p) - half(*p);"),
    ),
    "own-half-type": ("13.0", HALF + "typedef float half;\n" + kernel("half h = *p; *p += h;")),
    "renamed": ("12.9", kernel("double4_16a v = make_double4_16a(*p, 2, 0, 0); *p = v.x * v.y;")),
    "sample-helpers": (
        "13.0",
        "#include <helper_math.h>\n" + kernel("*p = dot(make_float2(*p), make_float2(1.f));"),
    ),
    "textures": (
        "13.0",
        "texture<float, 1, cudaReadModeElementType> t;\n" + kernel("*p += tex1Dfetch(t, 0);"),
    ),
}


def job_for(name):
    headers = Path(toolkit("13.0")).resolve().parents[1] / "include"
    release, source, *options = PROGRAMS[name]
    folders = [headers] if name == "missing-folders" else [headers, f"{headers}/cccl"]
    return job(release, source, "-arch=compute_80", *options, *(f"-I{one}" for one in folders))


def test_each_repair_for_device_code_has_a_program():
    for_nvrtc = {
        name
        for name, record in records().items()
        for rule in rules(record)
        if "nvrtc" in rule["inputs"]
    }
    assert for_nvrtc - {"launch-bounds"} == PROGRAMS.keys()


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_is_repaired_and_cached(work, rtc, name):
    one = job_for(name)
    assert rtc(one, guarded=False)["status"] != 0
    first, again = rtc(one, one, NVCC_GUARD_LOG="log")
    assert first["status"] == 0, first["log"]
    assert again == first
    assert f"finding: {name} " in work.text("log")
    assert "cache: hit nvrtc" in work.text("log")


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
@pytest.mark.parametrize("name", PROGRAMS)
def test_it_gives_the_right_result_on_a_gpu(rtc, name):
    two_and_a_half, five = 0x40200000, 0x40A00000
    one = job_for(name) | {"launch": [two_and_a_half], "texture": "t" * (name == "textures")}
    assert rtc(one, NVCC_GUARD_GPUS="auto")["numbers"] == [five]
