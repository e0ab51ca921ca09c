"""HTTP caches that cannot be installed, each with the rules that its source or manual gives."""

import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StandIn:
    def __init__(self, _folder):
        self.objects = {}
        self.log = []

    def answer(self, method, path, body):
        """Returns the status, the body and more headers."""
        if method == "PUT":
            self.objects[path] = body
            return 200, b"", {}
        if method == "DELETE":
            return 405, b"", {}
        return (200, self.objects[path], {}) if path in self.objects else (404, b"", {})

    def start(self):
        owner = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            wbufsize = -1

            def handle_any(self):
                sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, body, headers = owner.answer(self.command, self.path, sent)
                owner.log.append((time.monotonic(), self.command, self.path, status))
                self.send_response_only(status)
                for name, value in (headers | {"Content-Length": len(body)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body)

            do_GET = do_HEAD = do_PUT = do_DELETE = handle_any  # noqa: N815

        class Listener(ThreadingHTTPServer):
            request_queue_size = 64

        self.server = Listener(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def settings(self):
        return {"NVCC_GUARD_REMOTE": f"http://127.0.0.1:{self.server.server_port}"}

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


class Busy(StandIn):
    """Turns away the first tries of each request."""

    status = 503
    refusals = 2
    methods = ("GET", "HEAD", "PUT")
    retry_after = None

    def answer(self, method, path, body):
        tries = sum(entry[1:3] == (method, path) for entry in self.log)
        if method not in self.methods or tries >= self.refusals:
            return super().answer(method, path, body)
        headers = {"Retry-After": self.retry_after} if self.retry_after else {}
        return self.status, b"<Error><Code>SlowDown</Code></Error>", headers


class Mangling(StandIn):
    def answer(self, method, path, body):
        return super().answer(method, path, body[:-1])


def protobuf_fields(message):
    """For a message whose fields all have a length. Raises IndexError for another."""
    while message:
        tag, length, at = message[0], 0, 1
        while True:
            length |= (message[at] & 0x7F) << 7 * (at - 1)
            at += 1
            if message[at - 1] < 0x80:
                break
        if tag & 7 != 2 or at + length > len(message):
            raise IndexError
        yield tag >> 3
        message = message[at + length :]


class BazelRemote(StandIn):
    """As bazel-remote's server/http.go, with its default of validating the action cache."""

    def answer(self, method, path, body):
        name = re.fullmatch("/?(.*/)?(ac/|cas/)([a-f0-9]{64})", path)
        if not name:
            return 400, f"resource name must be a SHA256 hash in hex, got '{path}'".encode(), {}
        if method == "PUT":
            try:
                valid = name[2] == "ac/" and list(protobuf_fields(body)) == [5]
            except IndexError:
                valid = False
            if not valid:
                return 400, b"Failed to add worker metadata", {}
            # execution_metadata { worker: "here" }
            body += b"\x4a\x06\x0a\x04here"
        return super().answer(method, path, body)
