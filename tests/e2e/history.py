"""A long history, made from the record of one real compile."""

import sqlite3
from contextlib import closing
from pathlib import Path


def multiply(state: Path, rows: int, sources: int) -> None:
    """Adds copies of the one row, which is of a file named s000000.cu. No daemon may be running."""
    with closing(sqlite3.connect(state / "index/index.sqlite")) as index, index:
        ((subject, folder, _, build, time, details, facts),) = index.execute(
            "SELECT * FROM history"
        )
        text = Path(subject).read_text()
        names = [f"s{number:06}.cu" for number in range(sources)]
        for name in names[1:]:
            Path(folder, name).write_text(text)
        later = time + 3600 * 10**9
        index.executemany(
            "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (f"{folder}/{name}", folder, f"{row}.o", build, later + row)
                + (details.replace(b"s000000.cu", name.encode()), facts)
                for row in range(1, rows)
                for name in [names[row % sources]]
            ),
        )
