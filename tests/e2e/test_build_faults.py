"""Faults of commands, links and set-ups, beyond the one case that tests/repairs has for each."""

import json
import shlex
from pathlib import Path

import pytest
from workspace import (
    GUARD,
    KERNEL,
    MAIN,
    gencode,
    library_folders,
    need,
    own_lines,
    ptx_target,
    toolkit,
)


@pytest.fixture
def project(work):
    work.write("Makefile", "")
    work.write("a.cu", KERNEL)
    return work


def test_the_system_folder_in_a_host_compile(project):
    project.write("b.cpp", "#include <cstdlib>\n" + MAIN)
    project.run("g++", "-isystem/usr/include", "b.cpp", ok=False)
    assert "system-folder" in project.guard("run", "g++", "-isystem/usr/include", "b.cpp").stderr


def test_archive_members_of_one_name_all_reach_the_link(project):
    for name in ("one", "two"):
        project.write(
            f"{name}/k.cu", f"__global__ void k{name}() {{}}\nint {name}() {{ return 1; }}"
        )
        project.nvcc("-Xcompiler", "-flto", "-c", "k.cu", cwd=name)
    project.run("gcc-ar", "qcs", "libk.a", "one/k.o", "two/k.o")
    project.write("b.cpp", "int one(), two();\nint main() { return one() + two() - 2; }\n")
    assert "host-lto" in project.guard("run", "g++", "b.cpp", "libk.a").stderr
    project.run("./a.out")


def test_a_link_that_fails_runs_once(project):
    project.write("b.c", "int nowhere(void);\nint main() { return nowhere(); }\n")
    project.run("gcc", "-c", "b.c")
    script = '#!/bin/sh\ncase "$*" in *" b.o "*-lcudart*) echo >>links ;; esac\nexec g++ "$@"\n'
    words = ["-ccbin", project.write("bin/g++", script, 0o755), "b.o"]
    theirs = project.nvcc(*words, ok=False)
    assert project.text("links") == "\n"
    ours = project.guard(*words, ok=False, NVCC_GUARD_SKIP="library-order")
    assert (ours.returncode, ours.stderr) == (theirs.returncode, theirs.stderr)
    assert project.text("links") == "\n\n"


@pytest.mark.parametrize(
    ("gpus", "wanted"), [("8.6", ["80"]), ("9.0", ["80"]), ("7.5,8.6", []), ("none", [])]
)
def test_a_target_is_raised_only_where_no_known_gpu_is_lost(work, gpus, wanted):
    work.write("a.cu", "__global__ void k(int *p) { *p = __reduce_add_sync(~0u, *p); }\n")
    done = work.guard("-ptx", "a.cu", *gencode(75), ok=bool(wanted), NVCC_GUARD_GPUS=gpus)
    assert "needs capability 8.0" in done.stderr
    assert [ptx_target(file.read_text())[3:] for file in work.path.glob("*.ptx")] == wanted


def test_a_raised_target_counts_as_a_loss(work):
    work.write("a.cu", "__global__ void k(int *p) { *p = __reduce_add_sync(~0u, *p); }\n")
    work.env["NVCC_GUARD_GPUS"] = "9.0"
    command = ["-ptx", "a.cu", *gencode(75)]
    assert "strict is set" in work.guard(*command, ok=False, NVCC_GUARD_STRICT="true").stderr
    assert not (work.path / "a.ptx").exists()
    assert "warning: a.cu: the code needs capability 8.0" in work.guard(*command).stderr
    covered = json.loads(work.guard("report", "--json").stdout)["gpus"]
    assert not any(gpu["by_ptx"] for gpu in covered if gpu["gpu"] == "7.5")


def test_a_target_is_raised_where_nvcc_quotes_no_source(bare):
    bare.use(toolkit("12.0")).write("a.cu", "#include <mma.h>\nusing namespace nvcuda;\n" + KERNEL)
    bare.guard("-ptx", "a.cu")
    assert ptx_target(bare.text("a.ptx")) == "sm_70"


@pytest.mark.parametrize(
    "words",
    [
        gencode(86, 80),
        ["-gencode=arch=sm_80,code=sm_80"],
        ["-gencode=arch=compute_80"],
        ["-O", "-arch=sm_80"],
        ["-arch=sm_8.0+PTX"],
        ["-gencode=arch=compute_80+PTX,code=sm_80+PTX"],
    ],
)
def test_targets_that_nvcc_refuses_as_they_are_written(project, words):
    project.nvcc("-ptx", "a.cu", *words, ok=False)
    project.guard("-ptx", "a.cu", *words)
    assert ptx_target(project.text("a.ptx")) == "sm_80"


def test_pedantic_errors_about_nvccs_own_code(project):
    words = ["-Xcompiler=-Wpedantic,-Werror", "-c", "a.cu"]
    project.nvcc(*words, ok=False)
    assert "-Wpedantic objects" in project.guard(*words).stderr


SET_UPS = {
    "submodule": (
        {".gitmodules": "[submodule]\n\tpath = deps/lib\n", "b.c": '#include "lib/lib.h"\n'},
        "gcc -c b.c",
        "deps/lib is empty; run git submodule update",
    ),
    "package": ({"b.c": "#include <boost/no_such.hpp>\n"}, "gcc -c b.c", "libboost-all-dev"),
    "letter-case": (
        {"b.c": '#include "inc\\Own.h"\n', "inc/own.h": ""},
        "gcc -c b.c",
        "is inc/own.h on this system",
    ),
    "sanitizer": (
        {"b.c": "void __asan_init(void); int main() { __asan_init(); }"},
        "gcc b.c",
        "compiled with -fsanitize",
    ),
    "kernel-in-host-file": ({"b.cpp": KERNEL}, "g++ -c b.cpp", "compile the file with nvcc"),
    "flag-of-nvcc": ({"b.c": MAIN}, "gcc --expt-extended-lambda b.c", "that option is nvcc's"),
    "pointer-to-library": (
        {"b.c": MAIN, "libx.so": "version 1\noid sha256:0\n"},
        "gcc b.c ./libx.so",
        "git lfs pull",
    ),
    "shared-library": (
        {"b.c": "int x; int *f() { return &x; }\n"},
        "gcc -fno-pie -shared b.c",
        "build it again with -fPIC",
    ),
    "output-folder": ({}, "env gcc -x c -c Makefile -o obj/a.o", 'run "mkdir -p obj"'),
    "folder": ({"b.c": '#include "own.h"\n', "inc/own.h": ""}, "gcc -c b.c", "/inc, which this"),
    "openmp": (
        {"b.c": "int __kmpc_fork_call();\nint main() { __kmpc_fork_call(); }\n"},
        "gcc b.c",
        "clang's OpenMP",
    ),
    "library-of-library": (
        {
            "in.c": "int in;\n",
            "out.c": "extern int in;\nint out() { return in; }\n",
            "b.c": "int out();\nint main() { out(); }\n",
        },
        "sh -c 'gcc -shared -fPIC in.c -o libin.so; "
        "gcc -shared -fPIC out.c -L. -lin -o out.so; gcc b.c out.so'",
        "needs libin.so, which is not found",
    ),
    "other-cudnn": ({"b.cpp": "int x = CUDNN_DEFAULT_MATH;\n"}, "g++ -c b.cpp", "installed cuDNN"),
    "fatal-warning": (
        {"b.c": "void f(void) { int unused; }\n"},
        "env gcc -Wall -Werror -c b.c",
        "add -Wno-error=unused-variable to",
    ),
    "fatal-warning-of-nvcc": (
        {"b.cu": "void f() { int unused; }\n"},
        "nvcc -Werror=all-warnings -c b.cu",
        "add -diag-suppress=177 to",
    ),
    "option-of-clang": ({}, "nvcc -Xcompiler=-fopenmp-version=45 -c a.cu", "with -ccbin"),
    "error-in-a-package": (
        {"b.c": '#include "Eigen/Core"\n', "Eigen/Core": "wrong;;{\n"},
        "env gcc -c b.c",
        "this release of Eigen",
    ),
    "bits-of-half2": (
        {"b.cu": "#include <cuda_fp16.h>\n__device__ int f(half2 a) { return a.x & 0x7fff0; }\n"},
        "nvcc -c b.cu",
        "both its halves",
    ),
    "empty-macro": (
        {"b.cu": "int major = MAJOR;\n"},
        "nvcc -DMAJOR= -c b.cu",
        "defines MAJOR as nothing",
    ),
    "stray-quote": ({}, """nvcc '-DNAME="a' -c a.cu""", "one quote too few"),
    "other-parameters": (
        {"b.cpp": "#include <cuda.h>\nint f() { return cuInit(); }\n"},
        "nvcc -c b.cpp",
        "a call of cuInit does not fit",
    ),
    "inner-namespace": (
        {"b.cu": "namespace thrust { namespace cuda {} }\nauto x = thrust::cuda::par_later;\n"},
        "nvcc -c b.cu",
        "belongs to another release",
    ),
    "refused-cudnn": (
        {"CMakeLists.txt": 'project(a NONE)\nmessage(FATAL_ERROR "cuDNN 8 is not supported")\n'},
        "cmake -Bbuild",
        "this release of cuDNN",
    ),
    "name-of-a-package": (
        {"b.cpp": "namespace boost::math {}\nint x = boost::math::gone;\n"},
        "env g++ -c b.cpp",
        "the Boost here does not have boost::math::gone",
    ),
    "library-of-a-package": (
        {"b.cpp": "namespace cv { void resize(); }\nint main() { cv::resize(); }\n"},
        "env g++ b.cpp",
        "cv::resize belongs to OpenCV",
    ),
    "later-instruction": (
        {"b.cu": '__global__ void k() { asm("later.sync;"); }\n'},
        "nvcc -c b.cu",
        "use a newer toolkit",
    ),
    "no-gpu": (
        {"CMakeLists.txt": 'project(a NONE)\nmessage(FATAL_ERROR "NVIDIA GPU not found")\n'},
        "cmake -Bbuild",
        "looks for a GPU",
    ),
    "unknown-error": ({"b.cu": "int x = ;\n"}, "nvcc -c b.cu", "another release of CUDA may take"),
    "empty-library": (
        {"b.c": MAIN},
        "sh -c 'gcc -shared b.c -o x.so; truncate -s 999 x.so; gcc b.c x.so'",
        "cut short",
    ),
    "failed-probe": (
        {"conftest.c": "#include <cuda.h>\nint f(int *n) { return cuDriverGetVersion(n, 1); }\n"},
        "sh -c 'gcc -I$CUDA_HOME/include -c conftest.c 2>config.log'",
        "said: too many arguments",
    ),
    "type-of-the-driver": ({"b.cpp": "CUgraphLater g;\n"}, "g++ -c b.cpp", "another release"),
    "defined-by-cub": (
        {"b.cpp": "namespace cub { namespace CUB_200400 { void Debug() {} } }\n"},
        "g++ -shared b.cpp b.cpp",
        "without inline",
    ),
    "looked-up-function": (
        {
            "b.cpp": "#include <cudaTypedefs.h>\nPFN_cuCtxSynchronize p_cuCtxSynchronize;\n"
            "int f() { return p_cuCtxSynchronize(); }\n"
        },
        "nvcc -c b.cpp",
        "also takes a context",
    ),
    "unfilled-variable": ({"b.c": MAIN}, "gcc b.c -lFOO_LIBRARY-NOTFOUND", "CMake did not find"),
    "old-cmake": (
        {"CMakeLists.txt": "cmake_policy(SET CMP0999 NEW)\nproject(a NONE)\n"},
        "cmake -Bbuild",
        "needs a newer CMake",
    ),
    "option": ({}, "nvcc --bogus -c a.cu", "put -Xcompiler before it"),
    "input": ({}, "nvcc -c src/a.cu", "is given src/a.cu, which does not exist"),
}


@pytest.mark.parametrize(("files", "command", "advice"), SET_UPS.values(), ids=SET_UPS)
def test_advice_on_a_set_up(project, files, command, advice):
    for name, text in files.items():
        project.write(name, text)
    assert advice in project.guard("run", *shlex.split(command), ok=False).stderr


def test_make_in_a_project_that_is_not_configured(work):
    work.write("CMakeLists.txt", "")
    assert "cmake -B build" in own_lines(work.guard("run", "make", ok=False))[0]


def test_a_toolkit_without_its_cicc(bare):
    root = Path(toolkit("13.0")).resolve().parents[1]
    bare.run("cp", "-rsL", f"{root}/bin", "bin")
    bare.run("cp", "--remove-destination", root / "bin/nvcc", "bin")
    bare.write("a.cu", KERNEL)
    bare.use(str(bare.path / "bin/nvcc"))
    assert (
        "without its compiler cicc"
        in bare.guard("-ptx", f"-I{root}/include", "a.cu", ok=False).stderr
    )


def test_without_a_toolkit_only_a_cuda_project_is_told_to_install_one(bare):
    def ending():
        script = 'mount -t tmpfs none /usr/local && mount -t tmpfs none /opt && exec "$@"'
        command = [*private, "sh", "-c", script, "sh", GUARD, "run", "false"]
        return bare.run(*command, ok=False, PATH="/usr/bin:/bin", NVCC_GUARD_NVCC=None).stderr

    private = bare.private_mounts()
    if Path("/usr/bin/nvcc").exists():
        pytest.skip("the installed toolkits cannot be hidden")
    bare.write("Makefile", "")
    assert "false failed" in ending() and "toolkit" not in ending()
    bare.write("a.cu", KERNEL)
    assert "nvcc-guard toolkit install" in ending()


@pytest.mark.parametrize(("signal", "advice"), [(9, "lack of memory"), (11, "crashed")])
def test_a_compiler_that_dies(project, signal, advice):
    script = f'#!/bin/sh\ncase "$*" in *a.cu*) kill -{signal} $$ ;; esac\nexec g++ "$@"\n'
    words = ["-ccbin", project.write("bin/g++", script, 0o755), "-ptx", "a.cu"]
    assert advice in project.guard(*words, ok=False).stderr


def test_a_newer_toolkits_device_runtime_comes_second(bare):
    newer = Path(toolkit("12.9")).parents[1] / "targets/x86_64-linux/lib"
    bare.use(toolkit("12.0")).write("a.cu", KERNEL + MAIN)
    bare.nvcc("-c", "a.cu")
    assert "newer than toolkit" in bare.nvcc("a.o", f"-L{newer}", ok=False).stderr
    assert "another toolkit" in bare.guard("a.o", f"-L{newer}").stderr


def test_an_intrinsic_of_a_later_release(bare):
    bare.use(toolkit("12.0")).write(
        "a.cu", "__global__ void k() { __nv_atomic_thread_fence(0, 0); }"
    )
    assert "belongs to another release" in bare.guard("-ptx", "a.cu", ok=False).stderr


def test_a_projects_own_search_for_a_library_of_the_toolkit(project):
    project.write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.18)\nproject(old C)\n"
        "set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)\n"
        "set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)\n"
        "find_library(CUDART_LIB cudart)\nadd_executable(a a.c)\n"
        "target_link_libraries(a ${CUDART_LIB})\n",
    )
    project.write("a.c", MAIN)
    assert "cmake-packages" in project.guard("run", "cmake", "-Bbuild").stderr
    assert "libcudart.so" in project.text("build/CMakeCache.txt")


def test_gfortran_links_cuda_objects(project):
    project.write("b.f90", "program b\nend\n")
    project.nvcc("-c", "a.cu")
    project.run(need("gfortran"), "b.f90", "a.o", ok=False)
    assert "missing-libraries" in project.guard("run", "gfortran", "b.f90", "a.o").stderr
    project.run("./a.out")


def test_a_library_of_the_system_must_have_the_name(project):
    project.write("z.c", "int inflateEnd(void) { return 0; }\n")
    project.write("b.c", "int NAME(void);\nint main() { return NAME(); }\n")
    project.run("gcc", "-shared", "z.c", "-o", "libz.so")
    project.env["LIBRARY_PATH"] = str(project.path)
    assert "library z" in project.guard("run", "gcc", "-DNAME=inflateEnd", "b.c").stderr
    assert own_lines(project.guard("run", "gcc", "-DNAME=inflate_tyre", "b.c", ok=False)) == []


@pytest.mark.parametrize(
    "variable", ["LIBNVTOOLSEXT", "CUDA_cublas_device_LIBRARY", "CUDA_cudart_LIBRARY"]
)
def test_a_library_that_cmake_has_passed_on_unfound(project, variable):
    project.write("b.c", MAIN)
    folder = f"-L{library_folders(project.real_nvcc)[-1]}"
    project.guard("run", "gcc", "b.c", folder, f"-l{variable}-NOTFOUND")
    project.run("./a.out")


def test_a_c_library_that_the_toolkit_knows_in_part(project):
    """CUDA 13.0 agrees with glibc 2.41 on sinpi, and not with 2.42 on rsqrt."""
    names = [
        (name + end, real)
        for name in ("sinpi", "cospi", "rsqrt")
        for end, real in (("", "double"), ("f", "float"))
    ]
    declared = "".join(f"extern {real} {name}({real}) noexcept(true);\n" for name, real in names)
    project.write("libc/math.h", f'#include_next <math.h>\nextern "C" {{\n{declared}}}\n')
    project.write(
        "libc/features.h",
        "#include_next <features.h>\n#define __GLIBC_USE_ISOC23 1\n",
    )
    assert "making the declarations agree" in project.guard("-isystem", "libc", "-c", "a.cu").stderr


def test_an_annotation_that_the_default_target_is_too_low_for(bare):
    bare.use(toolkit("12.9")).write("a.cu", "__global__ void k(const __grid_constant__ int x) {}\n")
    bare.guard("-ptx", "a.cu")
    assert ptx_target(bare.text("a.ptx")) == "sm_70"


def test_assert_after_its_header_was_included_in_a_namespace(project):
    project.write(
        "b.cpp", "namespace own {\n#include <assert.h>\n}\nvoid f(int x) { assert(x); }\n"
    )
    assert (
        "<cassert>" in project.guard("run", "g++", "-c", "b.cpp", NVCC_GUARD_VERBOSE="true").stderr
    )


def test_the_math_libraries_of_the_hpc_sdk(bare):
    real = Path(toolkit("12.4")).parents[1]
    root = bare.path / "sdk/cuda/12.4"
    root.parent.mkdir(parents=True)
    bare.run("cp", "-rs", real, root)
    # nvcc finds its toolkit from its own place.
    bare.run("cp", "--remove-destination", real / "bin/nvcc", root / "bin/nvcc")
    bare.write("sdk/math_libs/12.4/include/cumath.h", 'extern "C" int cumath();\n')
    bare.write("sdk/math_libs/12.4/lib64/math.c", "int cumath() { return 0; }\n")
    bare.run(
        "sh", "-c", "gcc -c math.c && ar rc libcumath.a math.o", cwd="sdk/math_libs/12.4/lib64"
    )
    bare.write("a.cu", "#include <cumath.h>\nint main() { return cumath(); }\n")
    bare.use(str(root / "bin/nvcc")).nvcc("a.cu", "-lcumath", ok=False)
    bare.guard("a.cu", "-lcumath")
    bare.run("./a.out")


def test_a_toolkit_that_lacks_a_library_is_to_be_installed_whole(bare):
    bare.use(toolkit("12.4")).write("a.cu", "#include <cusparse_of_no_toolkit.h>\n")
    assert (
        "\n  nvcc-guard toolkit install 12.4\n"
        in bare.guard("run", "nvcc", "-c", "a.cu", ok=False).stderr
    )


def test_bfloat16_through_its_typedef_on_the_default_target(bare):
    kernel = "__global__ void k(nv_bfloat162 *p) { *p = __hfma2(p[1], p[2], p[3]); }\n"
    bare.use(toolkit("12.4")).write("a.cu", "#include <cuda_bf16.h>\n" + kernel)
    bare.guard("-ptx", "a.cu")
    assert ptx_target(bare.text("a.ptx")) == "sm_80"


def test_a_matrix_of_bfloat16_on_the_default_target(project):
    matrix = "fragment<matrix_a, 16, 16, 16, __nv_bfloat16, row_major> a"
    head = "#include <cuda_bf16.h>\n#include <mma.h>\nusing namespace nvcuda::wmma;\n"
    project.write("a.cu", f"{head}__global__ void k() {{ {matrix}; }}\n")
    project.guard("-ptx", "a.cu")
    assert ptx_target(project.text("a.ptx")) == "sm_80"
