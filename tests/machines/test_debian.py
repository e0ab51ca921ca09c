"""Debian's own toolkit, which is spread over /usr. Run it under with-debian-toolkit."""

import json
import re
from pathlib import Path

import pytest
from cmake_routes import FIND_CUDA, ROUTES, build, cmake, configure
from workspace import GUARD, KERNEL, MAIN, SHUFFLE, gencode, ptx_target

pytestmark = pytest.mark.skipif(
    not Path("/usr/lib/nvidia-cuda-toolkit").exists(), reason="run ./dev test-machines"
)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("release", ["3.22", "4.5"])
def test_cmake_finds_the_toolkit(machine, release, route):
    said = configure(machine, cmake(release), route).stdout
    assert re.search(r'Found CUDA(Toolkit)?: .*"11\.', said)
    build(machine, cmake(release), route)


def test_find_cuda_under_run(machine):
    configure(machine, cmake("3.22"), "run", lists=FIND_CUDA)
    build(machine, cmake("3.22"), "run")


@pytest.mark.parametrize("route", ["{} run sh show", 'eval "$({} env)" && sh show'])
def test_the_host_compilers_stay_and_cuda_home_is_a_toolkit(machine, route):
    versions = "gcc -dumpversion; g++ -dumpversion"
    files = "include/cuda_runtime.h lib64/libcudart_static.a bin/ptxas"
    machine.write("show", f'{versions}; cd "$CUDA_HOME" && ls {files} >/dev/null\n')
    assert (
        machine.run("sh", "-c", route.format(GUARD)).stdout
        == machine.run("sh", "-c", versions).stdout
    )


def test_doctor_names_the_host_compiler_that_nvcc_uses(machine):
    machine.write("a.cu", "version __GNUC__\n")
    version = re.search(r"^version (\d+)", machine.run("nvcc", "-E", "a.cu").stdout, re.M)[1]
    found = json.loads(machine.guard("doctor", "--json").stdout)
    used = found["host_compilers"][0]
    assert (used["used"], used["version"], used["path"]) == (
        True,
        int(version),
        f"/usr/bin/gcc-{version}",
    )
    assert found["toolkits"][0]["newest_gcc"] == int(version)


def test_old_warp_code_runs_in_lockstep(machine):
    machine.write("a.cu", SHUFFLE)
    done = machine.guard("-arch=sm_80", "-ptx", "a.cu")
    assert "warning" not in done.stderr
    assert int(ptx_target(machine.text("a.ptx"))[3:]) < 70


def test_a_retired_target_and_a_future_one(machine):
    machine.write("a.cu", KERNEL)
    for target, expected in (("sm_20", "sm_35"), ("sm_120", "sm_(86|90)")):
        machine.guard(f"-arch={target}", "-ptx", "a.cu")
        assert re.fullmatch(expected, ptx_target(machine.text("a.ptx")))


def test_the_host_and_each_target_agree_on_a_hidden_kernels_name(machine):
    machine.write("a.cu", f"namespace {{ {SHUFFLE} }}\nint main() {{ k<<<1, 1>>>(0); }}\n")
    for targets in ((60, 80), (60, 70, 80), (80,)):
        machine.guard(*gencode(*targets), "a.cu", "-o", "main")
        device = re.findall(
            r"STO_ENTRY +(\w+)", machine.run("cuobjdump", "-symbols", "main").stdout
        )
        machine.run("objcopy", "-Obinary", "-j.rodata", "main", "constants")
        assert len(device) == len(targets) and len(set(device)) == 1
        assert device[0].encode() + b"\0" in machine.read("constants")


def test_the_cache_follows_a_header(machine):
    machine.write("a.cu", '#include "h.h"\n__device__ int MARK;\n')
    for mark in ("mark_old", "mark_new"):
        machine.write("h.h", f"#define MARK {mark}\n")
        assert [machine.counted("-c", "a.cu")["hits"] for _ in range(2)] == [0, 1]
        assert mark.encode() in machine.read("a.o")


def test_a_system_header_is_not_the_toolkits(machine):
    machine.write("plain.cpp", "#include <stdio.h>\nfloat f() { return FLT_MAX; }\n")
    machine.write("main.c", MAIN)
    for command in (
        ["g++", "-c", "plain.cpp"],
        ["gcc", "main.c", "-L/usr/lib/x86_64-linux-gnu", "-lcublas_device"],
    ):
        ours = machine.guard("run", *command, ok=False)
        assert ours.stderr == machine.run(*command, ok=False).stderr


def test_a_host_file_that_uses_the_toolkit_is_repaired(machine):
    machine.write("main.c", "#include <cuda_runtime_api.h>\nint main() { cudaFree(0); }\n")
    assert (
        "cublas_device"
        in machine.guard("run", "gcc", "main.c", "-lcudart", "-lcublas_device").stderr
    )


def test_a_clang_that_is_too_new_is_advised_on(machine):
    machine.write("a.cu", KERNEL)
    command = ["-ccbin", "clang++", "-c", "a.cu"]
    if "V11.2" not in machine.run("nvcc", "--version").stdout:
        pytest.skip("this release takes the installed clang")
    assert "no supported clang" in machine.guard(*command, ok=False).stderr


def test_native_before_nvcc_had_it(machine):
    machine.write("a.cu", KERNEL)
    machine.guard("-arch=native", "-ptx", "a.cu", NVCC_GUARD_GPUS="8.6")
    assert ".target sm_86" in machine.run("cat", "a.ptx").stdout
