"""The tables for Thrust and CUB fit the real headers, and changes of meaning are announced."""

import pytest
from workspace import own_lines, table, toolkit

TEN = "ABCDEFGHIJ"
NAMESPACES = {"chrono", "errc", "placeholders", "ptx", "random"}


def specialisation(length):
    classes = ", ".join(f"class {name}" for name in TEN[:length])
    return f"template <{classes}> struct Is<thrust::tuple<{', '.join(TEN[:length])}>> {{}};\n"


TUPLE = "#include <thrust/tuple.h>\ntemplate <class> struct Is {};\n"
CONFIG = "#include <thrust/detail/config.h>\n"
CHANGES = {
    "tuple": (TUPLE + specialisation(10), [], "ten parameters"),
    "macro": (CONFIG + "#if THRUST_IS_HOST_CODE\n#endif\n", [], "THRUST_IS_HOST_CODE"),
    "limits": (
        "#include <cub/util_type.cuh>\nstruct Own {};\n"
        "template <> struct cub::NumericTraits<Own> { static Own Max(); static Own Lowest(); };\n",
        [],
        "numeric_limits",
    ),
    "scan": (
        "#include <thrust/scan.h>\n"
        "void f(bool *flags, int *sums) { thrust::inclusive_scan(flags, flags + 9, sums); }\n",
        ["-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"],
        "may overflow",
    ),
}
NO_CHANGES = {
    "each-length": TUPLE + specialisation(9) + specialisation(10),
    "guarded": CONFIG + "#if defined(THRUST_IS_HOST_CODE) && THRUST_IS_HOST_CODE\n#endif\n",
    "own-macro": CONFIG + "#define CUB_IS_HOST_CODE 1\n#if CUB_IS_HOST_CODE\n#endif\n",
}


@pytest.mark.parametrize(("source", "flags", "words"), CHANGES.values(), ids=CHANGES)
def test_a_file_that_nvcc_takes_gets_a_warning_and_nvccs_code(bare, source, flags, words):
    bare.use(toolkit("13.0"))
    bare.write("a.cu", source + "__global__ void k(int *p) { *p = 1; }\n")
    [line] = own_lines(bare.guard("-ptx", "a.cu", *flags, "-o", "ours"))
    assert ": warning: " in line
    assert words in line
    bare.nvcc("-ptx", "a.cu", *flags, "-o", "theirs")
    assert bare.text("ours") == bare.text("theirs")


@pytest.mark.parametrize("source", NO_CHANGES.values(), ids=NO_CHANGES)
def test_code_that_knows_of_the_change_gets_no_warning(bare, source):
    bare.write("a.cu", source)
    assert own_lines(bare.guard("-ptx", "a.cu")) == []


def release(text):
    return tuple(map(int, text.split(".")))


def declarations(scope, names):
    return "".join(
        f"namespace own_{scope.replace(':', '_')} {{ using {scope}::{name}; }}\n"
        for name in names.split()
        if name not in NAMESPACES
    )


@pytest.mark.parametrize("version", ["12.9", "13.0", "13.5"])
def test_each_lost_name_and_header_is_supplied(bare, version):
    bare.use(toolkit(version))
    text = "#include <cub/config.cuh>\n"
    text += "".join(
        f"#include <{header}>\n"
        for header, _ in table("cccl_headers")
        if "/omp/" not in header and "/tbb/" not in header
    )
    for scope, _, _, lost, names in table("cccl_names"):
        if release(lost) <= release(version):
            text += declarations(scope, names)
    bare.write("a.cu", text)
    bare.guard("-ptx", "a.cu")


@pytest.mark.parametrize("version", ["13.0", "13.5"])
def test_each_name_of_a_lost_include_exists(bare, version):
    bare.use(toolkit(version))
    # <cuda/iterator> came after CUDA 13.0.
    rows = [row for row in table("lost_includes") if (row[0], version) != ("cuda/iterator", "13.0")]
    text = "".join(f"#include <{row[0]}>\n" for row in rows)
    text += "".join(
        declarations(scope.split()[0], names) for _, scope, _, _, names in rows if scope
    )
    bare.write("a.cu", text)
    bare.nvcc("-ptx", "a.cu")


def test_an_own_thrust_by_relative_path_gives_way(bare):
    bare.write("ext/thrust/detail/config/device_system.h", "")
    bare.write("ext/thrust/detail/gone.inl", "int broken = lost_by_the_toolkit;\n")
    bare.write("ext/thrust/pair.h", "#include <thrust/detail/gone.inl>\n")
    bare.write("a.cu", '#include "ext/thrust/pair.h"\nthrust::pair<int, int> both;\n')
    assert "using the toolkit's in its place" in bare.guard("-ptx", "a.cu").stderr


@pytest.mark.parametrize(("target", "warnings"), [("sm_52", 1), ("sm_80", 0)])
def test_a_sort_in_place_with_the_toolkits_cub_gets_a_warning_in_old_code(work, target, warnings):
    work.write(
        "a.cu",
        "namespace cub { struct DeviceRadixSort {\n"
        "  static void SortKeys(int, int, int *, int *, int);\n}; }\n"
        "void f(int *keys) { cub::DeviceRadixSort::SortKeys(0, 0, keys, keys, 9); }\n",
    )
    said = work.guard("-c", f"-arch={target}", "a.cu").stderr
    assert said.count("give it another for the output") == warnings


def test_two_versions_of_nvtx_before_cub_had_a_macro_of_its_own(bare):
    """The #if stands for CUDA 12.6's."""
    refusal = "#error NVTX version 3 in a source file where an older NVTX version is included"
    bare.write("a.cu", f"#include <cub/version.cuh>\n#ifndef NVTX_DISABLE\n{refusal}\n#endif\n")
    assert "nvtx-versions" in bare.use(toolkit("12.4")).guard("-c", "a.cu").stderr


def test_std_in_a_projects_own_namespace_cuda(work):
    own = "namespace cuda { namespace api { std::string name() { return {}; } } }\n"
    work.write("a.cu", f"#include <string>\n#include <cuda/std/cstddef>\n{own}")
    work.nvcc("-c", "a.cu", ok=False)
    assert "renaming the toolkit's" in work.guard("-c", "a.cu").stderr
