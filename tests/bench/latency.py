"""A relay that makes a server seem far away. It does not limit the bandwidth."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Iterator


def forward(source: socket.socket, sink: socket.socket, delay: float) -> None:
    on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def deliver() -> None:
        with contextlib.suppress(OSError):
            while True:
                due, piece = on_the_way.get()
                time.sleep(max(due - time.monotonic(), 0))
                if not piece:
                    sink.shutdown(socket.SHUT_WR)
                    return
                sink.sendall(piece)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    threading.Thread(target=deliver, daemon=True).start()
    with contextlib.suppress(OSError):
        while piece := source.recv(1 << 20):
            on_the_way.put((time.monotonic() + delay, piece))
    on_the_way.put((0, b""))


@contextlib.contextmanager
def delayed(server_port: int, round_trip: float) -> Iterator[int]:
    """Gives the relay's port."""

    def accept() -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = listener.accept()
                server = socket.create_connection(("127.0.0.1", server_port))
                for ends in ((client, server), (server, client)):
                    arguments = (*ends, round_trip / 2)
                    threading.Thread(target=forward, args=arguments, daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1]
