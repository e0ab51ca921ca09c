"""Times NVRTC with and without the cache, and the start of a process with and without `run`."""

import json
import os
import statistics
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
ROUNDS = 15


def compile_ms(prefix: list[str], library: str, environment: dict[str, str]) -> float:
    """The first compile of a new process, from creating the program to destroying it."""
    jobs = json.dumps([{"library": library, "source": KERNEL, "options": ["-arch=sm_80"]}])
    (result,) = json.loads(run([*prefix, sys.executable, CLIENT, jobs, "1"], environment))
    if result["status"]:
        raise RuntimeError(result["log"])
    return 1000 * float(result["seconds"])


def main() -> None:
    guard = sys.argv[1]
    library = dict(row.split("=") for row in os.environ["NVCC_GUARD_TEST_NVRTC"].split(":"))["13.0"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {
            "NVCC_GUARD_DIR": folder,
            "LD_LIBRARY_PATH": str(Path(library).parent),
        }
        compile_ms([guard, "run"], library, environment)
        pairs = [
            (compile_ms([], library, environment), compile_ms([guard, "run"], library, environment))
            for _ in range(ROUNDS)
        ]
        real, hit = (statistics.median(times) for times in zip(*pairs, strict=True))
        print(f"compile {real:.1f} ms, hit {hit:.2f} ms: {hit / real:.3f} x (goal 0.1)")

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
