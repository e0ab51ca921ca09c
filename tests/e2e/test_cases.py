"""The programs under tests/cases, which plain nvcc mishandles.

Each case.ini names a toolkit, the arguments, and one of
  runs                 builds, and the program exits 0 on a GPU
  runs without REGEX   as runs, and the build's output does not match
  warns REGEX          builds, and one of our own lines matches
With NVCC_GUARD_TEST_KEEP set, the programs are copied to that folder, to run on another machine.
"""

import configparser
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from workspace import HAS_GPU, ROOT, own_lines, toolkit


def read_case(ini):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(ini)
    return pytest.param(ini.parent, dict(parser["case"]), id=ini.parent.name)


CASES = [read_case(ini) for ini in sorted((ROOT / "tests/cases").glob("*/*/case.ini"))]


def build(workspace, folder, case, gpus):
    shutil.copytree(folder, workspace.path, dirs_exist_ok=True)
    workspace.use(toolkit(case["toolkit"]))
    return workspace.guard(*shlex.split(case["args"]), NVCC_GUARD_GPUS=gpus)


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_builds(bare, folder, case):
    done = build(bare, folder, case, "9.0")
    verb, _, pattern = case["expect"].partition(" ")
    if verb == "warns":
        assert re.search(pattern, "\n".join(own_lines(done)))
        return
    assert not pattern or not re.search(pattern.removeprefix("without "), done.stderr)
    assert os.access(bare.path / "main", os.X_OK)
    if keep := os.environ.get("NVCC_GUARD_TEST_KEEP"):
        shutil.copy(bare.path / "main", Path(keep, folder.name))


@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
@pytest.mark.parametrize(("folder", "case"), [c for c in CASES if "runs" in c.values[1]["expect"]])
def test_runs_on_a_gpu(bare, folder, case):
    build(bare, folder, case, "auto")
    bare.run("timeout", "30", "./main")
