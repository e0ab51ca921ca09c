"""Fills a daemon's cache with entries of no use, through its own protocol."""

import hashlib
import socket
import struct
from pathlib import Path

STORE = 11


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def text(value: bytes) -> bytes:
    return number(len(value)) + value


def fill(folder: Path, first: int, last: int) -> None:
    with socket.socket(socket.AF_UNIX) as daemon:
        daemon.connect(str(folder / "run/daemon.sock"))
        for index in range(first, last):
            digest = hashlib.blake2b(str(index).encode(), digest_size=20).digest()
            file = folder / "blobs" / digest.hex()[:2] / digest.hex()
            file.parent.mkdir(mode=0o700, exist_ok=True)
            file.write_bytes(digest)
            entry = digest * 2 + text(b"cicc") + text(b"compute_80") + text(digest * 8)
            body = entry + number(1) + digest + number(20) + number(20) + number(1 << 40)
            daemon.sendall(b"NVCG" + struct.pack("<HHI", 1, STORE, len(body)) + body)
            if daemon.recv(13, socket.MSG_WAITALL)[6] != STORE:
                raise RuntimeError("the daemon refused an entry")
