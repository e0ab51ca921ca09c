import os
import shutil
from pathlib import Path

import pytest
from workspace import BIN, GUARD, KERNEL, SHUFFLE, own_lines, toolkit

SYSTEM_PATH = "/usr/bin:/bin"


def release(done):
    return done.stdout.split("release ")[1].split(",")[0]


def test_path_then_cuda_home_and_the_setting_before_both(bare):
    old, new = Path(toolkit("12.0")), Path(toolkit("13.0"))
    both = {"PATH": f"{old.parent}:{SYSTEM_PATH}", "CUDA_HOME": str(new.parents[1])}
    assert release(bare.guard("-V", **both)) == "12.0"
    assert release(bare.guard("-V", PATH="/nowhere", CUDA_HOME=str(old.parents[1]))) == "12.0"
    assert release(bare.guard("-V", **both, NVCC_GUARD_NVCC=str(new.parents[1]))) == "13.0"
    assert release(bare.guard(old, "-V", NVCC_GUARD_NVCC=str(new))) == "12.0"


def test_find_cudas_own_toolkit_is_used(bare):
    root = Path(toolkit("12.0")).parents[1]
    include = next(root.rglob("cuda_runtime.h")).parent
    assert release(bare.guard("-V", "-DNVCC", f"-I{include}")) == "12.0"
    assert release(bare.guard("-V", CUDA_NVCC_EXECUTABLE="x", CUDA_BIN_PATH=str(root))) == "12.0"


def test_it_never_finds_itself(bare):
    real = Path(toolkit("13.0"))
    bare.write("a.cu", KERNEL)
    bare.write("script/nvcc", f'#!/bin/sh\nexec "{GUARD}" "$@"\n', 0o755)
    for folder in ("link", "copy", "real"):
        (bare.path / folder).mkdir()
    (bare.path / "link/nvcc").symlink_to(GUARD)
    shutil.copy(GUARD, bare.path / "copy/nvcc")
    # Through a link, nvcc itself would find no headers.
    (bare.path / "real/nvcc").symlink_to(real)
    folders = [str(bare.path / name) for name in ("link", "script", "copy", "real")]
    done = bare.run("nvcc", "-arch=sm_70", "-cubin", "a.cu", PATH=":".join([*folders, SYSTEM_PATH]))
    assert sum("does not take sm_70" in line for line in own_lines(done)) == 1
    assert bare.read("a.cubin").startswith(b"\x7fELF")


def test_a_wrong_setting_is_one_clear_error(bare):
    done = bare.guard("-c", "a.cu", ok=False, NVCC_GUARD_NVCC="/no/such/nvcc")
    assert done.stderr.count("\n") == 1
    assert "NVCC_GUARD_NVCC) names /no/such/nvcc" in done.stderr


def test_no_nvcc_at_all_is_one_clear_error(bare):
    hide = "for d in /usr/local /opt; do mount -t tmpfs none $d || exit 99; done; PATH=/none $0 -V"
    done = bare.run("unshare", "-rm", "sh", "-c", hide, GUARD, ok=False)
    if done.returncode == 99 or done.stderr.startswith("unshare"):
        pytest.skip("hiding the installed toolkits needs a mount namespace")
    assert done.stderr.count("\n") == 1
    assert done.stderr.startswith("nvcc-guard: error: cannot find nvcc")


def test_an_unknown_plan_is_left_to_nvcc_with_the_shim(work):
    script = f'case "$1" in --dryrun) echo "#$ a | b" >&2;; esac\nexec "{work.real_nvcc}" "$@"\n'
    future = {"NVCC_GUARD_NVCC": work.write("future/nvcc", "#!/bin/sh\n" + script, 0o755)}
    work.write(
        "a.cu", SHUFFLE + "__global__ void __launch_bounds__(512, 4) v(int *p) { *p = __any(*p); }"
    )
    stats = work.counted("-arch=sm_35", "-cubin", "-Werror=all-warnings", "a.cu", **future)
    assert stats["bypasses"] == {"unknown-plan": 1}
    assert "does not get lockstep warps" in work.last.stderr

    work.write(
        "modern.cu", "__global__ void __launch_bounds__(128, 2) k(int *p) { *p = __ldg(p); }"
    )
    work.nvcc("-cubin", "-arch=sm_90", "modern.cu", "-o", "expected.cubin")
    assert work.guard("-cubin", "-arch=sm_90", "modern.cu", **future).stderr == ""
    assert work.read("modern.cubin") == work.read("expected.cubin")


def test_an_installed_copy_works_outside_the_build_tree(work):
    work.run("cmake", "--install", BIN.parent, "--prefix", work.home / "pre fix")
    work.write("a.cu", SHUFFLE)
    for _ in range(2):
        work.run(work.home / "pre fix/bin/nvcc-guard", "-cubin", "a.cu")
    assert work.stats()["hits"] == 1
    assert os.listdir(work.tmp) == []


def test_disable_hands_everything_to_nvcc(work):
    work.write("a.cu", KERNEL)
    done = work.guard("-arch=sm_35", "-c", "a.cu", ok=False, NVCC_GUARD_DISABLE="1")
    assert done.stderr == work.nvcc("-arch=sm_35", "-c", "a.cu", ok=False).stderr
