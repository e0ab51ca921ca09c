"""What the first release stored opens whole. It wrote tests/fixtures/release-1, the JSON too."""

import json
import shutil
import sqlite3
import time

import pytest
from workspace import GUARD, KERNEL, ROOT, records, toolkit, wait_until

FIXTURE = ROOT / "tests/fixtures/release-1"
REPAIR_NAMES = """cccl-dialect cccl-names changed-calls compiler-version cusparse-csr cxx-library
dead-libraries deprecations half-bits half-on-host host-compiler ldg-shim libc-math lost-includes
low-target missing-folders moved-headers newer-flags old-defaults old-dialect old-intrinsics
old-syntax own-definition own-half-type removed-calls removed-fields renamed retired-flags
sample-helpers sync-depth textures thrust-namespace thrust-on-host toolkit-warnings""".split()


def saved(name):
    return json.loads((FIXTURE / f"{name}.json").read_text())


def assert_holds(now, before):
    """A later release may add fields."""
    if isinstance(before, dict):
        for key, value in before.items():
            assert_holds(now[key], value)
    elif isinstance(before, list):
        for one, other in zip(now, before, strict=True):
            assert_holds(one, other)
    else:
        assert now == before


@pytest.fixture
def upgraded(bare):
    shutil.copytree(FIXTURE / "state", bare.state, ignore=shutil.ignore_patterns("spool"))
    (bare.home / "config/nvcc-guard").mkdir(parents=True)
    shutil.copy(FIXTURE / "config.toml", bare.home / "config/nvcc-guard")
    del bare.env["NVCC_GUARD_GPUS"]
    # The history is kept for 90 days.
    with sqlite3.connect(bare.state / "index/index.sqlite") as index:
        index.execute(
            "UPDATE history SET time = time + ? - (SELECT max(time) FROM history)", [time.time_ns()]
        )
    index.close()
    return bare


def test_settings(upgraded):
    now = json.loads(upgraded.guard("config", "--json").stdout)
    for key in saved("config").keys() - {"dir", "slurm_scratch"}:
        assert now[key]["value"] == saved("config")[key]["value"], key


def test_index_counters_and_history(upgraded):
    assert_holds(upgraded.stats(), saved("stats") | {"dir": str(upgraded.state)})
    report = saved("report")
    del report["unix_time"]
    assert_holds(json.loads(upgraded.guard("report", "--json").stdout), report)


def test_spooled_reports(upgraded):
    shutil.copytree(FIXTURE / "state/spool", upgraded.state / "spool")
    upgraded.guard("daemon", "start")
    wait_until(lambda: upgraded.stats()["bypasses"] == {"cache-off": 1}, "the spooled report")


def test_a_shadow_toolkit_still_leads_to_its_nvcc(upgraded):
    folder = upgraded.state / "toolkits/cuda-13.0/bin"
    (folder / ".nvcc-guard-real-nvcc-1").write_text(toolkit("12.4"))
    (folder / "nvcc").symlink_to(GUARD)
    assert "release 12.4" in upgraded.run(folder / "nvcc", "--version").stdout


def test_every_repairs_name_is_still_taken(work):
    assert set(REPAIR_NAMES) <= records().keys() and len(REPAIR_NAMES) == 34
    work.write("a.cu", KERNEL)
    work.guard("-ptx", "a.cu", NVCC_GUARD_SKIP=",".join(REPAIR_NAMES))
