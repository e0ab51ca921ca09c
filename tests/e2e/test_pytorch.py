"""An old extension's files against PyTorch's real headers, compiled as ninja would."""

import re
import shutil

import pytest
from repair_cases import pytorch_folder
from workspace import GUARD, ROOT, toolkit

EXTENSIONS = ROOT / "tests/cases/pytorch"


def test_an_old_extension_is_built(bare):
    work = bare.use(toolkit("13.0"))
    shutil.copytree(EXTENSIONS / "dispatch_on_type", work.path, dirs_exist_ok=True)
    flags = f"-std=c++14 -w -I{pytorch_folder('newest')}"
    script = f"nvcc {flags} -c gpu.cu && g++ {flags} -MMD -MF host.d -c host.cpp"
    work.run("sh", "-c", f"g++ {flags} -std=c++20 -fsyntax-only host.cpp", ok=False)
    said = work.run(GUARD, "run", "sh", "-c", script).stderr
    assert set(re.findall(r"SKIP=(pytorch-\w+)", said)) == {"pytorch-dialect", "pytorch-dispatch"}
    symbols = work.run("nm", "-C", "--defined-only", "gpu.o", "host.o").stdout
    assert "void triple<c10::Half>" in symbols and " triple(at::Tensor)" in symbols
    assert work.text("host.d").startswith("host.o: host.cpp")


@pytest.mark.parametrize(
    "source", ["#include <THC/THCTensorSort.cuh>\n", "void f(THCudaTensor* x);\n"]
)
def test_the_tensors_of_th_get_advice(bare, source):
    bare.write("a.cpp", source)
    done = bare.run(GUARD, "run", "g++", "-c", "a.cpp", f"-I{pytorch_folder('newest')}", ok=False)
    assert "at::Tensor" in done.stderr.splitlines()[-1]


@pytest.mark.pytorch
@pytest.mark.parametrize("release", ["newest", "older"])
def test_every_old_header_compiles(bare, release):
    work = bare.use(toolkit("13.0"))
    work.need_header("cusparse.h")
    rows = (ROOT / "db/pytorch_headers.table").read_text().splitlines()
    headers = [row.split()[0] for row in rows if re.match(r"\w+/", row)]
    work.write("a.cu", "".join(f"#include <{header}>\n" for header in headers))
    folder = pytorch_folder(release)
    folders = [f"-I{folder}", f"-I{folder}/torch/csrc/api/include"]
    work.guard("-std=c++14", "--expt-relaxed-constexpr", *folders, "-ptx", "a.cu")
