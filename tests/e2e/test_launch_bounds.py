import re

from workspace import MAIN, own_lines, toolkit

LIGHT = "__global__ void __launch_bounds__(256, {}) light(int *p) {{ *p = 1; }}\n"
# Holds 48 values across a loop, which 40 registers cannot.
HEAVY = """
__global__ void __launch_bounds__(256, {}) heavy(float *p) {{
  float v[48];
#pragma unroll
  for (int i = 0; i < 48; i++) v[i] = p[i * threadIdx.x];
  for (int n = p[1]; n > 0; n--) {{
#pragma unroll
    for (int i = 0; i < 48; i++) v[i] = v[i] * v[(i + 1) % 48] + n;
  }}
#pragma unroll
  for (int i = 0; i < 48; i++) p[i] = v[i];
}}
"""


def resources(done):
    """Each kernel's spilled bytes and registers."""
    pattern = r"entry function '_Z5(\w{5}).*?(\d+) bytes spill stores.*?Used (\d+) registers"
    return {name: (int(s), int(r)) for name, s, r in re.findall(pattern, done.stderr, re.S)}


def test_one_virtual_target_is_clamped_for_each_real_one(each):
    each.write("a.cu", LIGHT.format(8) + "__global__ void __launch_bounds__(4096) huge() {}\n")
    flags = [
        "-fatbin",
        "-arch=compute_75",
        "-code=sm_75,sm_80,sm_86",
        "-Werror=all-warnings",
        "a.cu",
    ]
    assert "out of range" in each.nvcc(*flags, ok=False).stderr
    done = each.guard(*flags)
    assert done.stderr.splitlines() == own_lines(done)
    assert sorted(re.findall(r"than (\w+) can hold; they are lowered", done.stderr)) == [
        "sm_75",
        "sm_86",
    ]


def test_a_clamp_that_would_spill_is_dropped_for_that_kernel_alone(work):
    flags = ["-cubin", "-arch=sm_86", "-Xptxas=-v", "a.cu"]
    work.write("a.cu", HEAVY.format(6))
    assert resources(work.nvcc(*flags))["heavy"][0] > 0
    work.write("a.cu", HEAVY.format(8) + LIGHT.format(8))
    ignored = resources(work.nvcc(*flags))
    done = work.guard(*flags)
    assert resources(done)["heavy"] == ignored["heavy"]
    assert ignored["heavy"][0] == 0
    assert "out of range" not in done.stderr
    assert sorted(re.findall(r"can hold; they are (\w+)", done.stderr)) == ["left", "lowered"]


def test_a_clamp_that_fits_takes_effect(work):
    work.write("a.cu", HEAVY.format(4))
    flags = ["-cubin", "-arch=sm_75", "-maxrregcount=24", "-Xptxas=-v", "a.cu"]
    fitting = resources(work.nvcc(*flags))
    work.write("a.cu", HEAVY.format(8))
    assert resources(work.guard(*flags)) == fitting


def test_the_setting_can_drop_or_leave_them(work):
    work.write("a.cu", LIGHT.format(8))
    assert "left out" in work.guard("-cubin", "a.cu", NVCC_GUARD_LAUNCH_BOUNDS="drop").stderr
    done = work.guard("-cubin", "a.cu", NVCC_GUARD_LAUNCH_BOUNDS="off")
    assert done.stderr == work.nvcc("-cubin", "a.cu").stderr


def test_a_clamp_does_not_break_a_device_link(work):
    callee = HEAVY.format(0).replace("__global__ void __launch_bounds__(256, 0)", "__device__ void")
    work.write("callee.cu", callee)
    caller = "__global__ void __launch_bounds__(256, 8) k(float *p) { heavy(p); }\n"
    work.write("a.cu", "__device__ void heavy(float *);\n" + caller + MAIN)
    assert "out of range" not in work.guard("-arch=sm_86", "-rdc=true", "a.cu", "callee.cu").stderr


def test_a_ptx_input_is_clamped_and_left_unwritten(work):
    work.write("a.cu", LIGHT.format(8))
    work.nvcc("-ptx", "a.cu")
    before = work.read("a.ptx")
    assert "out of range" not in work.guard("-cubin", "a.ptx").stderr
    assert work.read("a.ptx") == before


def test_an_lto_link_has_no_warning_left(bare):
    bare.use(toolkit("12.9"))
    bare.write("a.cu", LIGHT.format(8) + "int main() { light<<<1, 1>>>(0); }\n")
    assert "out of range" in bare.nvcc("-arch=sm_86", "-dlto", "a.cu").stderr
    assert "out of range" not in bare.guard("-arch=sm_86", "-dlto", "a.cu").stderr
    bare.guard("-gencode=arch=compute_86,code=lto_86", "-dc", "a.cu")
    assert bare.nvcc("-arch=sm_86", "-dlto", "a.o").stderr == ""
