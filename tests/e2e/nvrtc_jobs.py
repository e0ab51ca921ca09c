"""The installed releases of NVRTC, and jobs for nvrtc_client.py to do with them."""

import json
import os
import sys
from pathlib import Path

import pytest
from workspace import GUARD

CLIENT = str(Path(__file__).with_name("nvrtc_client.py"))
LIBRARIES = dict(
    row.split("=", 1) for row in os.environ.get("NVCC_GUARD_TEST_NVRTC", "").split(":") if row
)
RELEASES = ["10.2", "11.8", "12.9", "13.0"]


def library(release):
    return LIBRARIES.get(release) or pytest.skip(f"NVRTC {release} is not installed")


def job(release, source, *options, **more):
    return {"library": library(release), "source": source, "options": options} | more


def compiler_for(work):
    # Each release finds its built-in headers through the loader.
    work.env["LD_LIBRARY_PATH"] = ":".join(str(Path(one).parent) for one in LIBRARIES.values())

    def compile_all(*jobs, guarded=True, threads=1, **changes):
        prefix = [GUARD, "run", "--"] if guarded else []
        work.last = work.run(
            *prefix, sys.executable, CLIENT, json.dumps(jobs), str(threads), **changes
        )
        results = json.loads(work.last.stdout)
        for result in results:
            del result["seconds"]
        return results if len(jobs) > 1 else results[0]

    return compile_all


def nvrtc_counts(workspace):
    (step,) = [step for step in workspace.stats()["steps"] if step["step"] == "nvrtc"]
    return step["hits"], step["misses"]
