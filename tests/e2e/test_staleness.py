"""Each test compiles, changes one thing that a careless cache would miss, and compiles again."""

import os
import re
import shutil
import time
from pathlib import Path

import pytest
from workspace import KERNEL, gencode, toolkit

OLD, NEW = "#define MARK mark_old\n", "#define MARK mark_new\n"
USE = "__device__ int MARK;\n"


def marks(work, *flags, **changes):
    work.guard("-ptx", "a.cu", *flags, **changes)
    return set(re.findall(r"mark_\w+", work.text("a.ptx")))


def check(work, change, *flags):
    assert marks(work, *flags) == {"mark_old"}
    assert work.counted("-ptx", "a.cu", *flags)["hits"] == 1
    change()
    assert marks(work, *flags) == {"mark_new"}


def check_probe(work):
    # The folder is there from the start, or its own arrival would be what is noticed.
    work.write("kinds/one/other", "")
    check(work, lambda: work.write("kinds/one/probe", ""), "-I.", "-DKIND=one")


@pytest.mark.parametrize("guard", ["!defined(__CUDA_ARCH__)", "__CUDA_ARCH__ == 750"])
def test_a_header_that_only_one_pass_reads(work, guard):
    text = "#include <cstdio>\n__host__ __device__ void f() {\n"
    text += f'#if {guard}\n#include "h.h"\n#endif\n}}\n'
    work.write("a.cu", text + "__global__ void k() { f(); }\n")
    for mark in ("mark_old", "mark_new"):
        work.write("h.h", f'printf("{mark}");\n')
        work.guard(*gencode(75, 80), "--no-compress", "-c", "a.cu")
        assert mark.encode() in work.read("a.o")


@pytest.mark.parametrize(
    ("include", "place"),
    [
        ("#include <h.h>", "early/h.h"),
        ("#include <h.h>", "absent/h.h"),
        ('#include "h.h"', "h.h"),
        ("#define NAME(x) <x.h>\n#include NAME(h)", "early/h.h"),
        ('#include <h.h>\n#include "sub/second.h"', "sub/h.h"),
    ],
)
def test_a_header_that_appears_earlier_on_the_path(work, include, place):
    work.write("early/other.h", "")
    work.write("late/h.h", "#pragma once\n" + OLD)
    work.write("sub/second.h", '#include "h.h"\n')
    work.write("a.cu", f"{include}\n{USE}")
    check(work, lambda: work.write(place, "#undef MARK\n" + NEW), "-Iabsent", "-Iearly", "-Ilate")


@pytest.mark.parametrize("test", ['__has_include("h.h")', "HAS(<h.h>)", "__has_include(NAME)"])
def test_has_include(work, test):
    work.write(
        "a.cu", f"#define HAS(x) __has_include(x)\n#if {test}\n{NEW}#else\n{OLD}#endif\n{USE}"
    )
    check(work, lambda: work.write("h.h", ""), "-I.", "-DNAME=<h.h>")


@pytest.mark.parametrize(
    "test", ["__has_include(NAME)", "MY_HAS_INCLUDE( NAME )", "FOUND", "__has_include(BARE)"]
)
def test_has_include_of_a_name_that_macros_put_together(work, test):
    work.write(
        "names.h",
        '#define NAME <kinds/KIND/probe>\n#define BARE "kinds/one/probe"\n'
        "#define MY_HAS_INCLUDE(x) __has_include(x)\n"
        + ("#define FOUND __has_include(NAME)\n" if test == "FOUND" else ""),
    )
    work.write("a.cu", f'#include "names.h"\n#if {test}\n{NEW}#else\n{OLD}#endif\n{USE}')
    check_probe(work)


@pytest.mark.parametrize(
    ("macros", "test"),
    [
        ("", "HAS(<kinds/KIND/probe>)"),
        ("#define NAME <kinds/KIND/probe>", "HAS(NAME)"),
        ("#define EXISTS(...) (HAS(__VA_ARGS__) + 0)", "EXISTS(<kinds/KIND/probe>)"),
        ("#define ALIAS __has_include\n#define NAME <kinds/KIND/probe>", "ALIAS(NAME)"),
        ("#define FOUND HAS(<kinds/KIND/probe>)", "FOUND"),
    ],
)
def test_has_include_behind_wrappers(work, macros, test):
    work.write("names.h", f"{macros}\n#define HAS(x) __has_include(x)\n")
    work.write("a.cu", f'#include "names.h"\n#if {test}\n{NEW}#else\n{OLD}#endif\n{USE}')
    check_probe(work)


@pytest.mark.parametrize(
    ("macro", "test"),
    [
        ("FOUND __has_include(<kinds/KIND/probe>)", "FOUND"),
        ("SAME(x) x", "SAME(__has_include(<kinds/KIND/probe>))"),
    ],
)
def test_has_include_in_a_macro_expands_the_words_of_its_name(work, macro, test):
    work.write("a.cu", f"#define {macro}\n#if {test}\n{NEW}#else\n{OLD}#endif\n{USE}")
    check_probe(work)


def test_has_include_in_a_macro_looks_beside_the_file_that_uses_it(work):
    work.write("lib/names.h", '#define FOUND __has_include("probe")\n')
    work.write("sub/user.h", f"#if FOUND\n{NEW}#else\n{OLD}#endif\n")
    work.write("a.cu", f'#include "lib/names.h"\n#include "sub/user.h"\n{USE}')
    check(work, lambda: work.write("sub/probe", ""))


@pytest.mark.parametrize(
    "test",
    [
        "#define HAS(x) __has_include(x)\n#define APPLY(f, x) f(x)\n#if APPLY(HAS,<h.h>)",
        "#define HAS(why, x) __has_include(x)\n#if HAS(1,<h.h>)",
        "#define TEXT(x) #x\n#if __has_include(TEXT(h.h))",
        "#define HAS(x) __has_include(#x)\n#if HAS(h.h)",
        "#define HAS(x) __has_include(<x.h>)\n#if HAS(h)",
    ],
)
def test_has_include_of_a_name_that_a_macro_call_makes(work, test):
    work.write("a.cu", f"{test}\n{NEW}#else\n{OLD}#endif\n{USE}")
    assert marks(work, "-I.") == {"mark_old"}
    assert work.stats()["bypasses"] == {"unknown-headers": 1}
    work.write("h.h", "")
    assert marks(work, "-I.") == {"mark_new"}


@pytest.mark.parametrize(
    ("test", "flags"),
    [
        ('#if 1 /* two\n lines */ && __has_include("h.h")', []),
        ('#if 1 && \\ \n __has_include("h.h")', []),
        ('#if 1 && \\\r\n __has_include("h.h")\r', []),
        ('int x;\r#if __has_include("h.h")\r', []),
        ('#i\\\nf __has_inc\\\nlude("h.\\\nh")', []),
        ('# /* a\n b */ if __has_include /* c\n */ (\f"h.h")', []),
        ("#if '\"' && __has_include(NAME)", []),
        ('%:if __has_include("h.h")', []),
        ('??=if 1 && ??/\n __has_include("h.h")', ["-std=c++17", "-Xcompiler=-trigraphs"]),
        ('#\0if __has_include("h.h")', []),
        ("#define CAT(a, b) a##b\n#if CAT(__has_, include)(NAME)", []),
        ("#define HAS(x) __has %:%: _include(x)\n#if HAS(NAME)", []),
        ("#define HAS(x) __has_include(x)\n#define CAT(a, b) a##b\n#if CAT(H, AS)(NAME)", []),
        ("#if __has_include(OTHER)", ["-Xcompiler", "-Wp\\,-DOTHER=NAME"]),
    ],
)
def test_has_include_however_it_is_spelt(work, test, flags):
    work.write("a.cu", f"#define NAME <KIND.h>\n{test}\n{NEW}#else\n{OLD}#endif\n{USE}")
    flags = ["-I.", "-DKIND=h", *flags]
    assert marks(work, *flags) == {"mark_old"}
    work.write("h.h", "")
    assert marks(work, *flags) == {"mark_new"}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ('%:include "h.h"\n', []),
        ('int x;\r#include "h.h"\r', []),
        ('#include /* a\n b */ "h.h"\n', []),
        ('#inc\\\r\nlude "h.h"\r\n', []),
        ("", ["-Xcompiler", "-includeh.h"]),
        ("", ["-Xcompiler", "--include=h.h"]),
    ],
)
def test_a_hiding_header_however_it_is_named(work, text, flags):
    work.write("late/h.h", OLD)
    work.write("a.cu", text + USE)
    check(work, lambda: work.write("h.h", NEW), "-Ilate", *flags)


@pytest.mark.parametrize(("before", "header"), [("h.h/file", "h.h"), ("lib", "lib/h.h")])
def test_a_folder_and_a_file_that_change_places(work, before, header):
    def change():
        work.run("rm", "-r", f"early/{before.split('/')[0]}")
        work.write(f"early/{header}", NEW)

    work.write(f"early/{before}", "")
    work.write(f"late/{header}", OLD)
    work.write("a.cu", f"#include <{header}>\n{USE}")
    check(work, change, "-Iearly", "-Ilate")


def test_a_map_that_gives_a_header_another_name(work):
    work.write("lib/old.h", OLD)
    work.write("lib/new.h", NEW)
    work.write("a.cu", "#include <h.h>\n" + USE)
    for age in ("old", "new"):
        work.write("lib/header.gcc", f"h.h {age}.h\n")
        assert marks(work, "-Ilib", "-Xcompiler=-remap") == {f"mark_{age}"}


@pytest.mark.parametrize("header", ["boost/config.hpp", "fmt/core.h", "cuda/std/version"])
def test_a_librarys_own_tests_for_headers_leave_a_compile_cached(work, header):
    work.write("h.h", OLD)
    work.write("a.cu", f'#include <{header}>\n#include "h.h"\n{USE}')
    check(work, lambda: work.write("h.h", NEW))


def test_the_same_size_and_time(work):
    def write(text):
        os.utime(work.write("h.h", text), (1e9, 1e9))

    work.write("a.cu", '#include "h.h"\n' + USE)
    write(OLD)
    check(work, lambda: write(NEW))


@pytest.mark.parametrize("option", ["-I", "-isystem"])
def test_a_link_that_is_pointed_elsewhere(work, option):
    def point(target):
        link.unlink(missing_ok=True)
        link.symlink_to(target)

    # gcc reports a system header under its real path, where that is shorter.
    link = work.path / "a-long-name-for-the-current-version"
    work.write("old/h.h", OLD)
    work.write("new/h.h", NEW)
    work.write("a.cu", "#include <h.h>\n" + USE)
    point("old")
    check(work, lambda: point("new"), option, str(link))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CPATH", "{}"),
        ("CPLUS_INCLUDE_PATH", "{}"),
        ("NVCC_APPEND_FLAGS", "-I{}"),
        ("NVCC_PREPEND_FLAGS", "-I{}"),
        ("INCLUDES", "-I{}"),
    ],
)
def test_a_variable(work, name, value):
    work.write("old/h.h", OLD)
    work.write("new/h.h", NEW)
    work.write("a.cu", "#include <h.h>\n" + USE)
    for folder in ("old", "new"):
        assert marks(work, **{name: value.format(folder)}) == {f"mark_{folder}"}


def test_ptxas_flags_and_a_file_that_ptxas_reads(work):
    work.write("a.cu", KERNEL)
    assert "registers" not in work.guard("-cubin", "a.cu").stderr
    assert "registers" in work.guard("-cubin", "a.cu", PTXAS_FLAGS="-v").stderr
    work.write("more", "--options-file inner")
    for flag in ("-O1", "-v"):
        work.write("inner", flag)
        done = work.guard("-cubin", "a.cu", "-Xptxas=--options-file=more")
        assert ("registers" in done.stderr) == (flag == "-v")


@pytest.mark.parametrize(
    ("flags", "form"),
    [
        (["-optf", "flags"], "-DMARK={}"),
        (["-Xcompiler", "@flags"], "-DMARK={}"),
        (["-include", "flags"], "#define MARK {}"),
    ],
)
def test_a_file_that_an_option_names(work, flags, form):
    work.write("a.cu", USE)
    for mark in ("mark_old", "mark_new"):
        work.write("flags", form.format(mark) + "\n")
        assert marks(work, *flags) == {mark}


def test_a_host_compiler_that_changes_behind_a_script_or_turns_up_on_the_path(work):
    def script(name, mark):
        work.write(name, f'#!/bin/sh\nexec {shutil.which("gcc")} -DMARK={mark} "$@"\n', 0o755)

    work.write("a.cu", USE)
    work.env["PATH"] = f"{work.path}/first:{work.path}/second:{work.env['PATH']}"
    script("second/gcc", "mark_old")
    check(work, lambda: script("second/gcc", "mark_new"))
    script("second/gcc", "mark_old")
    check(work, lambda: script("first/gcc", "mark_new"))


def own_toolkit(work):
    """A toolkit of links to the real one, in which a test may replace files."""
    real, root = Path(work.real_nvcc).resolve().parents[1], work.path / "cuda"
    for folder in ("", "bin", "nvvm", "nvvm/libdevice"):
        (root / folder).unlink(missing_ok=True)
        (root / folder).mkdir()
        for entry in (real / folder).iterdir():
            (root / folder / entry.name).symlink_to(entry)
    work.use(str(root / "bin/nvcc"))

    def replace(name, edit):
        content = edit((root / name).read_bytes())
        # A write through the link would damage the real toolkit.
        (root / name).unlink()
        (root / name).write_bytes(content)
        (root / name).chmod(0o755)
        time.sleep(0.02)

    return replace


def test_a_change_to_any_part_of_the_toolkit(work):
    replace = own_toolkit(work)
    work.write("a.cu", KERNEL)
    flags = ["-c", "a.cu"]
    work.guard(*flags)
    parts = {"bin/ptxas": "ptxas", "bin/fatbinary": "fatbinary", "bin/cudafe++": "cudafe++"}
    for name, step in parts.items():
        replace(name, lambda content: content + b"\0")
        assert work.counted(*flags)["ran"][step] == 1, name
    replace("nvvm/libdevice/libdevice.10.bc", lambda content: content + bytes(4))
    assert work.counted(*flags, ok=None)["ran"]["cicc"] == 1
    replace("nvvm/libdevice/libdevice.10.bc", lambda content: content[:-4])
    replace("bin/nvcc.profile", lambda content: content + b"\nPTXAS_FLAGS += -v\n")
    assert "registers" in work.guard(*flags).stderr


def test_the_gpus_the_settings_and_the_toolkit(work):
    work.write("a.cu", KERNEL)
    variants = [{}, {"GPUS": "9.0"}, {"WARP": "independent"}, {"NVCC": toolkit("12.0")}]
    results = set()
    for changes in variants:
        work.guard(
            "-arch=sm_35", "-cubin", "a.cu", **{"NVCC_GUARD_" + k: v for k, v in changes.items()}
        )
        results.add(work.read("a.cubin"))
    assert len(results) == len(variants)


def test_the_locale(work):
    work.write("a.c", "int f(void) { int unused; return 0; }\n")
    for locale in ("C", "C.UTF-8"):
        flags = ["-c", "a.c", "-Xcompiler=-Wall"]
        assert work.guard(*flags, LC_ALL=locale).stderr == work.nvcc(*flags, LC_ALL=locale).stderr


def test_a_file_that_changes_during_the_compile(work):
    edit = 'case "$*" in *-E*a.cu*) [ -e new.h ] && mv new.h h.h;; esac'
    work.write("bin/gcc", f'#!/bin/sh\n{shutil.which("gcc")} "$@" || exit\n{edit}\nexit 0\n', 0o755)
    work.write("a.cu", '#include "h.h"\n' + USE)
    work.write("h.h", OLD)
    work.write("new.h", NEW)
    assert marks(work, "-ccbin", "bin/gcc") == {"mark_old"}
    assert work.stats()["bypasses"] == {"input-too-new": 1}
    assert marks(work, "-ccbin", "bin/gcc") == {"mark_new"}


@pytest.mark.parametrize("name", ["a.cu", "a.cpp"])
def test_a_file_that_the_assembler_reads(work, name):
    work.write(name, 'asm(".pushsection .rodata; .incbin \\"blob\\"; .popsection");\n')
    for mark in ("mark_old", "mark_new"):
        work.write("blob", mark)
        assert work.counted("-c", name)["bypasses"] == {"embeds-files": 1}
        assert mark.encode() in work.read("a.o")


def test_the_clock(work):
    work.write("a.cpp", 'const char *when = "at " __TIME__;\n')
    work.guard("-c", "a.cpp")
    first = work.read("a.o")
    time.sleep(1.1)
    assert work.counted("-c", "a.cpp")["bypasses"] == {"reads-clock": 1}
    assert work.read("a.o") != first


@pytest.mark.parametrize("folder", ["late", "early"])
def test_a_precompiled_header(work, folder):
    (work.path / "early").mkdir()
    work.write("a.cpp", '#include "h.h"\nint MARK;\n')
    for text in (OLD, NEW):
        work.write("late/h.h", text)
        work.run("g++", "-x", "c++-header", "late/h.h", "-o", f"{folder}/h.h.gch")
        work.guard("-c", "a.cpp", "-Iearly", "-Ilate")
        assert text.split()[-1].encode() in work.read("a.o")


def test_a_thin_archive(work):
    for value in (1, 2):
        work.write("a.cu", KERNEL.replace("1", str(value)))
        work.guard("-dc", "a.cu")
        if value == 1:
            work.run("ar", "crT", "thin.a", "a.o")
        stats = work.counted("-dlink", "thin.a", "-o", "link.o", ok=None)
        assert stats["hits"] == 0


def test_a_header_that_pragma_once_passed_over(work):
    for name in ("one/h.h", "two/h.h"):
        os.utime(work.write(name, "#pragma once\n" + OLD), (1e9, 1e9))
    work.write("a.cu", '#include "one/h.h"\n#include "two/h.h"\n' + USE)
    check(work, lambda: work.write("two/h.h", "#undef MARK\n" + NEW))


def test_an_edit_to_a_ptx_input_that_leaves_its_cubin_alone(work):
    for version in ("8.0", "8.1"):
        work.write("a.ptx", f".version {version}\n.target sm_75\n.address_size 64\n")
        work.guard("-fatbin", "--no-compress", "a.ptx")
        assert f".version {version}".encode() in work.read("a.fatbin")


def test_a_file_that_the_assembler_includes(work):
    work.write("a.cpp", 'asm(R"(.include "more.s")");\n')
    for mark in ("mark_old", "mark_new"):
        work.write("more.s", f"{mark}:\n")
        work.guard("-c", "a.cpp")
        assert mark.encode() in work.read("a.o")
