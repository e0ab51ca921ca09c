"""Times NVRTC with and without the cache, and the start of a process with and without `run`."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from contenders import run, wall_seconds

CLIENT = str(Path(__file__).parents[1] / "e2e/nvrtc_client.py")
KERNEL = """extern "C" __global__ void blur(float *p) {
  float sum = 0;
  for (int i = 0; i < 8; i++) sum += sinf(p[threadIdx.x + i]);
  p[threadIdx.x] = sum;
}
"""
WITH_CUB = "#include <cub/block/block_reduce.cuh>\n" + KERNEL
ROUNDS = 15


def compile_ms(prefix: list[str], job: dict[str, object], environment: dict[str, str]) -> float:
    """The first compile of a new process, from creating the program to destroying it."""
    jobs = json.dumps([job])
    (result,) = json.loads(run([*prefix, sys.executable, CLIENT, jobs, "1"], environment))
    if result["status"]:
        raise RuntimeError(result["log"])
    return 1000 * float(result["seconds"])


def time_hit(guard: str, job: dict[str, object], environment: dict[str, str]) -> str:
    compile_ms([guard, "run"], job, environment)
    pairs = [
        (compile_ms([], job, environment), compile_ms([guard, "run"], job, environment))
        for _ in range(ROUNDS)
    ]
    real, hit = (statistics.median(times) for times in zip(*pairs, strict=True))
    return f"compile {real:.1f} ms, hit {hit:.2f} ms: {hit / real:.3f} x (goal 0.1)"


def include_options() -> list[str]:
    """Those of the CUDA 13.0 under test."""
    listed = os.environ["NVCC_GUARD_TEST_TOOLKITS"].split(":")
    nvcc = next(one for one in listed if "release 13.0," in run([one, "-V"], dict(os.environ)))
    plan = subprocess.run([nvcc, "--dryrun", "a.o"], capture_output=True, text=True, check=True)
    lines = "".join(re.findall("INCLUDES=.*", plan.stderr))
    return [f"-I{folder}" for folder in re.findall(r'"(?:-I)?(/.*?)"', lines)]


def main() -> None:
    guard = sys.argv[1]
    library = dict(row.split("=") for row in os.environ["NVCC_GUARD_TEST_NVRTC"].split(":"))["13.0"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {
            "NVCC_GUARD_DIR": folder,
            "LD_LIBRARY_PATH": str(Path(library).parent),
        }
        for name, source, more in [("small", KERNEL, []), ("CUB", WITH_CUB, include_options())]:
            options = ["-arch=sm_80", *more]
            job: dict[str, object] = {"library": library, "source": source, "options": options}
            print(f"{name}: {time_hit(guard, job, environment)}")

        listed = run([guard, "run", "env", "-0"], environment).strip("\0").split("\0")
        guarded = dict(entry.split("=", 1) for entry in listed)
        starts = [
            (wall_seconds(["/bin/true"], environment), wall_seconds(["/bin/true"], guarded))
            for _ in range(1000)
        ]
        plain, loaded = (1000 * statistics.median(times) for times in zip(*starts, strict=True))
        print(f"start {plain:.2f} ms, under run {loaded:.2f} ms: {loaded - plain:+.2f} (goal 1)")
        run([guard, "daemon", "stop"], environment)


if __name__ == "__main__":
    main()
