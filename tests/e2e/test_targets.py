import json
import re
from pathlib import Path

import pytest
from workspace import HAS_GPU, KERNEL, MAIN, gencode, own_lines, toolkit

STAND_IN_DRIVER = """
int cuInit(unsigned flags) { return 0; }
int cuDriverGetVersion(int *version) { *version = 12040; return 0; }
int cuDeviceGetCount(int *count) { *count = 2; return 0; }
int cuDeviceGet(int *device, int index) { *device = index; return 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  *value = attribute == 75 ? 8 + device : attribute == 76 ? 6 * !device : -1;
  return 0;
}
"""


def images(workspace, *arguments, **changes):
    plan = workspace.guard("--dryrun", "-c", "a.cu", *arguments, **changes).stderr
    found = re.findall(r"kind=(\w+),sm=(\w+)", plan)
    return sorted({"elf": "sm_", "ptx": "compute_"}[kind] + name for kind, name in found)


def test_every_name_builds_on_each_toolkit(each):
    each.write("a.ptx", ".version 6.0\n.target sm_50\n.address_size 64\n")
    each.write("a.cu", KERNEL)
    for name in ("sm_13", "sm_21", "sm_35", "compute_52", "sm_72", "sm_88", "sm_101", "sm_130"):
        each.guard("--dryrun", f"-arch={name}", "-c", "a.cu")
    each.guard(*gencode(20, 70, 130), "-fatbin", "a.cu", NVCC_GUARD_GPUS="8.6")
    assert each.read("a.fatbin")


def test_gpus_are_detected_through_the_driver(work):
    work.write("a.cu", KERNEL)
    work.write("driver.c", STAND_IN_DRIVER)
    work.run("gcc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1")
    machine = {"NVCC_GUARD_GPUS": None, "LD_LIBRARY_PATH": str(work.path)}
    assert images(work, "-arch=sm_70", **machine) == ["compute_75", "sm_75", "sm_86", "sm_90"]
    assert images(work, NVCC_GUARD_TARGETS="local", **machine) == ["sm_86", "sm_90"]
    warned = work.guard("--dryrun", "-c", "a.cu", **machine)
    assert "its driver (CUDA 12.4) cannot compile the PTX of CUDA 13.0" in own_lines(warned)[0]


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
def test_the_real_gpu_is_detected(work):
    work.write("a.cu", KERNEL)
    listed = work.run("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader").stdout
    expected = sorted({"sm_" + one.replace(".", "") for one in listed.split()})
    assert images(work, NVCC_GUARD_TARGETS="local", NVCC_GUARD_GPUS=None) == expected


def test_the_all_mode_and_a_list(work):
    work.write("a.cu", KERNEL)
    everything = "compute_86 sm_100 sm_103 sm_120 sm_121 sm_86 sm_89 sm_90".split()
    assert images(work, *gencode(86), NVCC_GUARD_TARGETS="all") == everything
    assert images(work, NVCC_GUARD_TARGETS="8.0;9.0+PTX") == ["compute_90", "sm_80", "sm_90"]


def test_a_refusal_runs_nothing(work):
    work.write("a.cu", KERNEL)
    done = work.guard("-arch=sm_35", "-c", "a.cu", ok=False, NVCC_GUARD_GPUS="6.1")
    assert "CUDA 12.9 is the last toolkit for 6.1" in done.stderr
    done = work.guard("-arch=sm_35", "-c", "a.cu", ok=False, NVCC_GUARD_STRICT="true")
    assert "error: the result will not run on GPUs of capability 3.5" in done.stderr
    assert not (work.path / "a.o").exists()


def test_a_newer_toolkit_behind_an_older_one_is_pointed_out(bare):
    bare.write("a.cu", KERNEL)
    folders = [str(Path(toolkit(version)).parent) for version in ("12.0", "13.0")]
    done = bare.guard("-arch=sm_120", "-ptx", "a.cu", PATH=":".join([*folders, "/usr/bin"]))
    assert f"set NVCC_GUARD_NVCC={toolkit('13.0')}" in done.stderr


def test_a_capability_probe_gets_the_truth(work):
    work.write("OpenCVDetectCudaArch.cu", MAIN)
    done = work.guard(*gencode(35), "OpenCVDetectCudaArch.cu", "--compile", ok=False)
    assert "Unsupported gpu architecture" in done.stderr


def test_a_device_link_that_misses_a_rewritten_target_fails(work):
    work.write("a.cu", KERNEL)
    work.nvcc(*gencode(80), "-dc", "a.cu")
    done = work.guard(*gencode(35, 90), "-dlink", "a.o", "-o", "link.o", ok=False)
    assert "the device link is for sm_90, but an object has no code for it" in done.stderr
    assert not (work.path / "link.o").exists()


def test_lto_keeps_one_arch_option_through_compile_and_link(bare):
    bare.use(toolkit("12.9"))
    bare.write("a.cu", KERNEL + MAIN)
    bare.guard("-arch=sm_35", "-dlto", "-dc", "a.cu", NVCC_GUARD_GPUS="8.0")
    bare.guard("-arch=sm_35", "-dlto", "a.o", "-o", "main", NVCC_GUARD_GPUS="8.0")
    bare.run("./main")


def test_quiet_findings_are_still_recorded(work):
    work.write("a.cu", KERNEL)
    assert work.guard("-arch=sm_70", "-ptx", "a.cu", NVCC_GUARD_QUIET="true").stderr == ""
    repairs = json.loads(work.guard("report", "--json").stdout)["repairs"]
    recorded = [(source, repair["id"]) for repair in repairs for source in repair["sources"]]
    assert {("a.cu", "targets-rewritten"), ("a.cu", "gpus-lost")} <= set(recorded)
