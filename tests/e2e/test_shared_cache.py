"""Machines that share results through real servers."""

import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from servers import PASSWORD, TOKEN, Folder, Minio, Nginx, Relay, Valkey, free_port
from sharing import PTX, examined, faults, share
from workspace import BIN, gencode, toolkit, wait_until


@pytest.mark.parametrize("kind", [Valkey, Nginx, Minio, Folder])
def test_a_fresh_machine_gets_all_that_another_built(serve, machine, kind):
    server = serve(kind)
    first, second = (machine(name, server.settings()) for name in ("first", "second one"))

    def command(one):
        return ["-c", one.path / "a.cu", "-I", one.path, "-g", "-MD", "-o", "a.o"]

    assert examined(first).startswith("ok: written, read and compared")
    share(first, *command(first))
    stats = second.counted(*command(second))
    assert (stats["hits"], stats["misses"], stats["remote"]["hits"]) == (1, 0, 1)
    assert second.read("a.o") == first.read("a.o")
    assert str(first.home).encode() not in second.read("a.o") + second.read("a.d")
    assert str(second.path / "value.h").replace(" ", "\\ ") in second.text("a.d")

    server.stop()
    assert second.counted(*command(second))["hits"] == 1
    assert second.last.stderr == ""


def test_a_shared_result_is_checked_against_this_machines_files(serve, machine):
    settings = serve(Valkey).settings()
    share(machine("first", settings), *PTX)
    second = machine("second", settings)
    second.write("value.h", "#define VALUE 42\n")
    share(second, *PTX)
    assert ", 42;" in second.text("a.ptx")
    third = machine("third", settings)
    assert third.counted(*PTX)["hits"] == 1
    assert ", 41;" in third.text("a.ptx")


def test_where_the_tools_are_installed_does_not_matter(serve, machine):
    settings = serve(Valkey).settings()
    first, second = machine("first", settings), machine("second", settings)
    real = Path(toolkit("13.5")).parents[1]
    first.use(real / "bin/nvcc")
    shutil.copytree(real, second.home / "cuda", symlinks=True, copy_function=shutil.copy)
    for folder in ("bin", "share"):
        shutil.copytree(
            BIN.parent / folder, second.home / "guard" / folder, ignore=lambda *_: ["unit-tests"]
        )
    second.use(second.home / "cuda/bin/nvcc").write("later", "")
    share(first, "-c", "a.cu")
    second.run(second.home / "guard/bin/nvcc-guard", "-c", "a.cu")
    assert second.stats()["hits"] == 1

    with open(second.home / "cuda/bin/ptxas", "ab") as ptxas:
        ptxas.write(b"another release")
    assert second.counted("-c", "a.cu")["ran"]["ptxas"] == 1


def test_targets_from_two_machines_combine_and_are_asked_for_together(serve, machine, cleanup):
    server = serve(Valkey)
    for target in (80, 90):
        share(machine(str(target), server.settings()), "-c", "a.cu", *gencode(target))
    relay = Relay(server.port, 0.05)
    cleanup(relay.stop)
    third = machine("third", server.settings(relay.port))
    ran = third.counted("-c", "a.cu", *gencode(80, 90))["ran"]
    assert ran["cicc"] == ran["ptxas"] == 0
    # The front end, and cicc for each target.
    assert max(piece.count(b"v1-m-") for piece in relay.requests if b"MGET" in piece) >= 3

    alone = machine("alone", {})
    alone.guard("-c", "a.cu", *gencode(80, 90))
    assert third.read("a.o") == alone.read("a.o")


def test_a_read_only_machine_writes_nothing(serve, machine):
    server = serve(Nginx)
    share(machine("writer", server.settings()), *PTX)
    (server.folder / "access").write_text("")
    reader = machine("reader", server.settings() | {"NVCC_GUARD_REMOTE_READ_ONLY": "yes"})
    assert reader.counted(*PTX)["hits"] == 1
    share(reader, *PTX, "-arch=sm_90")
    assert examined(reader).startswith("ok: it answers reads")
    assert set(re.findall(r'"(\w+) /cache', (server.folder / "access").read_text())) == {"GET"}


def test_certificates_are_verified_and_tokens_sent(serve, machine):
    server = serve(Nginx)
    settings = {
        "NVCC_GUARD_REMOTE": f"https://127.0.0.1:{server.tls_port}/token",
        "NVCC_GUARD_REMOTE_TOKEN": TOKEN,
    }
    assert "certificate" in faults(machine("wary", settings).guard(*PTX))[0]
    assert examined(machine("asking", settings)).startswith("certificate: ")
    assert (server.folder / "access").read_text() == ""
    settings["NVCC_GUARD_REMOTE_CA"] = str(server.certificate)
    share(machine("first", settings), *PTX)
    assert machine("second", settings).counted(*PTX)["hits"] == 1


@pytest.mark.parametrize("kind", [Valkey, Nginx, Minio])
def test_a_wrong_password_is_reported_and_never_shown(serve, machine, kind):
    secret = PASSWORD + "wrong"
    given = serve(kind).settings()
    one = machine("one", {name: text.replace(PASSWORD, secret) for name, text in given.items()})
    runs = [one.guard(*PTX)]
    assert re.search("WRONGPASS|401|SignatureDoesNotMatch", faults(runs[0])[0])
    assert examined(one).startswith("credentials: ")
    for command in ("stats --json", "config", "doctor", "report --html", "explain -ptx a.cu"):
        runs.append(one.guard(*command.split(), ok=None))
    runs.append(one.guard("daemon", "stop"))
    assert "not shared" in runs[-1].stderr
    stored = b"".join(file.read_bytes() for file in one.state.rglob("*") if file.is_file())
    assert PASSWORD not in "".join(run.stdout + run.stderr for run in runs)
    assert PASSWORD.encode() not in stored


def flip_a_byte(files):
    for file in files:
        content = bytearray(file.read_bytes())
        content[len(content) // 2] ^= 1
        file.write_bytes(content)


def exchange_contents(files):
    """Each is then whole, and even has the header of its new name."""
    contents = [file.read_bytes() for file in files]
    for file, own, other in zip(files, contents, contents[1:] + contents[:1], strict=True):
        file.write_bytes(own[:24] + other[24:])


def remove(files):
    for file in files:
        file.unlink()


@pytest.mark.parametrize(
    ("names", "damage"),
    [("b", flip_a_byte), ("b", exchange_contents), ("b", remove), ("m", exchange_contents)],
)
def test_a_damaged_entry_is_a_miss_that_mends_it(serve, machine, names, damage):
    server = serve(Nginx)
    first, second, third = (machine(name, server.settings()) for name in "abc")
    share(first, *PTX)
    damage(sorted(server.files.glob(f"v1-{names}-*")))
    stats = second.counted(*PTX)
    assert "hits" not in stats["remote"]
    assert ("damaged" in stats["remote"]) == (damage != remove)
    assert second.read("a.ptx") == first.read("a.ptx")
    second.guard("daemon", "stop")
    assert third.counted(*PTX)["hits"] == 1


def test_an_entry_names_no_path_to_write_to(serve, machine):
    server = serve(Nginx)
    share(machine("first", server.settings()), *PTX, "-o", "theirs.ptx")
    assert not [file for file in server.files.iterdir() if b"theirs" in file.read_bytes()]
    second = machine("second", server.settings())
    assert second.counted(*PTX, "-o", "ours.ptx")["hits"] == 1
    assert {file.name for file in second.path.iterdir()} == {"a.cu", "value.h", "ours.ptx"}


def build_several(one):
    """Returns what was said of the shared cache."""
    steps = "; ".join(f"nvcc-guard -ptx a.cu -DN={number}" for number in range(6))
    return faults(one.guard("run", "sh", "-ec", steps))


@pytest.mark.parametrize("kind", [Valkey, Nginx])
@pytest.mark.parametrize("trouble", ["frozen", "absent"])
def test_a_server_that_does_not_answer_is_asked_once(serve, machine, kind, trouble):
    server = serve(kind)
    if trouble == "frozen":
        server.signal(signal.SIGSTOP)
    one = machine("one", server.settings(free_port() if trouble == "absent" else None))
    assert len(build_several(one)) == 1
    assert one.stats()["remote"] == {"faults": 1}
    assert examined(one).startswith("address: ")
    assert "not shared" in one.guard("daemon", "stop").stderr


def test_a_slow_server_is_left_alone_and_still_gets_the_results(serve, machine, cleanup):
    server = serve(Valkey)
    relay = Relay(server.port, 0.3)
    cleanup(relay.stop)
    one = machine("one", server.settings(relay.port))
    assert "too slow" in build_several(one)[0]
    assert one.stats()["remote"]["lookups"] <= 4
    assert one.guard("daemon", "stop").stderr == ""
    assert machine("other", server.settings()).counted(*PTX, "-DN=5")["hits"] == 1


@pytest.mark.parametrize("kind", [Valkey, Nginx])
def test_a_full_server_still_gives_what_it_has(serve, machine, kind):
    server = serve(kind)
    share(machine("first", server.settings()), *PTX)
    server.fill()
    second = machine("second", server.settings())
    second.guard(*PTX, "-arch=sm_90")
    wait_until(lambda: "faults" in second.stats()["remote"], "an upload to fail")
    assert second.counted(*PTX)["hits"] == 1
    assert re.search("takes no uploads.*(OOM|507)", faults(second.last)[0])


@pytest.mark.parametrize("ending", ["stop", "signal"])
def test_results_wait_for_a_server_that_comes_back(serve, machine, ending):
    server = serve(Valkey)
    server.stop()
    first = machine("first", server.settings())
    assert faults(first.guard(*PTX))
    server.start()
    if ending == "signal":
        first.run("kill", str(first.daemon_pid()))
        wait_until(lambda: not (first.state / "run/daemon.sock").exists(), "the daemon to end")
    else:
        assert first.guard("daemon", "stop").stderr == ""
    assert machine("second", server.settings()).counted(*PTX)["hits"] == 1


def test_one_connection_serves_many_compiles_and_is_made_again(serve, machine):
    server = serve(Valkey)

    def connections():
        return int(re.search(r"total_connections_received:(\d+)", server.ask("INFO"))[1])

    one = machine("one", server.settings() | {"NVCC_GUARD_REMOTE_READ_ONLY": "on"})
    before = connections()
    assert build_several(one) == []
    assert connections() - before == 2  # The daemon's, and this question's.
    server.ask("CLIENT", "KILL", "TYPE", "normal")
    assert one.guard(*PTX).stderr == ""


def test_entries_that_are_too_large_hold_up_no_others(serve, machine):
    server = serve(Nginx)
    settings = server.at("small")
    first = machine("first", settings)
    noise = ",".join(str(n * n * n % 99991) for n in range(40_000))
    first.write("big.cu", f"__device__ int noise[] = {{N, {noise}}};\n")
    for number in range(4):
        first.guard("-ptx", "big.cu", f"-DN={number}")
    first.guard(*PTX)
    assert "HTTP 413" in first.guard("daemon", "stop").stderr
    assert machine("second", settings).counted(*PTX)["hits"] == 1


def test_a_blob_is_uploaded_once(serve, machine):
    server = serve(Nginx)
    for name in "ab":
        # The comment makes it a miss with the same PTX.
        one = machine(name, server.settings())
        one.write("a.cu", f"// {name}\n" + one.text("a.cu"))
        share(one, *PTX)
        share(one, *PTX, "-DUNUSED")
    blobs = Counter(re.findall(r'"PUT /cache/(v1-b-\w+)', (server.folder / "access").read_text()))
    assert len(blobs) > 2
    assert set(blobs.values()) == {1}


@pytest.mark.parametrize("damaged", [False, True])
def test_the_rest_of_a_build_is_fetched_ahead(serve, machine, damaged):
    server = serve(Nginx)
    first = machine("first", server.settings())
    for number in range(3):
        first.guard(*PTX, f"-DN={number}")
    first.guard("daemon", "stop")
    (listing,) = server.files.glob("v1-l-*")
    if damaged:
        flip_a_byte([listing])

    def lookups():
        return (server.folder / "access").read_text().count("GET /cache/v1-m-")

    second = machine("second", server.settings())
    before = lookups()
    assert second.counted(*PTX, "-DN=0")["hits"] == 1
    if not damaged:
        wait_until(lambda: lookups() == before + 4, "the other files")
        second.guard(*PTX, "-DN=0")
        server.stop()
    for number in (1, 2):
        assert second.counted(*PTX, f"-DN={number}")["hits"] == 1
        assert (second.read("a.ptx"), second.last.stderr) == (first.read("a.ptx"), "")
