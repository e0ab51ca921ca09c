"""Times a fresh machine's build, all of which another has put on one Valkey server."""

import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contenders import run, wall_seconds
from latency import delayed
from sources import write_project

FILES = 20
ROUNDS = 3
LATENCY_MS = 30
GOAL = 0.15


def program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise RuntimeError(f"{name} is not installed")
    return found


def build(wrapper: str, environment: dict[str, str]) -> float:
    """With the start of its server, as on a new CI machine."""
    for old in Path().glob("*.o"):
        old.unlink()
    objects = [f"file{number}.o" for number in range(FILES)]
    compiler = f"NVCC={wrapper} {os.environ['NVCC_GUARD_TEST_NVCC']}"
    return wall_seconds([program("make"), "-sj2", compiler, *objects], environment)


def with_guard(guard: str, url: str, hits: int) -> float:
    with tempfile.TemporaryDirectory() as state:
        environment = os.environ | {"NVCC_GUARD_DIR": state, "NVCC_GUARD_REMOTE": url}
        seconds = build(guard, environment)
        counted = json.loads(run([guard, "stats", "--json"], environment))["hits"]
        run([guard, "daemon", "stop"], environment)
    if counted != hits:
        raise RuntimeError(f"nvcc-guard had {counted} hits")
    return seconds


def with_sccache(url: str, hits: int) -> float:
    sccache = program("sccache")
    with tempfile.TemporaryDirectory() as state:
        environment = os.environ | {
            "SCCACHE_REDIS_ENDPOINT": url,
            "SCCACHE_SERVER_UDS": f"{state}/socket",
        }
        seconds = build(sccache, environment)
        stats = json.loads(run([sccache, "-s", "--stats-format=json"], environment))["stats"]
        run([sccache, "--stop-server"], environment)
    if hits and stats["cache_misses"]["counts"]:
        raise RuntimeError(f"sccache missed: {stats['cache_misses']}")
    return seconds


def compare(guard: str, port: int, label: str) -> None:
    url = f"redis://127.0.0.1:{port}"
    pairs = [(with_guard(guard, url, FILES), with_sccache(url, FILES)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    times = f"nvcc-guard {ours:.2f} s, sccache {theirs:.2f} s"
    print(f"{label}: {times}: {ours / theirs:.3f} x (goal {GOAL})", flush=True)


def main() -> None:
    guard = sys.argv[1]
    toolkits = os.environ["NVCC_GUARD_TEST_TOOLKITS"].split(":")
    os.environ["NVCC_GUARD_TEST_NVCC"] = next(
        nvcc for nvcc in toolkits if "release 13.0" in run([nvcc, "--version"], os.environ)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
    url = f"redis://127.0.0.1:{port}"
    valkey = [program("valkey-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with (
        tempfile.TemporaryDirectory() as project,
        subprocess.Popen(valkey, stdout=subprocess.DEVNULL) as server,
    ):
        try:
            os.chdir(project)
            write_project(FILES)
            time.sleep(1)
            with_guard(guard, url, 0)
            with_sccache(url, 0)
            compare(guard, int(port), "loopback")
            with delayed(int(port), LATENCY_MS / 1000) as far_port:
                compare(guard, far_port, f"{LATENCY_MS} ms more for each round trip")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
