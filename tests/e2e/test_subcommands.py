from workspace import BIN, KERNEL, is_running, wait_until


def test_the_daemon_starts_reports_and_stops(bare):
    assert bare.guard("daemon", "status", ok=False).returncode == 3
    pid = bare.daemon_pid()
    assert bare.daemon_pid() == pid
    assert f"pid {pid}" in bare.guard("daemon", "status").stdout
    assert "has stopped" in bare.guard("daemon", "stop").stdout
    wait_until(lambda: not is_running(pid), "the daemon to end")
    assert "not running" in bare.guard("daemon", "stop").stdout


def test_the_daemon_leaves_when_idle_and_its_cache_stays(work):
    work.write("a.cu", KERNEL)
    work.guard("-ptx", "a.cu")
    work.guard("daemon", "stop")
    work.run(BIN / "nvcc-guardd", "--idle-seconds", "1")
    assert work.counted("-ptx", "a.cu")["hits"] == 1


def test_stats_counts_by_step_target_and_reason(work):
    work.write("a.cu", KERNEL)
    work.guard("--version")
    for _ in range(4):
        work.guard("-cubin", "-arch=sm_80", "a.cu")
    lines = [line.split() for line in work.guard("stats").stdout.splitlines()]
    assert ["Hits", "3", "(75%)"] in lines
    assert ["ptxas", "sm_80", "0", "1"] in lines
    assert ["query", "1"] in [line[:2] for line in lines]
    assert work.stats()["saved_ms"] > 0
    work.guard("stats", "--zero")
    assert (work.stats()["hits"], work.stats()["entries"]) == (0, 3)


def test_help_version_and_misuse(work):
    assert "stats [--json]" in work.guard("help").stdout
    assert work.guard("version").stdout.startswith("nvcc-guard 0.")
    assert "nvcc-guard help" in work.guard(ok=False).stderr
    for name in ("run", "env", "doctor", "explain", "report", "stats", "config", "clear", "daemon"):
        assert work.guard(name, "--help").stdout.startswith(f"usage: nvcc-guard {name}")
        assert work.guard("help", name).stdout == work.guard(name, "-h").stdout
        assert name == "explain" or work.guard(name, "--bogus", ok=False).returncode == 2


def test_a_bad_setting_stops_the_compile_and_says_why(work):
    done = work.guard("-c", "a.cu", ok=False, NVCC_GUARD_MAX_SIZE="lots")
    assert done.stderr.startswith(
        'nvcc-guard: error: NVCC_GUARD_MAX_SIZE: max_size cannot be "lots"'
    )
