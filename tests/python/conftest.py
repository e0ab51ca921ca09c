import os
from pathlib import Path

import pytest
from workspace import Workspace, toolkit


@pytest.fixture
def work(tmp_path):
    """A workspace on CUDA 13.0, whose `python` has PyTorch and CuPy."""
    python = os.environ.get("NVCC_GUARD_TEST_PYTHON") or pytest.skip("run ./dev test-python")
    workspace = Workspace(tmp_path).use(toolkit("13.0"))
    workspace.env |= {
        "PATH": f"{Path(python).parent}{os.pathsep}{workspace.env['PATH']}",
        "TORCH_EXTENSIONS_DIR": str(tmp_path / "extensions"),
        "CUPY_CACHE_DIR": str(tmp_path / "cupy"),
        "NVCC_GUARD_GPUS": "auto",
    }
    yield workspace
    workspace.close()
