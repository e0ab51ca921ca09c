"""What the cases and the repairs' own tests leave out of the libraries' repairs."""

import shutil
from pathlib import Path

import pytest
from workspace import GUARD, MAIN, own_lines, toolkit, toolkits


@pytest.fixture
def cuda(bare):
    return bare.use(toolkit("13.0"))


def host_compile(work, compiler, *words, **options):
    return work.run(
        GUARD, "run", compiler, "-c", f"-I{work.include_folders()[0]}", *words, **options
    )


@pytest.mark.parametrize("flag", ["-I", "-isystem"])
def test_a_library_outside_the_toolkit(cuda, flag):
    cuda.need_header("cudnn.h")
    (cuda.path / "cudnn").mkdir()
    for header in Path(cuda.include_folders()[0]).glob("cudnn*.h"):
        shutil.copy(header, cuda.path / "cudnn")
    call = "cudnnSetFilter4dDescriptor(0, CUDNN_DATA_FLOAT, 1, 1, 1, 1) + cudnnSetRNNBiasMode(0, 0)"
    cuda.write("a.c", f"#include <cudnn.h>\nint f(void) {{ return {call}; }}\n")
    cuda.run(GUARD, "run", "gcc", "-c", flag, "cudnn", f"-I{cuda.include_folders()[0]}", "a.c")
    wanted = {"cudnnSetFilter4dDescriptor", "cudnnSetRNNDescriptor_v8"}
    symbols = set(cuda.run("nm", "-uj", "a.o").stdout.split())
    assert wanted <= symbols
    assert "cudnnSetRNNBiasMode" not in symbols


@pytest.mark.parametrize("compiler", ["gcc", "g++"])
def test_npp_calls_that_are_declared_and_not_defined(cuda, compiler):
    cuda.need_header("npp.h")
    call = "nppiSet_8u_C1R(0, p, 1, size)"
    cuda.write("a.c", f"#include <nppi.h>\nint f(Npp8u *p, NppiSize size) {{ return {call}; }}\n")
    host_compile(cuda, compiler, "-w", "a.c")
    symbols = cuda.run("nm", "-uj", "a.o").stdout.split()
    assert {name for name in symbols if "npp" in name} == {
        "nppGetStreamContext",
        "nppiSet_8u_C1R_Ctx",
    }


@pytest.mark.parametrize("compiler", ["gcc", "g++"])
@pytest.mark.parametrize("declared", [True, False])
def test_the_npp_call_that_lost_its_twin(cuda, compiler, declared):
    """NPP 13.0.1 and 13.0.2 declare the twin, and the other releases do not."""
    cuda.need_header("npp.h")
    twin = "NppStatus nppiEvenLevelsHost_32s_Ctx(int *a, int b, int c, int d, NppStreamContext e);"
    folders = [*cuda.include_folders(), cuda.env.get("CPATH", "")]
    real = next(Path(one) for one in folders if Path(one, "npp.h").exists())
    for header in real.glob("npp*.h"):
        text = header.read_text(errors="replace").replace("nppiEvenLevelsHost_32s_Ctx", "nppiOther")
        if declared and header.name == "nppi_statistics_functions.h":
            text = text.replace('extern "C" {\n#endif', f'extern "C" {{\n#endif\n{twin}', 1)
            assert twin in text
        cuda.write(f"npp/{header.name}", text)
    calls = "nppiEvenLevelsHost_32s(p, 2, 0, 1) + nppiEvenLevelsHost_32s_Ctx(p, 2, 0, 1, context)"
    cuda.write(
        "a.c", f"#include <npp.h>\nint f(int *p, NppStreamContext context) {{ return {calls}; }}\n"
    )
    host_compile(cuda, compiler, "-Inpp", "-w", "a.c")
    symbols = cuda.run("nm", "-uj", "a.o").stdout.split()
    assert [name for name in symbols if "npp" in name] == ["nppiEvenLevelsHost_32s"]


def test_modern_npp_code_is_left_alone(cuda):
    cuda.need_header("npp.h")
    call = "nppsSumGetBufferSize_32f_Ctx(1, size, context) + !nppsMalloc_8u(1)"
    text = (
        f"#include <npps.h>\nint f(size_t *size, NppStreamContext context) {{ return {call}; }}\n"
    )
    cuda.write("a.c", text)
    assert "repair" not in host_compile(cuda, "gcc", "a.c").stderr
    cuda.run("gcc", "-c", f"-I{cuda.include_folders()[0]}", "a.c", "-o", "plain.o")
    assert cuda.read("a.o") == cuda.read("plain.o")


def test_an_int_for_a_size_in_c(cuda):
    """gcc only warns, and the library would write eight bytes."""
    cuda.need_header("npp.h")
    call = "nppsSumGetBufferSize_32f_Ctx(1, size, context)"
    cuda.write(
        "a.c",
        f"#include <npps.h>\nint f(int *size, NppStreamContext context) {{ return {call}; }}\n",
    )
    said = host_compile(cuda, "gcc", "a.c").stderr
    assert "converting them to int" in said
    assert "incompatible pointer" not in said


@pytest.mark.parametrize("headers", [("cublas.h", "cublas_v2.h"), ("cublas_v2.h", "cublas.h")])
def test_both_cublas_headers(cuda, headers):
    cuda.need_header("cublas.h")
    text = "".join(f"#include <{name}>\n" for name in headers * 2)
    calls = "cublasInit() + cublasSscal(h, 1, x, x, 1)"
    cuda.write("a.c", text + f"cublasStatus f(cublasHandle_t h, float *x) {{ return {calls}; }}\n")
    host_compile(cuda, "gcc", "-Wall", "-Werror", "a.c")
    assert cuda.run("nm", "-uj", "a.o").stdout.split() == ["cublasInit", "cublasSscal_v2"]


UNKNOWN_SYMBOLS = {
    "in-another-file": ("a.cpp", "", 'cudaMemcpyToSymbol("x", "", 1)'),
    "in-a-namespace": (
        "a.cu",
        "namespace n { __device__ char x; }",
        'cudaMemcpyToSymbol("x", "", 1)',
    ),
    "on-the-host": ("a.cu", "char x;", 'cudaMemcpyToSymbol("x", "", 1)'),
    "overloaded": (
        "a.cu",
        "__global__ void k(int) {} __global__ void k(float) {}",
        'cudaFuncSetCacheConfig("_Z1ki", cudaFuncCachePreferL1)',
    ),
    "template": (
        "a.cu",
        "template <class T> __global__ void k(T) {}",
        'cudaFuncSetCacheConfig("k", cudaFuncCachePreferL1)',
    ),
}


@pytest.mark.parametrize(("file", "head", "call"), UNKNOWN_SYMBOLS.values(), ids=UNKNOWN_SYMBOLS)
def test_a_string_that_names_nothing_usable_gets_a_warning(cuda, file, head, call):
    cuda.write(file, f"#include <cuda_runtime.h>\n{head}\nvoid f() {{ {call}; }}\n")
    (line,) = own_lines(cuda.guard("-c", file))
    assert line.startswith("nvcc-guard: warning: ")
    assert f"the call at {file}:3 will fail" in line


@pytest.mark.parametrize(
    "version", [one for one in ("12.0", "12.9", "13.0", "13.5") if one in toolkits()]
)
def test_any_device_has_its_old_value(bare, version):
    value = "constexpr cudaDeviceProp any = cudaDevicePropDontCare;\n"
    check = "any.major == -1 && any.minor == -1 && !any.totalConstMem && !any.textureAlignment"
    bare.write("a.cpp", f"#include <cuda_runtime.h>\n{value}static_assert({check});\n{MAIN}")
    bare.use(toolkit(version)).guard("-c", "-std=c++17", "a.cpp")


def test_a_modern_look_up_keeps_its_status(cuda):
    call = 'cudaGetDriverEntryPoint("cuInit", p, 0)'
    cuda.write("a.cu", f"int f(void **p) {{ cudaThreadSynchronize(); return {call}; }}\n")
    said = cuda.guard("-c", "-w", "a.cu").stderr
    assert "test the pointer" in said
    assert "changed-calls" not in said


OWN_FUNCTIONS = """#include <cusparse.h>
static const char *cusparseGetErrorString(cusparseStatus_t status) { return "mine"; }
int cusparseGetErrorName(cusparseStatus_t status) { return 7; }
int main(void) {
  const cusparseStatus_t status = CUSPARSE_STATUS_SUCCESS;
  return *cusparseGetErrorString(status) != 'm' || cusparseGetErrorName(status) != 7;
}
"""


@pytest.mark.parametrize("file", ["a.c", "a.cpp", "a.cu"])
def test_own_functions_that_a_library_has_since_gained(cuda, file):
    cuda.need_header("cusparse.h")
    cuda.write(file, OWN_FUNCTIONS)
    cuda.guard(file, "-o", "main")
    cuda.run("./main")


@pytest.mark.parametrize(("file", "linkage"), [("a.c", ""), ("a.cpp", 'extern "C"')])
def test_a_stale_prototype_stays_an_error(cuda, file, linkage):
    cuda.need_header("cusparse.h")
    cuda.write(file, f"#include <cusparse.h>\n{linkage} int cusparseCreate(int);\n")
    assert own_lines(cuda.guard("-c", file, ok=False)) == []


def test_cublas_inside_extern_c(cuda):
    cuda.need_header("cublas_v2.h")
    cuda.write(
        "a.cpp", 'extern "C" {\n#include <cublas_v2.h>\n}\nint f() { return cublasCreate(0); }\n'
    )
    host_compile(cuda, "g++", "a.cpp")
    assert cuda.run("nm", "-uj", "a.o").stdout.split() == ["cublasCreate_v2"]
