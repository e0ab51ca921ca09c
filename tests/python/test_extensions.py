"""Small old extensions, one for each kind. Without a GPU, most of their checks only load them."""

import shutil

import pytest
from workspace import GUARD, ROOT

EXTENSIONS = sorted((ROOT / "tests/cases/pytorch").iterdir())
INSTALL = "python -m pip install --no-build-isolation --no-deps --no-cache-dir -t site ."


@pytest.mark.parametrize("folder", EXTENSIONS, ids=lambda folder: folder.name)
def test_it_installs_and_passes_its_check(work, folder):
    shutil.copytree(folder, work.path, dirs_exist_ok=True)
    work.run(GUARD, "run", "--", *INSTALL.split(), TORCH_CUDA_ARCH_LIST="7.5;9.0+PTX")
    work.run("python", "check.py", PYTHONPATH="site")
