"""The files of tests/repairs, which docs/contributing.md describes, and how each is built."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
import tomllib
from cmake_routes import cmake
from workspace import GUARD, ROOT, need, toolkit

CASES = {
    file.stem: tomllib.loads(file.read_text())
    for file in sorted((ROOT / "tests/repairs").glob("*.toml"))
}


def pytorch_folder(release):
    """The headers of a release of tests/pytorch.table."""
    folder = Path(os.environ.get("NVCC_GUARD_TEST_PYTORCH", "none"), release, "torch/include")
    if not folder.is_dir():
        pytest.skip(f"the headers of the {release} PyTorch are not installed")
    return folder


def each_case():
    """PyTorch's headers take long to compile, so ./dev test-pytorch runs those cases."""
    for name, case in CASES.items():
        if case.get("toolkit", "").startswith("11."):
            # ./dev test-machines chooses its tests by Debian's releases.
            yield pytest.param(name, case, id=f"{name}-{case['toolkit']}")
        elif "pytorch" not in case:
            yield pytest.param(name, case, id=name)
        for release in case.get("pytorch", "").split():
            one = case | {"pytorch": release}
            yield pytest.param(name, one, id=f"{name}-{release}", marks=pytest.mark.pytorch)


def ptx_functions(text):
    """Labels and local names are numbered by the function's place in the file."""
    text = re.sub(r"(\$L__BB|__local_depot|\$L__tmp|callseq )\d+|//.*", "", text)
    return dict(
        re.findall(r"\.(?:entry|func) (?:\(.*?\)\s*)?(\w+)\(([^;]*?\n\{.*?\n\})", text, re.S)
    )


def machine_functions(listing):
    listing = re.sub(r"(?:0x)?[0-9a-f]+(?=\(%rip\))|\.(?:LC|LFB|rodata\S*)\d*", "", listing)
    return dict(re.findall(r"^<(\w+)>:\n(.*?)\n\n", listing + "\n", re.S | re.M))


class Build:
    """Some parts of one case, in one file."""

    def __init__(self, workspace, case, *parts):
        self.workspace = workspace.use(toolkit(case.get("toolkit", "13.0")))
        if "needs" in case:
            workspace.need_header(case["needs"])
        for name, text in case.get("files", {}).items():
            workspace.write(name, text)
        self.file = case.get("file", "a.cu")
        self.route = case.get("route", "ptx" if self.file == "a.cu" else "object")
        self.text = case.get("head", "") + "".join(part.get("source", "") for part in parts)
        self.flags = [w for part in (case, *parts) for w in shlex.split(part.get("flags", ""))]
        self.before = case.get("before")
        self.newer_gcc = case.get("newer_gcc", False)
        self.cmake = case.get("cmake")
        if "pytorch" in case:
            self.route = "g++"
            self.flags[:0] = ["-std=c++20", "-ffunction-sections", "-Wno-deprecated-declarations"]
            self.flags.append(f"-I{pytorch_folder(case['pytorch'])}")

    def run(self, guarded, **options):
        work = self.workspace
        work.write(self.file, self.text)
        if self.before:
            work.run("sh", "-ec", self.before, NVCC=work.real_nvcc)
        if self.route in ("cmake", "fatbinary"):
            return work.run(*[GUARD, "run"] * guarded, *self.tool_command(), **options)
        if self.route == "clang-cuda":
            return work.run(*[GUARD, "run"] * guarded, *self.clang_command(), **options)
        phase = {"ptx": ["-ptx"], "link": [], "gcc-link": [], "g++-link": []}.get(
            self.route, ["-c"]
        )
        words = [*phase, self.file, *self.flags, "-o", "out"]
        if self.route == "gcc-link":
            words.append(f"-L{Path(work.real_nvcc).resolve().parents[1]}/lib64")
        if self.route.startswith(("gcc", "g++")):
            return work.run(*[GUARD, "run"] * guarded, self.compiler(), *words, **options)
        words += ["-ccbin", self.compiler()] * self.newer_gcc
        if self.route == "object":
            words += ["-Xcompiler", "-ffunction-sections"]
        return (work.guard if guarded else work.nvcc)(*words, **options)

    def compiler(self):
        if not self.newer_gcc:
            return self.route[:3]
        newer = os.environ.get("NVCC_GUARD_TEST_NEWER_GCC") or pytest.skip("no newer gcc is here")
        return newer.removesuffix("g++") + "gcc" if self.route == "gcc" else newer

    def clang_command(self):
        """clang wants a toolkit as NVIDIA lays it out, and one header of cuRAND's."""
        work = self.workspace
        root = Path(work.real_nvcc).resolve().parents[1]
        if not (work.path / "cuda").exists():
            work.write("cuda/include/curand_mtgp32_kernel.h", "")
            for part in (root / "bin", root / "nvvm", root / "lib"):
                (work.path / "cuda" / part.name).symlink_to(part)
            for header in Path(work.include_folders()[0]).iterdir():
                (work.path / "cuda/include" / header.name).symlink_to(header)
        device = ["--cuda-path=cuda", "--cuda-gpu-arch=sm_75", "--cuda-device-only", "-S", "-O1"]
        return [
            need("clang++-14"),
            "-w",
            "-Icuda/include",
            *device,
            self.file,
            *self.flags,
            "-oout",
        ]

    def tool_command(self):
        folder = Path(self.workspace.real_nvcc).parent
        if self.route == "fatbinary":
            return [folder / "fatbinary", "--create=out", *self.flags]
        shutil.rmtree(self.workspace.path / "build", ignore_errors=True)
        self.workspace.env["CUDACXX"] = self.workspace.real_nvcc
        return [cmake(self.cmake) if self.cmake else "cmake", "-S.", "-Bbuild", *self.flags]

    def functions(self):
        """The instructions of each, from the last run. For a tool, the values that it has kept."""
        if self.route == "cmake":
            return dict(
                line.split("=", 1) for line in self.workspace.text("build/out").splitlines()
            )
        if self.route == "fatbinary":
            return {
                name: "kept" for name in re.findall(rb"\.entry (\w+)", self.workspace.read("out"))
            }
        if self.route in ("ptx", "clang-cuda"):
            return ptx_functions(self.workspace.text("out"))
        dump = ["objdump", "-dr", "--no-addresses", "--no-show-raw-insn", "out"]
        found = machine_functions(self.workspace.run(*dump).stdout)
        if self.route == "g++":
            return {name: code for name, code in found.items() if re.match(r"_Z(\d|N4mine)", name)}
        # The rest is the C library's, or written by nvcc.
        return {name: code for name, code in found.items() if re.match(r"_Z(?!L|\d+__)", name)}
