"""Which images get lockstep warps. tests/cases/warp shows on a GPU that they then run right."""

import re

import pytest
from workspace import KERNEL, ROOT, SHUFFLE, gencode, own_lines, ptx_target

VOTE = "__global__ void k(int *p) { *p = __ballot(p[1]); }\n"
SHOW_ARCH = "__device__ int arch = \n#ifdef __CUDA_ARCH__\n__CUDA_ARCH__ +\n#endif\n0;\n"


def ptx(workspace, source, *flags, **changes):
    workspace.write("a.cu", source)
    workspace.last = workspace.guard("-ptx", "a.cu", *flags, **changes)
    return workspace.text("a.ptx")


def kept_targets(workspace):
    return {file.name: ptx_target(file.read_text()) for file in workspace.path.glob("*.ptx")}


def test_maskless_code_gets_lockstep_and_no_warnings_on_each_toolkit(each):
    each.write("a.cu", SHUFFLE + VOTE.replace(" k(", " v("))
    done = each.guard("-arch=sm_90", "-cubin", "--keep", "-Werror=all-warnings", "a.cu")
    assert ptx_target(each.text("a.ptx")) == "sm_61"
    assert done.stderr.splitlines() == own_lines(done)


def test_other_ptxas_warnings_are_still_errors(work):
    work.write("a.cu", SHUFFLE)
    flags = ["-cubin", "a.cu", "-Xptxas", "-Werror", "-maxrregcount=1"]
    assert "warnings are errors" in work.guard(*flags, ok=False).stderr


def test_an_old_target_keeps_lockstep_even_with_no_intrinsic(work):
    text = ptx(work, KERNEL + SHOW_ARCH, "-arch=sm_35")
    assert (ptx_target(text), "arch = 610" in text) == ("sm_61", True)
    assert ptx_target(ptx(work, KERNEL, "-arch=sm_70")) == "sm_75"


def test_the_choice_is_made_for_each_image(work):
    work.write("a.cu", f"#if __CUDA_ARCH__ < 800\n{VOTE}#else\n{KERNEL}#endif\n")
    work.guard(*gencode(75, 90), "-fatbin", "--keep", "a.cu")
    assert kept_targets(work) == {"a.compute_75.ptx": "sm_61", "a.compute_90.ptx": "sm_90"}


@pytest.mark.parametrize("phase", ["-c", "-fatbin"])
def test_old_ptx_and_new_sass_of_one_target_are_built_apart(work, phase):
    work.write("a.cu", KERNEL)
    flags = ["-gencode=arch=compute_35,code=compute_35", *gencode(75), "--no-compress", phase]
    stats = work.counted(*flags, "a.cu", "-o", "out")
    assert stats["ran"]["cicc"] == 2
    assert re.findall(rb"\.target (sm_\d+)", work.read("out")) == [b"sm_61"]
    work.nvcc(*gencode(75), "-cubin", "a.cu")
    assert work.read("a.cubin") in work.read("out")


def test_code_for_newer_targets_is_not_lost(work):
    newer = "#if __CUDA_ARCH__ >= 800\n__global__ void only_on_ampere() {}\n#endif\n"
    text = ptx(work, SHUFFLE + newer, "-arch=sm_80")
    assert (ptx_target(text), "only_on_ampere" in text) == ("sm_61", True)


def test_newer_instructions_fall_back_to_masks_with_a_warning(each):
    source = SHUFFLE.replace(
        "{", '{ asm volatile("nanosleep.u32 1; shfl.up.b32 %0, %0, 1, 0;" : "+r"(*p));'
    )
    text = ptx(each, source, "-arch=sm_80")
    assert ptx_target(text) == "sm_80"
    assert (text.count("shfl."), text.count("shfl.sync")) == (2, 2)
    assert "warning: a.cu: old warp code does not get lockstep" in each.last.stderr
    each.guard("-arch=sm_80", "-cubin", "a.cu", ok=False, NVCC_GUARD_STRICT="true")
    assert not (each.path / "a.cubin").exists()


def test_the_warp_setting_decides(work):
    assert ptx_target(ptx(work, KERNEL, NVCC_GUARD_WARP="lockstep")) == "sm_61"
    text = ptx(work, VOTE, "-arch=sm_35", NVCC_GUARD_WARP="independent")
    assert (ptx_target(text), "vote.sync.ballot" in text) == ("sm_75", True)


@pytest.mark.parametrize("source", [SHUFFLE, VOTE])
def test_lto_gets_masks(work, source):
    work.write("a.cu", source)
    done = work.guard("-dc", "-gencode=arch=compute_80,code=lto_80", "a.cu")
    assert "LTO and OptiX code cannot ask for them" in done.stderr


@pytest.mark.parametrize(
    "own",
    [
        "__device__ unsigned __ballot(int p) { return MARK; }\n#define USE __ballot(1)",
        "__device__ bool any(bool p) { return MARK; }\n#define USE any(true) * MARK + __all(1)",
        "template <class T> __device__ T __shfl(T v, int l) { return MARK; }\n"
        "#define USE __shfl('a', 1) * 0 + MARK + __shfl(1, 1, 8)",
        "__device__ int __ldg(const int *p) { return MARK; }\n#define USE __ldg(p)",
    ],
)
def test_a_programs_own_fallback_wins(work, own):
    source = own + "\n__global__ void k(int *p) { *p = USE; }\n"
    assert "54321" in ptx(work, source, "-DMARK=54321", "-w")


def test_ldg_is_supplied_where_the_toolkit_has_none(work):
    source = "__global__ void k(float3 *p, bool *b) {"
    source += " p[0] = __ldg(p + 1); p->x = __ldg(&p[2].x) * __ldg(b); }"
    assert ptx(work, source).count("ld.global.nc") == 1


def test_old_dialects_get_the_shim(work):
    assert "shfl.idx" in ptx(work, SHUFFLE, "-std=c++03")


def test_a_real_error_is_shown_alone(work):
    work.write("a.cu", SHUFFLE + "int x = ;\n")
    done = work.guard("-c", "a.cu", ok=False)
    assert (done.stderr.count("error:"), "__shfl" in done.stderr) == (1, False)


def test_the_whole_shim_is_inert_for_modern_code(each):
    each.write(
        "a.cu",
        "#include <cuda_fp16.h>\n#include <cuda/std/type_traits>\n"
        "__global__ void __launch_bounds__(64) k(__half *p)"
        " { *p = __shfl_sync(~0u, __ldg(p), 1); }",
    )
    target = 80 if each.version == "11.2" else 90
    flags = [f"-arch=sm_{target}", "-cubin", "-Werror=all-warnings", "a.cu"]
    each.nvcc(*flags, "-o", "plain.cubin")
    limits = [
        "-D__NVCC_GUARD_" + m for m in ("LIMITS", f"THREADS_{target}0=2048", f"BLOCKS_{target}0=32")
    ]
    each.nvcc(*flags, *limits, "-include", ROOT / "shims/nvcc_guard.h")
    assert each.read("a.cubin") == each.read("plain.cubin")


def test_own_half_operators_and_atomics_win_on_each_toolkit(each):
    source = """#include <cuda_fp16.h>
        __device__ half operator+(half a, half b) { return __ushort_as_half(1234); }
        __device__ half &operator*=(half &a, const half &b) { return a = a + b; }
        __device__ double atomicAdd(double *p, double v) { return *(long *)p = 4321; }
        __global__ void k(half *h, double *d) { h[0] *= h[1] - h[2]; atomicAdd(d, 1.0); }"""
    text = ptx(each, source, "-arch=sm_75")
    assert ("1234" in text, "4321" in text, "atom." in text) == (True, True, False)
    each.guard("-arch=sm_75", "-c", "a.cu")


def test_values_chosen_by_the_target_stay_unless_the_host_goes_by_the_ptx(work):
    text = ptx(work, SHUFFLE + SHOW_ARCH, "-arch=sm_80")
    assert (ptx_target(text), "arch = 800" in text) == ("sm_61", True)
    asks = "int version(cudaFuncAttributes &a) { return a.ptxVersion; }\n"
    text = ptx(work, SHUFFLE + SHOW_ARCH + asks, "-arch=sm_80")
    assert (ptx_target(text), "arch = 610" in text) == ("sm_61", True)


@pytest.mark.parametrize(
    "flags", ["-optix-ir", "-dc -gencode=arch=compute_80,code=lto_80", "-ptx --time t.csv"]
)
def test_modern_code_that_only_looks_old_is_left_alone(work, flags):
    cccl = "" if "optix" in flags else "#include <cuda/std/type_traits>\n"
    work.write(
        "a.cu",
        cccl + 'const char *mode = "all"; // Not __any(p).\n'
        "__global__ void __launch_bounds__(128) k(int *p) { int all; *p = 1; }\n",
    )
    assert own_lines(work.guard(*flags.split(), "a.cu")) == []
