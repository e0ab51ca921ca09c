import json
import os

import pytest
from workspace import KERNEL, own_lines


def user_file(workspace):
    file = workspace.home / "config/nvcc-guard/config.toml"
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


def setting(workspace, key, **options):
    found = json.loads(workspace.guard("config", "--json", **options).stdout)[key]
    return found["value"], found["from"]


def test_each_value_says_where_it_came_from(bare):
    assert setting(bare, "warp") == ("auto", "default")
    bare.guard("config", "set", "warp", "lockstep")
    assert setting(bare, "warp") == ("lockstep", f"{user_file(bare)}:1")
    project = bare.write("nvcc-guard.toml", "# ours\nwarp = 'independent'\n")
    (bare.path / "build").mkdir()
    assert setting(bare, "warp", cwd="build") == ("independent", f"{project}:2")
    assert setting(bare, "warp", NVCC_GUARD_WARP="auto") == ("auto", "NVCC_GUARD_WARP")
    assert "still wins" in bare.guard("config", "set", "warp", "auto").stderr
    bare.guard("config", "--project", "unset", "warp")
    assert bare.text("nvcc-guard.toml") == "# ours\n"
    assert bare.guard("config", "get", "WARP").stdout == "auto\n"


def test_files_as_people_save_them(bare):
    user_file(bare).write_bytes(b"\xef\xbb\xbf# mine\r\nMax-Size = 10 GiB\r\nquiet = YES\r\n")
    assert bare.stats()["max_size_bytes"] == 10 << 30
    bare.guard("config", "set", "max_size", "2", "g")
    assert bare.stats()["max_size_bytes"] == 2 << 30
    assert user_file(bare).read_bytes() == (
        b'\xef\xbb\xbf# mine\r\nmax_size = "2 g"\r\nquiet = YES\r\n'
    )


@pytest.mark.parametrize("typed", ["SM_86", "86", "8.6", '"8.6+ptx"', "[8.6]"])
def test_targets_as_people_type_them(work, typed):
    work.write("a.cu", KERNEL)
    work.write("nvcc-guard.toml", f"targets = {typed}\n")
    assert "sm_86" in json.loads(work.guard("explain", "--json", "-c", "a.cu").stdout)["targets"]


def test_bad_values_and_unknown_keys(bare):
    user_file(bare).write_text("\nwarp = 'fast'\n")
    said = bare.guard("config", ok=False).stderr
    assert f'{user_file(bare)}:2: warp cannot be "fast"; it takes auto, lockstep or' in said
    assert "it takes" in bare.guard("config", "set", "warp", "faster", ok=False).stderr
    assert user_file(bare).read_text() == "\nwarp = 'fast'\n"
    bare.guard("config", "set", "warp", "auto")
    assert "did you mean max_size?" in bare.guard("config", "get", "maxsise", ok=False).stderr


def test_a_secret_is_stored_for_its_owner_alone_and_not_shown(bare):
    bare.guard("config", "set", "remote", "redis://me:secret@127.0.0.1")
    assert user_file(bare).stat().st_mode & 0o077 == 0
    assert setting(bare, "remote")[0] == "redis://***@127.0.0.1"
    assert "secret" not in bare.guard("config", "set", "remote", "x://a:secret@b", ok=False).stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_project_file_of_another_user_is_ignored(work):
    os.chown(work.write("nvcc-guard.toml", "targets = 9.0\n"), 12345, 12345)
    work.write("a.cu", KERNEL)
    assert "not a file that you own" in own_lines(work.guard("-ptx", "a.cu"))[0]
    assert setting(work, "targets") == ("repair", "default")
