"""The CPU time of a very long line, of a long history, and of a configure script under `run`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "e2e"))

import history  # noqa: E402

ROUNDS = 5
ROWS = 100_000
OLD_KERNEL = "__global__ void k(int *p) { *p = __shfl(*p, 3); }\n"


def measure(*command: str) -> tuple[float, float]:
    """Its CPU seconds and peak megabytes, with those of its children."""
    log = Path("usage")
    subprocess.run(
        ["time", "-f", "%U %S %M", "-o", log, *command],
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    user, system, kilobytes = map(float, log.read_text().split())
    return user + system, kilobytes / 1024


def compare(name: str, pairs: list[tuple[float, float]]) -> None:
    plain, ours = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"{name}: {plain:.2f} s alone, {ours:.2f} s with nvcc-guard, {ours / plain:.2f} x")


def long_line(guard: str) -> None:
    Path("table.h").write_text("const char *colours[] = {" + '"#a0b1c2",' * 60_000 + "};\n")
    Path("a.cu").write_text('#include "table.h"\n__global__ void k() {}\n')
    pairs = []
    for _ in range(ROUNDS):
        measure(guard, "clear")
        pairs.append((measure("nvcc", "-ptx", "a.cu")[0], measure(guard, "-ptx", "a.cu")[0]))
    compare("A line of 600 KB", pairs)


def configure(guard: str) -> None:
    shutil.copy(TESTS / "e2e/probes/configure.ac", ".")
    measure("sh", "-c", "autoconf && autoheader")
    os.environ["CUDA"] = str(Path(shutil.which("nvcc") or "").resolve().parents[1])
    pairs = [
        (measure("./configure")[0], measure(guard, "run", "./configure")[0]) for _ in range(ROUNDS)
    ]
    compare("A configure script", pairs)


def report(guard: str, sources: int) -> None:
    state = Path(f"state-{sources}").resolve()
    os.environ["NVCC_GUARD_DIR"] = str(state)
    Path("s000000.cu").write_text(OLD_KERNEL)
    time.sleep(0.1)
    measure(guard, "-c", "-arch=sm_35", "s000000.cu")
    measure(guard, "daemon", "stop")
    history.multiply(state, ROWS, sources)
    for form in ([], ["--json"], ["--html"]):
        said = subprocess.check_output([guard, "daemon", "start"], text=True)
        daemon = Path("/proc", said.split("pid ")[1].split(",")[0])
        seconds, megabytes = measure(guard, "report", *form, ".")
        ticks = sum(map(int, (daemon / "stat").read_text().split()[13:15]))
        seconds += ticks / os.sysconf("SC_CLK_TCK")
        peak = int((daemon / "status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        measure(guard, "daemon", "stop")
        print(
            f"report {' '.join(form)}, {ROWS} compiles of {sources} files: {seconds:.2f} s, "
            f"{megabytes:.0f} MB, and {peak:.0f} MB in the daemon"
        )


def main(guard: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"NVCC_GUARD_DIR": f"{folder}/state", "NVCC_GUARD_GPUS": "none"}
        long_line(guard)
        configure(guard)
        measure(guard, "daemon", "stop")
        for sources in (1000, ROWS):
            report(guard, sources)


if __name__ == "__main__":
    main(sys.argv[1])
