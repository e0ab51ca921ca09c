"""The CPU time of installing a PyTorch extension: first, again, and as ported by hand.

Run it with a Python that has PyTorch. Each install is of an archive, so pip builds in a new folder.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from contenders import Guard

INSTALL = ["-m", "pip", "install", "-q", "--no-build-isolation", "--no-deps", "--no-cache-dir"]


def cpu_seconds(daemon: int) -> float:
    """Of our children that have ended, and of the daemon."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    ticks = Path(f"/proc/{daemon}/stat").read_text().rpartition(")")[2].split()[11:13]
    return usage.ru_utime + usage.ru_stime + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guard", type=Path, required=True)
    parser.add_argument("old", help="the folder of setup.py")
    parser.add_argument("ported", help="a copy that builds without nvcc-guard")
    options = parser.parse_args()
    program = options.guard.absolute()
    with tempfile.TemporaryDirectory() as folder:
        guard = Guard(program, "nvcc", Path(folder, "state"))
        daemon = guard.daemon_id()

        def install(project: str, *prefix: str) -> float:
            archive = shutil.make_archive(f"{folder}/project", "gztar", project)
            command = [*prefix, sys.executable, *INSTALL, "-Ut", f"{folder}/site", archive]
            before = cpu_seconds(daemon)
            subprocess.run(command, env=guard.environment, check=True)
            return cpu_seconds(daemon) - before

        try:
            first, again = (install(options.old, str(program), "run", "--") for _ in range(2))
            ported = install(options.ported)
        finally:
            guard.stop()
    print("| Install | CPU time | Ratio | Goal |\n|---|---|---|---|")
    print(f"| Ported by hand | {ported:.1f} s | | |")
    print(f"| First | {first:.1f} s | {first / ported:.2f} × ported | ≤ 1.5 |")
    print(f"| Again | {again:.1f} s | {again / first:.2f} × first | ≤ 0.15 |")


if __name__ == "__main__":
    main()
