"""Compiles at run time, under `run`, with real releases of NVRTC."""

import json
import shutil
import sys

import pytest
from nvrtc_jobs import CLIENT, RELEASES, job, library, nvrtc_counts
from stand_in_driver import plug_in
from workspace import BIN, own_lines, ptx_target

PLAIN = 'extern "C" __global__ void k(int *p) { *p = 1; }\n'
LDG = 'extern "C" __global__ void k(float *p, const float *q) { *p = __ldg(q); }\n'
WARP = 'extern "C" __global__ void k(int *p) { *p = __shfl_down(*p, 1) + __any(*p); }\n'

LINKED = r"""
#include <stdio.h>
int nvrtcVersion(int *, int *), nvrtcCompileProgram(void *, int, const char **);
int nvrtcCreateProgram(void **, const char *, const char *, int, void *, void *);
int nvrtcGetPTX(void *, char *);
int ENTRY(void) {
  static char ptx[65536];
  void *program;
  const char *option = "-arch=compute_20";
  int major, minor, status;
  nvrtcVersion(&major, &minor);
  nvrtcCreateProgram(&program, "__global__ void k(int *p) { *p = __shfl(__ldg(p), 1); }", "k", 0, 0, 0);
  status = nvrtcCompileProgram(program, 1, &option);
  nvrtcGetPTX(program, ptx);
  printf("%d.%d %s", major, minor, ptx);
  return status;
}
"""  # noqa: E501


def test_ldg_for_a_gtx_680_fails_without_us_and_compiles_with_us(rtc, work):
    traced = job("10.2", LDG, "--gpu-architecture=compute_30")
    assert 'identifier "__ldg" is undefined' in rtc(traced, guarded=False)["log"]
    result = rtc(traced, NVCC_GUARD_GPUS="3.0")
    assert (result["status"], ptx_target(result["ptx"])) == (0, "sm_30")
    assert "ld.global.nc" not in result["ptx"]
    assert "repaired: " in work.last.stderr
    assert rtc(traced, NVCC_GUARD_SKIP="ldg-shim")["status"] != 0


@pytest.mark.parametrize("release", RELEASES)
def test_a_compile_that_works_is_unchanged(rtc, work, release):
    template = "template <int N> __global__ void t(int *p) { int unused; *p = N + TWO; }\n"
    jobs = [
        job(release, PLAIN),
        job(release, PLAIN, "-arch=compute_75" if release == "10.2" else "-arch=sm_80"),
        job(
            release,
            '#include "two.h"\n' + template,
            names=["t<3>", "t<4>"],
            headers={"two.h": "#define TWO 2"},
        ),
        job(release, "\n\nno code\n"),
        job(release, PLAIN, "--no-such-option"),
    ]
    expected = rtc(*jobs, guarded=False)
    assert [result["status"] == 0 for result in expected] == [True, True, True, False, False]
    for _ in ("miss", "hit"):
        assert rtc(*jobs) == expected
        assert work.last.stderr == ""
    assert nvrtc_counts(work)[0] == 3


@pytest.mark.parametrize("release", RELEASES)
def test_old_warp_code_gets_lockstep_ptx(rtc, release):
    old = job(release, WARP, "-arch=compute_75")
    result = rtc(old, NVCC_GUARD_GPUS="7.5")
    assert result["status"] == 0, result["log"]
    assert int(ptx_target(result["ptx"])[3:]) < 70
    assert "shfl.down.b32" in result["ptx"]
    result = rtc(old, NVCC_GUARD_GPUS="7.5", NVCC_GUARD_WARP="independent")
    assert ptx_target(result["ptx"]) == "sm_75"
    assert "shfl.sync.down.b32" in result["ptx"]


def test_a_cubin_of_old_warp_code_is_made_with_the_toolkits_ptxas(rtc, work):
    result = rtc(job("13.0", WARP, "-arch=sm_90"), NVCC_GUARD_GPUS="9.0")
    assert result["cubin"].startswith("\x7fELF")
    assert "lockstep" in work.last.stderr
    assert "lost" not in work.last.stderr


@pytest.mark.parametrize("target", ["sm_35", "sm_90"])
def test_without_a_ptxas_the_driver_assembles_old_warp_code(rtc, work, target):
    plug_in(work, 90, 13000)
    result = rtc(job("12.9", WARP, f"-arch={target}"))
    assert int(ptx_target(result["cubin"])[3:]) < 70
    assert "shfl.down.b32" in result["cubin"]
    assert "gets PTX in its place" in work.last.stderr
    assert "does not get lockstep" not in work.last.stderr


@pytest.mark.parametrize(
    ("driver", "source", "options"),
    [
        (12020, WARP, ["-arch=sm_90"]),
        (13000, WARP, ["-arch=sm_80"]),
        (13000, WARP, ["-arch=sm_90", "-dc"]),
        (13000, WARP.replace("__any(*p)", "__reduce_add_sync(~0u, *p)"), ["-arch=sm_90"]),
    ],
    ids=["old-driver", "other-gpu", "relocatable", "new-instruction"],
)
def test_where_ptx_cannot_stand_in_the_cubin_is_synchronised(rtc, work, driver, source, options):
    plug_in(work, 90, driver)
    assert rtc(job("12.9", source, *options))["cubin"].startswith("\x7fELF")
    assert "does not get lockstep" in work.last.stderr


def test_repairs_keep_line_numbers_and_names(rtc):
    source = "template <class T> __global__ void k(T *p) {\n  int unused;\n  *p = __shfl(*p, 1);\n}"
    result = rtc(job("13.0", source, "-arch=compute_30", names=["k<float>"]))
    assert (result["status"], result["names"]) == (0, ["_Z1kIfEvPT_"])
    assert "kernel.cu(2): warning" in result["log"]
    assert "kernel.cu(2): error" in rtc(job("13.0", WARP + "no code", "-arch=compute_30"))["log"]


def test_targets_too_old_and_too_new(rtc, work):
    too_old = job("13.0", PLAIN, "--gpu-architecture", "sm_35")
    too_new = job("11.8", PLAIN, "-arch=sm_120")
    assert all(result["status"] for result in rtc(too_old, too_new, guarded=False))
    assert rtc(too_old, NVCC_GUARD_GPUS="9.0")["cubin"].startswith("\x7fELF")
    assert "will not load" not in work.last.stderr
    result = rtc(too_new, NVCC_GUARD_GPUS="12.0")
    assert ptx_target(result["cubin"]) == "sm_90"
    assert "gets PTX in its place" in work.last.stderr


def test_code_that_cannot_load_is_explained(rtc, work):
    result = rtc(job("13.0", PLAIN, "-arch=compute_61"), NVCC_GUARD_GPUS="6.1")
    assert "6.1" in result["log"] + work.last.stderr
    assert [line for line in own_lines(work.last) if ": note:" not in line]


@pytest.mark.parametrize(
    ("release", "target"), [("11.8", "sm_35"), ("12.9", "sm_61"), ("13.0", "sm_80")]
)
def test_a_cubin_for_an_older_gpu_is_unchanged_and_explained(rtc, work, release, target):
    plug_in(work, 90, 13000)
    older = job(release, PLAIN, f"-arch={target}")
    assert rtc(older, guarded=False) == rtc(older)
    assert f"cubin for {target} will not load on this machine's 9.0 GPU" in work.last.stderr


def test_launch_bounds_that_no_longer_fit(rtc, work):
    bounded = job("13.0", PLAIN.replace("void", "void __launch_bounds__(1024, 2)"), "-arch=sm_86")
    assert "out of range" in rtc(bounded, guarded=False)["log"]
    result = rtc(bounded, NVCC_GUARD_GPUS="8.6")
    assert (result["status"], result["log"]) == (0, "")
    assert "launch bounds" in work.last.stderr


def test_every_release_in_one_process_on_many_threads(rtc):
    jobs = [
        job(release, WARP.replace("1", str(number)), "-arch=compute_75")
        for number in range(1, 4)
        for release in RELEASES
    ]
    results = rtc(*jobs, threads=8)
    for asked, result, release in zip(jobs, results, RELEASES * 3, strict=True):
        assert f"release {release}" in result["ptx"], asked
    assert results == rtc(*jobs, NVCC_GUARD_CACHE="off")


def test_a_changed_or_shadowed_header_is_no_hit(rtc, work):
    work.write("late/value.h", "#define VALUE 11\n")
    (work.path / "early").mkdir()
    reader = job("13.0", '#include "value.h"\n' + PLAIN.replace("1", "VALUE"), "-Iearly", "-Ilate")
    for _ in range(2):
        assert ", 11;" in rtc(reader)["ptx"]
    assert nvrtc_counts(work) == (1, 1)
    work.write("late/value.h", "#define VALUE 22\n")
    assert ", 22;" in rtc(reader)["ptx"]
    work.write("early/value.h", "#define VALUE 33\n")
    assert ", 33;" in rtc(reader)["ptx"]


def test_a_header_whose_name_macros_put_together(rtc, work):
    work.write("late/pick.h", "#define NEXT <kinds/KIND/next.h>\n#include NEXT\n")
    work.write("late/kinds/one/next.h", '#define LAST "value.inc"\n#include LAST\n')
    work.write("late/value.inc", "#define VALUE 11\n")
    (work.path / "early").mkdir()
    source = "#include <pick.h>\n" + PLAIN.replace("1", "VALUE")
    reader = job("13.0", source, "-Iearly", "-Ilate", "-DKIND=one")
    for _ in range(2):
        assert ", 11;" in rtc(reader)["ptx"]
    assert nvrtc_counts(work) == (1, 1)
    changes = ["late/value.inc", "late/kinds/one/value.inc", "early/kinds/one/next.h"]
    for value, header in enumerate(changes, 22):
        work.write(header, f"#define VALUE {value}\n")
        assert f", {value};" in rtc(reader)["ptx"]


def test_a_test_for_a_header_whose_name_macros_put_together(rtc, work):
    source = "#define NAME <kinds/KIND/probe>\n#if __has_include(NAME)\n#define VALUE 22\n"
    source += "#else\n#define VALUE 11\n#endif\n" + PLAIN.replace("1", "VALUE")
    work.write("kinds/one/other", "")
    reader = job("13.0", source, "-I.", "-DKIND=one")
    for _ in range(2):
        assert ", 11;" in rtc(reader)["ptx"]
    assert nvrtc_counts(work) == (1, 1)
    work.write("kinds/one/probe", "")
    assert ", 22;" in rtc(reader)["ptx"]


def test_a_kernel_that_uses_cub_is_cached(rtc, work):
    folders = [f"-I{folder}" for folder in work.include_folders()]
    with_cub = job("13.0", "#include <cub/block/block_reduce.cuh>\n" + PLAIN, *folders)
    assert rtc(with_cub) == rtc(with_cub)
    assert nvrtc_counts(work) == (1, 1)


def test_a_source_alone_in_a_temporary_folder_is_not_stored(rtc, work):
    named = job("13.0", PLAIN, name=str(work.tmp / "once/kernel.cu"))
    assert rtc(named)["status"] == 0
    work.write(named["name"], PLAIN)
    assert rtc(named)["status"] == 0
    assert (work.stats()["entries"], work.stats()["bypasses"]) == (0, {"one-off-name": 2})
    work.write(work.tmp / "once/Makefile", "")
    assert rtc(named) == rtc(named)
    assert work.stats()["entries"] == 1


def test_each_compile_of_a_process_is_counted_without_a_daemon(rtc, work):
    rtc(*[job("13.0", PLAIN)] * 20, threads=4, NVCC_GUARD_CACHE="off")
    assert work.stats()["bypasses"] == {"cache-off": 20}


def test_what_cannot_be_known_is_not_cached(rtc, work):
    work.write("value.h", "\n")
    rtc(
        job("13.0", PLAIN + "__device__ char when[] = __TIME__;"),
        job("13.0", "#define NAME(x) #x\n#include NAME(value.h)\n" + PLAIN, "-I."),
    )
    assert work.stats()["entries"] == 0
    assert sum(work.stats()["bypasses"].values()) == 2


@pytest.mark.parametrize("release", RELEASES)
def test_a_program_that_links_nvrtc(rtc, work, release):
    work.write("main.c", LINKED)
    work.run("gcc", "-DENTRY=main", "main.c", library(release), "-o", "main")
    work.run("./main", ok=False)
    done = work.guard("run", "./main")
    assert done.stdout.startswith(release)
    assert "shfl.idx.b32" in done.stdout


def test_plugins_that_link_different_releases(rtc, work):
    work.write("plugin.c", LINKED)
    for release in ("11.8", "13.0"):
        flags = ["-shared", "-fPIC", "-DENTRY=entry", "-o", f"{release}.so"]
        work.run("gcc", "plugin.c", library(release), *flags)
    load = "import ctypes; exit(sum(ctypes.CDLL(f'./{r}.so').entry() for r in ('11.8', '13.0')))"
    said = work.guard("run", sys.executable, "-c", load).stdout
    assert said.index("release 11.8") < said.index("release 13.0")


def test_other_processes_see_no_change(work):
    work.write(
        "next.c",
        "#define _GNU_SOURCE\n#include <dlfcn.h>\n"
        'int next(void) { return dlsym(RTLD_NEXT, "next") == 0; }\n',
    )
    work.run("gcc", "-shared", "-fPIC", "next.c", "-o", "next.so")
    script = (
        "import ctypes; assert ctypes.CDLL('./next.so', ctypes.RTLD_GLOBAL).next();"
        "assert not hasattr(ctypes.CDLL(None), 'nvrtcCompileProgram');"
        "assert 'nvcc-guard-nvrtc' not in open('/proc/self/maps').read()"
    )
    assert work.guard("run", sys.executable, "-c", script).stderr == ""


@pytest.mark.parametrize(
    "missing", ["lib/nvcc-guard/run/libnvcc-guard-nvrtc.so", "share/nvcc-guard"]
)
def test_after_a_fault_of_ours_nvrtc_gets_the_call(rtc, work, missing):
    copy = work.home / "copy"
    for folder in ("bin", "lib", "share"):
        shutil.copytree(BIN.parent / folder, copy / folder, ignore=lambda *_: ["unit-tests"])
    work.run("rm", "-r", copy / missing)
    jobs = [job("13.0", WARP, "-arch=compute_75"), job("13.0", PLAIN)]
    client = [sys.executable, CLIENT, json.dumps(jobs), "1"]
    done = work.run(copy / "bin/nvcc-guard", "run", *client)
    results = [result | {"seconds": 0} for result in json.loads(done.stdout)]
    assert results == [result | {"seconds": 0} for result in rtc(*jobs, guarded=False)]
    assert "warning: NVRTC is" in done.stderr


@pytest.mark.parametrize("release", ["12.9", "13.0"])
def test_the_flow_callback_is_asked_on_a_hit_too(rtc, work, release):
    goes_on, cancels, cancels_later = (
        job(release, PLAIN, "-arch=sm_80", cancel_at=call) for call in (10**6, 1, 2)
    )
    jobs = [cancels_later, goes_on, goes_on, cancels]
    expected = rtc(*jobs, guarded=False)
    assert [result["status"] == 0 for result in expected] == [False, True, True, False]
    assert expected[2]["callback_arguments"] == [[7, None]]
    assert rtc(*jobs[:3]) == expected[:3]
    assert nvrtc_counts(work) == (1, 2)
    assert rtc(cancels) == expected[3]
