"""A repair changes nothing of the program's own: its calls, macros, text, errors and files."""

from pathlib import Path

import pytest
from workspace import MAIN, need, own_lines

RUNTIME = "#include <cuda_runtime.h>\n"
OLD = "void old_wait() { cudaThreadSynchronize(); }\n"
PREFETCH = "void prefetch(void *p) { cudaMemPrefetchAsync(p, 4, 0, 0); }\n"
IMAGE = "struct DeviceImage { "
IMAGE += "static int blit(int, int, int, int, int, bool flip = false) { return flip; } };\n"


@pytest.fixture
def host(work):
    root = Path(work.real_nvcc).resolve().parents[1]
    work.include = f"-I{root}/include"
    work.libraries = [f"-L{root}/lib64", "-lcudart_static", "-ldl", "-lrt", "-lpthread"]
    return work


def status_of(workspace, name):
    workspace.guard(name, "-o", "program")
    return workspace.run("./program", ok=None).returncode


@pytest.mark.parametrize("name", ["a.cpp", "a.cu"])
def test_own_calls_keep_their_arguments(work, name):
    # The call in the header has the line number of the error.
    work.write(
        "own.h",
        IMAGE + "\ninline int flipped() { return DeviceImage::blit(1, 2, 3, 4, 5, true); }\n",
    )
    main = "int main() { return flipped() + 2 * DeviceImage::blit(1, 2, 3, 4, 5, true); }\n"
    work.write(name, RUNTIME + '#include "own.h"\n' + PREFETCH + main)
    assert status_of(work, name) == 3


@pytest.mark.parametrize("name", ["a.cpp", "a.cu"])
def test_make_pair_still_copies(work, name):
    work.write(
        name,
        RUNTIME
        + """#include <utility>
template <class A, class B> auto both(A a, B b) { return std::make_pair<A, B>(a, b); }
int main() {
  int x = 1, y = 2;
  auto old = both<int, int>(x, y);
  auto valid = both<int &, int &>(x, y);
  x = 99;
  return old.first + valid.first + std::make_pair<long>(x, y).second;
}
""",
    )
    assert status_of(work, name) == 4


def test_a_late_macro_does_not_reach_back(work):
    work.write(
        "a.cu",
        """#include <assert.h>
#ifdef NDEBUG
#error
#endif
__global__ void checked(int *p) { assert(*p); }
#define NDEBUG
#include <thrust/copy.h>
struct Twice : thrust::unary_function<int, int> {};
""",
    )
    assert "redefined" not in work.guard("-ptx", "a.cu").stderr
    assert "__assertfail" in work.text("a.ptx")


@pytest.mark.parametrize(
    ("compiler", "name"),
    [("gcc", "a.c"), ("g++", "a.cpp"), ("clang", "a.c"), ("clang++", "a.cpp"), ("nvcc", "a.cu")],
)
def test_own_names_on_the_blamed_line_are_told_apart(host, compiler, name):
    line = "int f(struct Own *o, struct cudaDeviceProp *p, int i) { "
    line += "o[i - -i].clockRate = p->clockRate; "
    line += "{ int cudaThreadExit = o->clockRate; i = cudaThreadExit; } "
    line += "return i + cudaThreadExit(); }\n"
    host.write(name, RUNTIME + "struct Own { int clockRate; };\n" + line)
    host.guard(
        "run", host.real_nvcc if compiler == "nvcc" else need(compiler), host.include, "-c", name
    )
    assert "cudaDeviceReset" in host.run("nm", "-u", "a.o").stdout


def test_a_field_is_read_from_any_object(work):
    work.write(
        "a.cpp",
        RUNTIME
        + """struct Handle { cudaDeviceProp *operator->(); };
#define RATE(object) \\
  (object).clockRate
int rate(cudaDeviceProp (*get)(int), Handle handle) {
  return (*get)(0).clockRate + handle->clockRate + RATE(
      cudaDeviceProp{});
}
""",
    )
    work.guard("-c", "a.cpp")


def test_what_is_no_read_of_a_field_is_refused_with_the_reason(work):
    work.write(
        "a.cpp", RUNTIME + "#include <stddef.h>\nsize_t at = offsetof(cudaDeviceProp, clockRate);\n"
    )
    (line,) = own_lines(work.guard("-c", "a.cpp", ok=False))
    assert "was removed in CUDA 13.0" in line and "cudaDevAttrClockRate" in line


def test_an_own_intrinsic_keeps_its_calls_with_a_warning(work):
    work.write(
        "a.cu",
        """__device__ int saturate(int x) { return x > 255 ? 255 : x; }
__global__ void k(int *p) { p[0] = saturate(100.0f); p[1] = mul24(p[1], 3); }
""",
    )
    assert "warning: a.cu: the program's own saturate" in work.guard("-ptx", "a.cu").stderr
    assert ", 100;" in work.text("a.ptx")


def test_text_is_converted_once(host):
    (host.path / "a.cpp").write_bytes(
        (RUNTIME + OLD).encode() + b'int main() { return sizeof "caf\xe9"; }\n'
    )
    host.guard("run", "g++", "-finput-charset=ISO-8859-1", host.include, "a.cpp", *host.libraries)
    assert host.run("./a.out", ok=None).returncode == len("café".encode()) + 1


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize(
    "own",
    [
        "[[deprecated]] int mine();\nint f() { return mine(); }\n",
        "int f(int x) { if (x) return 1; }\n",
        "int f(int x) { return x == x; }\n",
    ],
)
def test_own_errors_stay_errors_under_werror(host, compiler, own):
    host.write("a.cpp", RUNTIME + "#include <host_defines.h>\ndouble4 wide;\n" + OLD + own)
    done = host.guard(
        "run", need(compiler), "-Wall", "-Werror", host.include, "-c", "a.cpp", ok=False
    )
    assert done.stderr.count(": error: ") == 1


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_warning_that_a_macro_keeps_away_stays_away(host, compiler):
    host.write(
        "a.cpp",
        RUNTIME
        + OLD
        + "#define SAME(a, b) ((a) == (b))\nint f(int x) { if SAME(x, x) return 1; return 0; }\n",
    )
    host.guard("run", need(compiler), "-Wall", "-Werror", host.include, "-c", "a.cpp")


def test_an_own_warning_directive_stays_an_error(host):
    host.write("a.cpp", RUNTIME + "#include <host_defines.h>\n#warning own\n")
    done = host.guard("run", "g++", "-Werror", host.include, "-c", "a.cpp", ok=False)
    assert "error: #warning own" in done.stderr


def test_a_cuda_files_own_host_warnings_stay_errors(work):
    work.write("a.cu", "#include <cuda_fp16.h>\nint f(int unused) { return 1; }\n")
    done = work.guard("-Xcompiler", "-Wundef,-Wunused-parameter,-Werror", "-c", "a.cu", ok=False)
    assert "unused parameter" in done.stderr


def test_one_files_repairs_do_not_reach_another(host):
    host.write(
        "old.cpp",
        RUNTIME + OLD + "#include <string>\nusing namespace std;\ntypedef char byte;\nbyte b;\n",
    )
    host.write("new.cpp", "static_assert(__cplusplus >= 201703);\n" + MAIN)
    host.write("bad.cpp", "int g(int x) { if (x) return 1; }\n")
    command = ["run", "g++", "-Wall", "-Werror", host.include, "old.cpp"]
    host.guard(*command, "new.cpp", *host.libraries)
    assert "bad.cpp" in host.guard(*command, "bad.cpp", "-c", ok=False).stderr
