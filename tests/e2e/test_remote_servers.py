"""What each kind of server demands of a client, and what doctor says when it is not met."""

import itertools

import pytest
from servers import PASSWORD, Minio, Nginx, Proxy, Valkey, free_port
from sharing import PTX, examined, faults, share
from stand_in_servers import BazelRemote, Busy, Mangling


def shares(machine, settings):
    share(machine("writer", settings), *PTX)
    reader = machine("reader", settings)
    assert reader.counted(*PTX)["hits"] == 1
    assert reader.last.stderr == ""
    return reader


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(serve, machine, status):
    server = serve(Busy)
    server.status = status
    server.refusals = 1
    shares(machine, server.settings())
    assert {method for _, method, _, given in server.log if given == status} == {*server.methods}


def test_tries_back_off_and_end(serve, machine):
    server = serve(Busy)
    server.refusals = 1000
    one = machine("one", server.settings())
    (warning,) = faults(one.guard(*PTX))
    assert "HTTP 503 SlowDown" in warning
    times = [entry[0] for entry in server.log]
    pauses = [later - earlier for earlier, later in itertools.pairwise(times)]
    assert 2 <= len(pauses) <= 6
    assert all(pause >= 0.019 * 2**index for index, pause in enumerate(pauses[:2]))
    assert examined(one).startswith("server: ")


@pytest.mark.parametrize(("seconds", "tries"), [("1", 2), ("120", 1)])
def test_retry_after_is_obeyed_if_it_fits_the_budget(serve, machine, seconds, tries):
    server = serve(Busy)
    server.methods, server.refusals, server.retry_after = ["PUT"], 1, seconds
    assert examined(machine("one", server.settings())).startswith("ok" if tries == 2 else "server")
    times = [entry[0] for entry in server.log if entry[1] == "PUT"]
    assert len(times) == tries
    assert times[-1] - times[0] >= 0.99 * (tries - 1)


def test_uploads_wait_out_a_long_retry_after(serve, machine):
    server = serve(Busy)
    server.methods, server.refusals, server.retry_after = ["PUT"], 1000, "120"
    one = machine("one", server.settings())
    one.guard(*PTX)
    assert "HTTP 503" in one.guard("daemon", "stop").stderr
    paths = [entry[2] for entry in server.log if entry[1] == "PUT"]
    assert len(paths) == len(set(paths)) > 0


def test_nginx_with_a_limit_on_requests(serve, machine):
    server = serve(Nginx)
    assert examined(machine("one", server.at("limited"))).startswith("ok")
    assert '" 429 ' in (server.folder / "access").read_text()


def test_a_server_that_forbids_overwriting(serve, machine):
    server = serve(Nginx)
    reader = shares(machine, server.at("once"))
    reader.write("value.h", "#define VALUE 42\n")
    reader.counted(*PTX)
    assert reader.guard("daemon", "stop").stderr == ""
    stats = reader.stats()["remote"]
    assert (stats["not_uploaded"], "faults" in stats) == (1, False)
    assert '" 409 ' in (server.folder / "access").read_text()


def test_doctor_says_what_an_http_server_lacks(serve, machine):
    server = serve(Nginx)
    one = machine("one", {})
    for folder, cause, words in [
        ("strict/missing", "server", "create_full_put_path on"),
        ("static", "permission", "dav_methods PUT"),
        ("reading", "permission", "HTTP 403"),
        ("page", "address", "no cache"),
        ("cache", "credentials", "HTTP 401"),
    ]:
        verdict = examined(one, **server.at(folder))
        assert verdict.startswith(cause), verdict
        assert words in verdict
    for url, words in [
        (f"http://127.0.0.1:{server.tls_port}", "use https://"),
        (f"https://127.0.0.1:{server.port}", "may not speak TLS"),
        (f"redis://127.0.0.1:{server.port}", "not a Redis server's"),
    ]:
        assert words in examined(one, NVCC_GUARD_REMOTE=url)
    assert "other bytes" in examined(one, **serve(Mangling).settings())


def test_a_build_is_told_what_nginx_lacks(serve, machine):
    one = machine("one", serve(Nginx).at("strict/missing"))
    one.guard(*PTX)
    assert "create_full_put_path on" in one.guard("daemon", "stop").stderr


def test_the_token_is_the_password_of_an_http_user(serve, machine):
    url = f"http://ci@127.0.0.1:{serve(Nginx).port}/cache"
    one = machine("one", {"NVCC_GUARD_REMOTE": url, "NVCC_GUARD_REMOTE_TOKEN": PASSWORD})
    assert examined(one).startswith("ok")


def test_bazel_remote(serve, machine):
    settings = serve(BazelRemote).settings()
    assert "set remote_layout to bazel" in faults(machine("flat", settings).guard(*PTX))[0]
    reader = shares(machine, settings | {"NVCC_GUARD_REMOTE_LAYOUT": "bazel"})
    assert examined(reader).startswith("ok")


def test_each_build_brings_its_own_proxy(serve, machine):
    server, proxy = serve(Nginx), serve(Proxy)
    dead = f"http://me:{PASSWORD.replace('@', '%40')}@127.0.0.1:{free_port()}"
    one = machine("one", server.settings() | {"NVCC_GUARD_REMOTE_READ_ONLY": "on"})
    one.guard("daemon", "start", http_proxy=dead, no_proxy="127.0.0.1")
    secure = {
        "NVCC_GUARD_REMOTE": f"https://127.0.0.1:{server.tls_port}/small",
        "NVCC_GUARD_REMOTE_CA": str(server.certificate),
    }
    for number, (changes, through_proxy) in enumerate(
        [
            ({"http_proxy": proxy.url}, True),
            ({}, False),
            ({"http_proxy": proxy.url, "NO_PROXY": "127.0.0.1"}, False),
            (secure | {"HTTPS_PROXY": proxy.url}, True),
        ]
    ):
        before = proxy.requests()
        assert one.guard(*PTX, f"-DN={number}", **changes).stderr == ""
        assert (proxy.requests() > before) == through_proxy
    (warning,) = faults(one.guard(*PTX, all_proxy=dead))
    assert "proxy" in warning
    assert "s3cr3t" not in warning + examined(one, all_proxy=dead + "/ [")


@pytest.fixture
def s3(serve):
    settings = serve(Minio).settings()
    return {name: value for name, value in settings.items() if not name.startswith("AWS_")}


def test_s3_without_keys_is_said_once(s3, machine):
    one = machine("one", s3)
    steps = "nvcc-guard -ptx a.cu; nvcc-guard -ptx a.cu -DN=1; nvcc-guard -ptx a.cu -DN=2"
    (warning,) = faults(one.guard("run", "sh", "-ec", steps))
    assert f"AWS_ACCESS_KEY_ID is not set, and {one.home}/.aws/credentials" in warning
    assert examined(one).startswith("credentials")
    assert examined(one, NVCC_GUARD_REMOTE_READ_ONLY="on").startswith("credentials")
    assert "remote_s3_region is not set" in examined(one, NVCC_GUARD_REMOTE_S3_REGION=None)
    assert "AWS_SECRET_ACCESS_KEY is not" in examined(one, AWS_ACCESS_KEY_ID="builder")


def test_s3_keys_come_from_a_profile_and_sign_any_prefix(s3, machine, tmp_path):
    file = tmp_path / "credentials"
    keys = "aws_access_key_id = builder\naws_secret_access_key = {}\n"
    file.write_text(f"[default]\n{keys.format('old')}\n[ci]\n{keys.format(PASSWORD)}")
    s3["NVCC_GUARD_REMOTE"] += "/g++/cuda=13,0/é%20(x)@y"
    one = shares(machine, s3 | {"AWS_SHARED_CREDENTIALS_FILE": str(file), "AWS_PROFILE": "ci"})
    assert (tmp_path / "Minio/data/bucket/cuda/g++/cuda=13,0/é (x)@y").is_dir()
    assert "SignatureDoesNotMatch" in examined(one, AWS_PROFILE=None)
    assert "has no profile [other]" in examined(one, AWS_PROFILE="other")
    missing = s3["NVCC_GUARD_REMOTE"].replace("bucket", "missing")
    assert examined(one, NVCC_GUARD_REMOTE=missing).startswith("address")

    (one.home / ".aws").mkdir()
    file.rename(one.home / ".aws/credentials")
    assert examined(one, AWS_SHARED_CREDENTIALS_FILE=None).startswith("ok")


def test_redis_over_tls(serve, machine):
    server = serve(Valkey)
    url = f"rediss://:{PASSWORD}@127.0.0.1:{server.tls_port}"
    trust = {"NVCC_GUARD_REMOTE_CA": str(server.certificate)}
    one = shares(machine, {"NVCC_GUARD_REMOTE": url} | trust)
    assert examined(one, NVCC_GUARD_REMOTE_CA=None).startswith("certificate")
    assert examined(one, NVCC_GUARD_REMOTE=url.replace("127.0.0.1", "localhost")).startswith("cert")
    assert "use rediss://" in examined(one, NVCC_GUARD_REMOTE=url.replace("rediss", "redis"))

    # Far more than the sockets' buffers hold.
    noise = ",".join(str(n * n * n % 2_000_000_011) for n in range(200_000))
    other = machine("other", {"NVCC_GUARD_REMOTE": url} | trust)
    for each in (one, other):
        each.write("big.cu", f"__device__ int noise[] = {{{noise}}};\n")
    share(one, "-ptx", "big.cu")
    assert other.counted("-ptx", "big.cu")["hits"] == 1


def test_a_redis_user_with_a_token_and_few_rights(serve, machine):
    server = serve(Valkey)
    server.ask("ACL", "SETUSER", "ci", "on", ">other", "~nvcc-guard:*", "+mget", "+set")
    url = f"redis://ci@127.0.0.1:{server.port}/0"
    one = shares(machine, {"NVCC_GUARD_REMOTE": url, "NVCC_GUARD_REMOTE_TOKEN": "other"})
    assert examined(one).startswith("ok")
    assert examined(one, NVCC_GUARD_REMOTE=url[:-1] + "1").startswith("permission")
    server.ask("ACL", "SETUSER", "ci", "-set")
    assert examined(one).startswith("permission")


def test_doctor_leaves_nothing_in_redis(serve, machine):
    server = serve(Valkey)
    assert examined(machine("one", server.settings())).startswith("ok")
    assert server.ask("DBSIZE").strip() == "0"
