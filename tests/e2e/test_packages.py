"""The deb, the tarball and `cmake --install`, used away from the checkout by an ordinary user."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from workspace import GUARD, ROOT, SHUFFLE, Workspace, is_running, need, toolkit, wait_until

BUILD = ROOT / "build"
NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
AS_USER = NOBODY if os.geteuid() == 0 else []


def package(pattern):
    return next((BUILD / "packages").glob(pattern), None) or pytest.skip("run ./dev package first")


@pytest.fixture
def away():
    with tempfile.TemporaryDirectory() as folder:
        place = Workspace(Path(folder)).use(toolkit("13.0"))
        place.env |= {"PATH": os.defpath, "HOME": folder}
        for shared in (place.home, place.path, place.tmp):
            shared.chmod(0o777)
        if place.run(*AS_USER, "test", "-x", place.real_nvcc, ok=None).returncode:
            pytest.skip("an ordinary user cannot read the toolkit")
        place.write("old.cu", SHUFFLE, 0o644)
        # The daemon ends with its folder.
        yield place


def build_old_code(place, prefix):
    """Returns the hits so far."""
    guard = [*AS_USER, prefix / "bin/nvcc-guard"]
    place.run(*guard, "run", "--", place.real_nvcc, "-arch=sm_30", "-ptx", "old.cu")
    assert "shfl.idx.b32" in place.text("old.ptx")
    return int(re.search(r"Hits +(\d+)", place.run(*guard, "stats").stdout)[1])


def test_lintian_finds_no_fault():
    done = subprocess.run(
        [need("lintian"), "--fail-on", "error,warning", package("*.deb")], capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode()


def test_the_deb_installs_upgrades_under_a_daemon_and_is_removed(away):
    root = away.home / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    # With the system's list of packages, so that the dependencies are checked.
    fields = subprocess.check_output(["dpkg-deb", "-f", package("*.deb"), "Depends"], text=True)
    away.run("dpkg-checkbuilddeps", "-d", fields.strip(), "/dev/null")
    dpkg = ["dpkg", f"--root={root}", "--force-depends,not-root,bad-path", "--log=/dev/null"]
    away.run(*dpkg, "-i", package("*.deb"))
    assert build_old_code(away, root / "usr") == 0
    status = away.run(*AS_USER, root / "usr/bin/nvcc-guard", "daemon", "status").stdout
    old_daemon = int(re.search(r"pid (\d+)", status)[1])

    newer = ["-G", "DEB", "-R", "99.0.0", "-B", away.home / "newer"]
    away.run(need("cpack"), "--config", BUILD / "CPackConfig.cmake", *newer)
    away.run(*dpkg, "-i", next((away.home / "newer").glob("*99.0.0*.deb")))
    wait_until(lambda: not is_running(old_daemon), "the old daemon to end")
    assert build_old_code(away, root / "usr") == 1

    away.run(*dpkg, "--purge", "nvcc-guard")
    assert not (root / "usr").exists()
    wait_until(lambda: not (away.state / "run/daemon.sock").exists(), "the daemon to end")


def test_the_tarball_works_wherever_it_is_put(away):
    away.run("tar", "-xf", package("*.tar.gz"), "-C", away.home)
    (unpacked,) = away.home.glob("nvcc-guard-*")
    prefix = unpacked.rename(away.home / "moved")
    assert [build_old_code(away, prefix) for _ in range(2)] == [0, 1]
    for part in (
        "lib/nvcc-guard/run/libnvcc-guard-nvrtc.so",
        "lib/systemd/user/nvcc-guardd.service",
    ):
        assert (prefix / part).exists()
    page = away.run(need("man"), "--warnings", "-M", prefix / "share/man", "nvcc-guard")
    assert page.stderr == ""


def test_cmake_installs_to_any_prefix(away):
    package("*.deb")
    away.run(shutil.which("cmake"), "--install", BUILD, "--prefix", away.home / "opt")
    assert build_old_code(away, away.home / "opt") == 0


def test_the_man_page_and_the_completions_know_every_subcommand_and_flag(bare):
    names = re.findall(r"^  ([a-z]+) ", bare.guard("help").stdout, re.MULTILINE)
    assert len(names) > 10
    words = {*names}
    for name in set(names) - {"help", "version"}:
        words |= set(re.findall(r"--([a-z]+)", bare.run(GUARD, name, "--help").stdout))
    for file in [ROOT / "packaging/nvcc-guard.1", *(ROOT / "packaging/completions").iterdir()]:
        assert words <= set(re.findall(r"[a-z]+", file.read_text())), file


COMPLETERS = {
    "bash": "source $0; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _nvcc_guard;"
    'printf "%s\\n" "${COMPREPLY[@]}"',
    "zsh": "compadd() { print -l -- $@ }; words=(${=1}); CURRENT=$#words; source $0",
    "fish": "source $argv[1]; complete -C $argv[2]",
}


@pytest.mark.parametrize("shell", COMPLETERS)
def test_completions(bare, shell):
    script = ROOT / f"packaging/completions/nvcc-guard.{shell}"
    for line, word in (("daemon st", "status"), ("config set max", "max_size")):
        command = [need(shell), "-c", COMPLETERS[shell], script, f"nvcc-guard {line}"]
        assert word in bare.run(*command, HOME=str(bare.home)).stdout.split()
