"""Every shim is compiled for Windows, and each of its branches that can apply there is taken.

CUDA code goes through NVIDIA's nvcc.exe and NVRTC. Host code goes through clang with MSVC's target.
The headers of the C and C++ libraries are not Microsoft's, and those of CUDA's libraries and of
PyTorch are from their packages for Linux.
"""

import functools
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from repair_cases import CASES, pytorch_folder
from wine import BUILD, CUDA, ZIG, WindowsWorkspace, boot, windows_path
from wine_nvrtc import in_python, job, put_on_path
from workspace import ROOT, Workspace, own_lines, toolkit

pytestmark = pytest.mark.windows_more

SHIMS = sorted(str(path.relative_to(ROOT / "shims")) for path in (ROOT / "shims").rglob("*.h"))
LIBCXX = """ABI_VERSION=1 ABI_NAMESPACE=__1 HAS_THREADS=1 HAS_MONOTONIC_CLOCK=1 HAS_LOCALIZATION=1
HAS_WIDE_CHARACTERS=1 HAS_UNICODE=1 HAS_FILESYSTEM=1 HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE
ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE PSTL_BACKEND_SERIAL NO_VCRUNTIME
DISABLE_VISIBILITY_ANNOTATIONS"""
# libc++ would otherwise count on parts of Microsoft's C library that mingw's lacks.
PREFACE = """#ifdef __cplusplus
#include <__config>
#undef _LIBCPP_MSVCRT
extern "C" void* aligned_alloc(size_t, size_t);
#endif
"""
GNU = r"\b(?:__attribute__|__asm__|__thread|__inline__|__typeof__|__atomic_\w+)\b"


class Group(NamedTuple):
    # "c" or "c++" for clang, "nvcc" with its options, or "nvrtc" with its release and options.
    tool: str
    # In their order: headers in angle brackets, and patterns for the files of shims/nvcc_guard.
    includes: str
    macros: str = ""
    # The toolkit for Linux whose headers are used in place of 13.0's.
    release: str = ""


LIBRARIES = """<cuda.h> <cuda_runtime_api.h> <cublasLt.h> <cudnn.h> <cufft.h> <cusolverDn.h>
<cusparse.h> <npp.h> arrow.h calls/[cdr]*.h cudnn/*.h cusolver.h cusparse/*.h cusparse_csr.h
device_fields.h double_calls.h fft_layout.h launch_calls.h named_symbols.h npp.h npp/*.h
pointer_fields.h scratch.h sync_depth.h textures.h"""
THRUST = """thrust.h pinned_allocator.h cccl/arguments.h cccl/null_type.h cccl/result_type.h
cccl/thrust_[dintu]*.h cccl/tuple.h"""
CUB = "cub.h cccl/cub_traits.h cccl/fp_limits.h cccl/macros.h"
EARLY = " ".join(
    f"__NVCC_GUARD_EARLY_{name}"
    for name in "NDEBUG THRUST_DEBUG THRUST_DEBUG_SYNC CUB_STDERR CUDA_NO_HALF".split()
)
BOUNDS = "__NVCC_GUARD_LIMITS __NVCC_GUARD_THREADS_{0}=1024 __NVCC_GUARD_BLOCKS_{0}=16"
GROUPS = {
    "libraries in C": Group("c", LIBRARIES),
    "libraries in C++": Group("c++", LIBRARIES + " ordered_zero.h array_of_one.h calls/n*.h"),
    "samples": Group("c++", "<windows.h> <cuda.h> <cuda_runtime.h> ../samples/*.h"),
    "thrust": Group("c++", f"thrust_on_host.h <cuda_runtime.h> {THRUST}", "__NVCC__"),
    "cub": Group("c++", f"<cuda_runtime.h> {CUB}"),
    "other back ends": Group(
        "c++", "cccl/back_ends.h", "THRUST_DEVICE_BACKEND=2 THRUST_HOST_BACKEND=3"
    ),
    "back ends": Group("c++", "cccl/back_ends.h", "THRUST_DEVICE_BACKEND=3 THRUST_HOST_BACKEND=2"),
    "libraries in CUDA": Group("nvcc -rdc=true", f"cublas_both.h {LIBRARIES} ../samples/[hs]*.h"),
    "device code": Group(
        "nvcc -arch=sm_90",
        """<assert.h> early_macros.h ../nvcc_guard.h intrinsics.h half_as_short.h array_of_one.h
        ordered_zero.h calls/named_types.h compiler_version.h low_target_atomics.h
        early_macros_end.h asked_target.h""",
        f"{EARLY} {BOUNDS.format(900)} __NVCC_GUARD_ASKED_TARGET=350 __NVCC_GUARD_VOTE_MACROS",
    ),
    "lockstep": Group(
        "nvcc",
        """warp.h launch_bounds.h <cuda_fp16.h> half_bits.h <cooperative_groups.h>
        experimental_groups.h""",
        # The last two do what the repair of half's member does by an edit.
        f"{BOUNDS.format(750)} __NVCC_GUARD_RENAMED __NVCC_GUARD_LOCKSTEP __x=x protected=public",
    ),
    "cccl": Group("nvcc", f"cccl/cub_prefix.h {THRUST} {CUB} cccl/cub_[ad]*.h cccl/l*.h cccl/s*.h"),
    "newer thrust": Group(
        "nvcc",
        "cccl/thrust_categories.h",
        "CCCL_IGNORE_MSVC_TRADITIONAL_PREPROCESSOR_WARNING",
        "13.5",
    ),
    "older thrust": Group("c++", "<cuda_runtime.h> thrust.h cccl/null_type.h", release="12.9"),
    "older textures": Group(
        "c++", "<cuda_runtime_api.h> textures.h textures/driver.h", release="12.0"
    ),
    "pytorch": Group(
        "nvcc -std=c++20 --expt-relaxed-constexpr",
        "<ATen/ATen.h> <ATen/Dispatch.h> pytorch_*.h ../pytorch/nvcc_guard_torch/*.h",
    ),
    "low targets": Group(
        "nvrtc 11.8 -arch=compute_52 -std=c++14",
        "<nv/target> <cuda_fp16.h> low_target_*.h wide_vectors.h warp.h",
    ),
    # That is this release's default dialect.
    "c++03": Group("nvrtc 11.8 -arch=compute_75", "prelude.h warp.h intrinsics.h"),
    "nvrtc": Group("nvrtc 13.0", "half_bits_nvrtc.h textures/nvrtc.h lockstep_target.h"),
}
# The branches that no group takes, by patterns for their shims and conditions.
EXCUSES = {
    r".*: (#ifdef __GNUC__|#ifndef _MSC_VER|#else of #ifdef (_MSC_VER|_WIN32))": "not for MSVC",
    r".*/macros.h: .*__clang__.*": "not for MSVC",
    r".*/prelude.h: #else of #elif defined\(_MSC_VER\).*": "not for MSVC",
    r".*/arrow.h: #else of .*__cplusplus.*": "it is for host code, and cl has no C++03",
    r".*/classes.h: #else of #elif .*": "it is an #error",
    r".*/(members|own_cub).h: .*": "they compile only with their repairs, in the tests below",
}
MEMBERS = """#include <cub/util_allocator.cuh>
#include <thrust/functional.h>
#include <thrust/tuple.h>
int first(thrust::tuple<int, char> t) { return t.get<0>(); }
bool primitive = cub::Traits<int>::PRIMITIVE;
thrust::plus<int>::first_argument_type operation;
thrust::less<int>::first_argument_type predicate;
thrust::project1st<int, char>::first_argument_type first_of_two;
thrust::project2nd<int, char>::first_argument_type second_of_two;
cub::CachingDeviceAllocator allocator(2, 3, 4);
"""


def branches_of(shim):
    """The line before each part of a shim, and what leads there. The first part is the file."""
    yield 0, "the file"
    conditions = []
    text = (ROOT / "shims" / shim).read_text()
    for found in re.finditer(r"(?m)^#\s*(if|elif|else|endif)(?:.*\\\n)*.*", text):
        line = text.count("\n", 0, found.end()) + 1
        if found[1] == "if":
            conditions.append(found[0])
        elif found[1] == "elif":
            conditions[-1] = found[0]
        if found[1] == "endif":
            conditions.pop()
        else:
            yield line, "#else of " * (found[1] == "else") + conditions[-1]


BRANCHES = [(shim, line, condition) for shim in SHIMS for line, condition in branches_of(shim)]


def marked_shims(folder, for_msvc):
    """A copy in which each branch defines a macro. Returns code that shows which have."""
    shutil.copytree(BUILD / "share/nvcc-guard/shims", folder)
    texts = {shim: (ROOT / "shims" / shim).read_text().splitlines(True) for shim in SHIMS}
    for number, (shim, line, _) in reversed(list(enumerate(BRANCHES))):
        texts[shim].insert(line, f"#define TAKEN_{number}\n")
    for shim, lines in texts.items():
        # The libraries that stand in for Microsoft's would let these pass.
        text = re.sub(GNU, "only gcc has this", "".join(lines)) if for_msvc else "".join(lines)
        (folder / shim).write_text(text)
    shown = "#ifdef TAKEN_{0}\nON_DEVICE int taken_{0};\n#endif\n"
    return "".join(shown.format(number) for number in range(len(BRANCHES)))


def headers_for_linux(win, release):
    (win.home / release).mkdir()
    linux = Workspace(win.home / release).use(toolkit(release))
    for header in ("cudnn.h", "cusparse.h", "cusolverDn.h", "npp.h") if release == "13.0" else []:
        linux.need_header(header)
    return [*linux.include_folders(), *filter(None, [linux.env.get("CPATH")])]


def by_clang(win, language, source, options):
    system = [ZIG / "lib/libcxx/include"] * (language != "c")
    system += [ZIG / "lib/include", ZIG / "lib/libc/include/any-windows-any"]
    system += [CUDA / "include", CUDA / "include/cccl", *headers_for_linux(win, "13.0")]
    command = [ZIG / "zig.exe", "clang", "--target=x86_64-pc-windows-msvc", "-nostdinc"]
    command += ["-fms-compatibility-version=19.40", "-fgnuc-version=12", "-w", "-DON_DEVICE="]
    command += [f"-isystem{windows_path(folder)}" for folder in system]
    command += [f"-D_LIBCPP_{setting}" for setting in LIBCXX.split()]
    if language != "c":
        command += ["-std=c++17", "-fexceptions", "-fcxx-exceptions"]
        command.append("-fno-delayed-template-parsing")
    win.write("all.h", PREFACE + source)
    command += [*options, "-x", language, "all.h"]
    win.wine(*command, "-fsyntax-only")
    text = win.wine(*command, "-E").stdout
    # Those headers need gcc's extensions, so the shims' own text is searched for them.
    parts = re.split(r'(?m)^# \d+ "(.*)".*', text)
    ours = [code for name, code in zip(parts[1::2], parts[2::2], strict=True) if "shims" in name]
    assert ours
    assert re.findall(".*" + GNU + ".*", "".join(ours)) == []
    return text


def by_nvcc(win, source, options):
    """cudafe++ reads the host's side, and cicc and ptxas compile the device's."""
    win.add_cxx_library()
    win.write("all.cu", source)
    folders = [CUDA / "include", CUDA / "include/cccl", *headers_for_linux(win, "13.0")]
    if "ATen" in source:
        folders += [pytorch_folder("newest"), win.home / "shims/pytorch"]
    win.env["INCLUDE"] += ";" + ";".join(map(windows_path, folders))
    win.write("options", " ".join(options))
    win.nvcc("-cuda", "-std=c++17", "-optf", "options", "-w", "--keep", "all.cu")
    return "".join(path.read_text(errors="replace") for path in win.path.glob("all.cpp[14].ii"))


def by_nvrtc(win, release, source, options):
    put_on_path(win, release)
    folders = [CUDA / "include"] if release == "13.0" else headers_for_linux(win, "12.0")
    options += [f"-I{windows_path(folder)}" for folder in folders]
    win.write("all.h", source)
    compile_all = job(release, '#include "all.h"\n', "-I.", *options)
    (result,) = in_python(win, compile_all, guarded=False)
    assert result["status"] == 0, result["log"]
    return result["ptx"]


def compile_group(win, group):
    folder = win.home / "shims"
    shown = marked_shims(folder, for_msvc=group.tool.startswith("nvcc"))
    source = "#define __NVCC_GUARD_TOOLKIT 1300\n"
    source += "".join(f"#define __NVCC_GUARD_MISSED_{Path(shim).stem}\n" for shim in SHIMS)
    for word in group.includes.split():
        shims = [f'"{windows_path(path)}"' for path in sorted((folder / "nvcc_guard").glob(word))]
        source += "".join(f"#include {name}\n" for name in shims or [word])
    tool, *options = group.tool.split()
    options += [f"-D{macro}" for macro in group.macros.split()]
    folders = headers_for_linux(win, group.release) if group.release else []
    options += [f"-I{windows_path(one)}" for one in folders if Path(one, "thrust").exists()]
    if tool in ("c", "c++"):
        return by_clang(win, tool, source + shown, options)
    source += shown.replace("ON_DEVICE", "__device__")
    if tool == "nvcc":
        return by_nvcc(win, source, options)
    return by_nvrtc(win, options[0], source, options[1:])


@pytest.fixture(scope="module")
def taken_by(tmp_path_factory):
    """Compiles a group once, and gives the branches that it has taken."""

    @functools.cache
    def branches(name):
        boot()
        text = compile_group(WindowsWorkspace(tmp_path_factory.mktemp("group")), GROUPS[name])
        return {BRANCHES[int(number)] for number in re.findall(r"\btaken_(\d+)", text)}

    return branches


@pytest.mark.parametrize("group", GROUPS)
def test_the_shims_compile_for_windows(taken_by, group):
    assert taken_by(group)


def test_no_shim_and_no_branch_is_left_out(taken_by):
    left = set(BRANCHES).difference(*map(taken_by, GROUPS))
    names = {f"{shim}: {condition}" for shim, _, condition in left}
    excused = [{name for name in names if re.fullmatch(one, name)} for one in EXCUSES]
    assert sorted(names.difference(*excused)) == []
    assert all(excused)


def test_lost_members_go_into_cccls_classes(win):
    win.add_cxx_library()
    win.write("a.cu", MEMBERS)
    command = ["-ptx", "-std=c++17", "-w", "a.cu"]
    win.nvcc(*command, ok=False)
    win.guard(*command, "--keep")
    text = win.read("a.cpp1.ii").decode(errors="replace")
    for name in ("head_type", "NULL_TYPE", "first_argument_type"):
        assert name in text


def test_a_projects_own_cub_stands_beside_thrust(win):
    case = CASES["own-cub"]
    win.add_cxx_library()
    for name, text in case["files"].items():
        win.write("my " + name, text)
    win.write("a.cu", case["head"] + case["fires"]["source"] + case["bystander"]["source"])
    command = ["-ptx", "-std=c++17", "-w", "-Imy own", "a.cu"]
    win.nvcc(*command, ok=False)
    assert "keeping the two apart" in "".join(own_lines(win.guard(*command)))
    assert ", 100607;" in win.text("a.ptx")


def test_cubs_prefix_is_read_from_the_macros_that_cl_prints(win):
    win.add_cxx_library()
    win.write("a.cu", CASES["cub-prefix"]["fires"]["source"])
    words = "#error:  CUB requires a definition of CUB_NS_QUALIFIER"
    messages = win.write("messages", f"CUB_NS_QUALIFIER\tfatal error C1189: {words}\n")
    win.env["STAND_IN_MESSAGES"] = windows_path(messages)
    done = win.guard("-ptx", "-std=c++17", "-w", "a.cu")
    assert "defining it as ::outer::inner::cub" in "".join(own_lines(done))
