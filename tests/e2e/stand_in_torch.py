"""A torch package with only the checks that PyTorch makes before it compiles, in its layout."""

BUILDER = """
import os, re, subprocess, torch

CUDA_HOME = os.environ.get("CUDA_HOME")
CUDA_GCC_VERSIONS = {
    '13.0': ((6, 0, 0), (GCC_LIMIT, 0)),
}

def _check_cuda_version():
    said = subprocess.check_output([f"{CUDA_HOME}/bin/nvcc", "--version"], text=True)
    release = re.search(r"release ([0-9.]+)", said)[1]
    if release.split(".")[0] != torch.version.cuda.split(".")[0]:
        raise RuntimeError("The detected CUDA version mismatches")
    if os.environ.get("TORCH_DONT_CHECK_COMPILER_ABI") != "1" and release in CUDA_GCC_VERSIONS:
        version = subprocess.check_output([os.environ["CXX"], "-dumpversion"], text=True)
        if int(version.split(".")[0]) >= CUDA_GCC_VERSIONS[release][1][0]:
            raise RuntimeError("greater than the maximum required version")
    return release

def _get_cuda_arch_flags():
    named_arches = dict([
        ('Ampere', '8.0;8.6+PTX'),
    ])
    supported_arches = ['3.5', '5.0', '6.0', '7.0', '7.5', '8.0', '8.6',
                        '9.0', '9.0a', '10.0', '11.0']
    given = os.environ.get("TORCH_CUDA_ARCH_LIST") or ["native"][not torch.cuda.is_available()]
    for entry in given.replace(" ", ";").split(";"):
        if entry.removesuffix("+PTX") not in [*supported_arches, *named_arches, "native"]:
            raise ValueError(f"Unknown CUDA arch ({entry})")
    return given

def CUDAExtension(name, sources):
    return sources

def BuildExtension(sources):
    print("built with", _check_cuda_version(), "for", _get_cuda_arch_flags())
    for source in filter(os.path.exists, sources):
        subprocess.run([f"{CUDA_HOME}/bin/nvcc", "-c", source], check=True)

def load(name, sources):
    print("loaded for", _get_cuda_arch_flags())
"""
PACKAGE = """
import os, types
from . import version
open(os.path.dirname(__file__) + "/imports", "a").write("x")
cuda = types.SimpleNamespace(is_available=lambda: os.path.exists("libcuda.so.1"))
"""


def install_torch(workspace, cuda="13.0", gcc_limit=99):
    workspace.write("site/torch/__init__.py", PACKAGE)
    facts = f"__version__ = '2.9.0+cu130'\ncuda: str = {cuda!r}\n"
    workspace.write("site/torch/version.py", facts)
    builder = BUILDER.replace("GCC_LIMIT", str(gcc_limit))
    workspace.write("site/torch/utils/cpp_extension.py", builder)
    workspace.env |= {"PYTHONPATH": str(workspace.path / "site"), "PYTHONDONTWRITEBYTECODE": "1"}
