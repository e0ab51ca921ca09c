"""Real servers on loopback, each with a folder and a port of its own."""

import contextlib
import os
import signal
import socket
import subprocess
import threading
import time

from workspace import need, wait_until

PASSWORD = "s3cr3t+p@ss"
TOKEN = "t0ps3cr3t"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.folder.mkdir()
        self.port = free_port()
        self.processes = []

    def launch(self, *command, **variables):
        with open(self.folder / "log", "a") as log:
            process = subprocess.Popen(
                [str(word) for word in command],
                cwd=self.folder,
                env=os.environ | variables,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def wait(self, condition):
        def ready():
            alive = all(process.poll() is None for process in self.processes)
            assert alive, (self.folder / "log").read_text()
            return condition()

        wait_until(ready, f"{type(self).__name__} to start")

    def make_certificate(self):
        self.certificate = self.folder / "cert.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cache"
        request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
        subprocess.run(
            [need("openssl"), *request.split()], cwd=self.folder, check=True, capture_output=True
        )

    def signal(self, number):
        for process in self.processes:
            process.send_signal(number)

    def stop(self):
        self.signal(signal.SIGKILL)
        for process in self.processes:
            process.wait()
        self.processes.clear()


class Valkey(Server):
    def start(self):
        options = ["--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        self.tls_port = free_port()
        self.make_certificate()
        options += ["--tls-port", self.tls_port, "--tls-auth-clients", "no"]
        options += ["--tls-cert-file", "cert.pem", "--tls-key-file", "key.pem"]
        self.launch(need("valkey-server"), *options, "--requirepass", PASSWORD)
        self.wait(lambda: listens(self.port))
        return self

    def settings(self, port=None):
        return {"NVCC_GUARD_REMOTE": f"redis://:{PASSWORD}@127.0.0.1:{port or self.port}/2"}

    def ask(self, *words):
        command = [need("valkey-cli"), "-p", str(self.port), "-n", "2", *words]
        environment = os.environ | {"REDISCLI_AUTH": PASSWORD}
        return subprocess.check_output(command, env=environment, text=True)

    def fill(self):
        self.ask("CONFIG", "SET", "maxmemory", "1")


NGINX = """
daemon off; master_process off; pid pid; error_log stderr;
events {{}}
http {{
  access_log access;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  client_max_body_size 0;
  limit_req_zone $server_port zone=all:1m rate=100r/s;
  server {{
    listen 127.0.0.1:{port};
    listen 127.0.0.1:{tls_port} ssl;
    ssl_certificate cert.pem; ssl_certificate_key key.pem;
    root files;
    dav_methods PUT;
    create_full_put_path on;
    if (-f {folder}/full) {{ set $refused $request_method; }}
    if ($refused = PUT) {{ return 507; }}
    uninitialized_variable_warn off;
    location /cache/ {{ auth_basic cache; auth_basic_user_file users; }}
    location /small/ {{ client_max_body_size 60k; }}
    location /strict/ {{ create_full_put_path off; }}
    location /static/ {{ dav_methods off; }}
    location /reading/ {{ limit_except GET {{ deny all; }} }}
    location /page/ {{ return 200 "Welcome"; }}
    location /once/ {{
      if (-f $request_filename) {{ set $again $request_method; }}
      if ($again = PUT) {{ return 409; }}
    }}
    location /limited/ {{ limit_req zone=all; limit_req_status 429; }}
    location /token/ {{ if ($http_authorization != "Bearer {token}") {{ return 401; }} }}
  }}
}}
"""  # noqa: E501


class Nginx(Server):
    def start(self):
        self.tls_port = free_port()
        self.files = self.folder / "files/cache"
        self.make_certificate()
        (self.folder / "users").write_text(f"ci:{{PLAIN}}{PASSWORD}\n")
        text = NGINX.format(port=self.port, tls_port=self.tls_port, folder=self.folder, token=TOKEN)
        (self.folder / "nginx.conf").write_text(text)
        self.launch(need("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr")
        self.wait(lambda: listens(self.port))
        return self

    def settings(self, port=None):
        return {"NVCC_GUARD_REMOTE": f"http://ci:{PASSWORD}@127.0.0.1:{port or self.port}/cache"}

    def at(self, folder):
        return {"NVCC_GUARD_REMOTE": f"http://127.0.0.1:{self.port}/{folder}"}

    def fill(self):
        (self.folder / "full").touch()


class Minio(Server):
    def start(self):
        (self.folder / "data/bucket").mkdir(parents=True)
        self.launch(
            *[need("minio"), "server", "data", "--address", f"127.0.0.1:{self.port}"],
            *["--certs-dir", "certs"],
            MINIO_ROOT_USER="builder",
            MINIO_ROOT_PASSWORD=PASSWORD,
            MINIO_BROWSER="off",
            MINIO_UPDATE="off",
        )
        self.wait(lambda: "API: " in (self.folder / "log").read_text())
        return self

    def settings(self, port=None):
        return {
            "NVCC_GUARD_REMOTE": f"http://127.0.0.1:{port or self.port}/bucket/cuda",
            "NVCC_GUARD_REMOTE_S3_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "builder",
            "AWS_SECRET_ACCESS_KEY": PASSWORD,
        }


class Folder(Server):
    def start(self):
        self.files = self.folder / "me@lab 100%"
        return self

    def settings(self):
        return {"NVCC_GUARD_REMOTE": f"file://{self.files}"}


class Proxy(Server):
    def start(self):
        settings = f"Port {self.port}\nListen 127.0.0.1\nLogLevel Connect\n"
        (self.folder / "proxy.conf").write_text(settings)
        self.launch(need("tinyproxy"), "-d", "-c", "proxy.conf")
        self.wait(lambda: listens(self.port))
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def requests(self):
        return (self.folder / "log").read_text().count("Request (file descriptor")


class Relay:
    """Stands before a server, delays each request, and keeps what was asked."""

    def __init__(self, server_port, delay):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.requests = []
        self.delay = delay
        threading.Thread(target=self.accept, args=[server_port], daemon=True).start()

    def accept(self, server_port):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                server = socket.create_connection(("127.0.0.1", server_port))
                for ends in ((client, server, True), (server, client, False)):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, sink, is_request):
        with contextlib.suppress(OSError), source:
            while piece := source.recv(1 << 22):
                if is_request:
                    self.requests.append(piece)
                    time.sleep(self.delay)
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_WR)

    def stop(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
