"""This release and 7a30b18 on one shared cache. `./dev test-old-release` builds the old one."""

import json
import os

import pytest
from servers import Minio, Nginx, Valkey
from sharing import PTX
from workspace import GUARD

OLD = os.environ.get("NVCC_GUARD_TEST_OLD_RELEASE")
pytestmark = pytest.mark.skipif(not OLD, reason="./dev test-old-release runs these")


def build(one, program):
    """Returns the objects and the stats."""
    objects = []
    for number in range(2):
        assert one.run(program, "-c", "a.cu", f"-DN={number}").stderr == ""
        objects.append(one.read("a.o"))
    stats = json.loads(one.run(program, "stats", "--json").stdout)
    assert one.run(program, "daemon", "stop").stderr == ""
    assert not {"damaged", "faults"} & set(stats["remote"])
    return objects, stats


@pytest.mark.parametrize("kind", [Valkey, Nginx, Minio])
@pytest.mark.parametrize("order", [(OLD, GUARD), (GUARD, OLD)], ids=["old-first", "new-first"])
def test_two_releases_share_steps_and_keep_their_own_results(serve, machine, kind, order):
    settings = serve(kind).settings()
    alone = {
        program: build(machine(f"alone{n}", {}), program)[0] for n, program in enumerate(order)
    }
    for turn, program in enumerate(order * 2):
        objects, stats = build(machine(str(turn), settings), program)
        assert objects == alone[program]
        assert stats["hits"] == (0 if turn < 2 else 2)
        assert turn == 0 or stats["remote"]["hits"] > 0


def test_the_old_daemon_is_replaced_and_the_old_wrapper_still_compiles(machine):
    one = machine("one", {})
    one.run(OLD, *PTX)
    expected = one.read("a.ptx")
    assert one.counted(*PTX)["bypasses"] == {}
    assert one.run(OLD, *PTX, "-o", "old.ptx").stderr == ""
    assert one.read("a.ptx") == one.read("old.ptx") == expected
