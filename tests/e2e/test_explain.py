import json

import pytest
from workspace import KERNEL, SHUFFLE, gencode

COMMAND = ["-c", "a.cu", *gencode(80, 90)]


@pytest.fixture
def project(work):
    work.write("value.h", "#define VALUE 1\n")
    work.write("a.cu", '#include "value.h"\n' + KERNEL.replace("1", "VALUE"))
    return work


def explain(workspace, *arguments, **options):
    return json.loads(workspace.guard("explain", "--json", *arguments, **options).stdout)


def steps(explanation, name):
    (unit,) = explanation["units"]
    return {step["target"]: step["cache"] for step in unit["steps"] if step["step"] == name}


def test_changes_reasons_and_gpus_without_compiling(work):
    work.write("a.cu", SHUFFLE)
    old = ["-c", "a.cu", *gencode(35, 80)]
    found = explain(work, *old)
    assert found["before"] == old
    assert "compute_35" not in " ".join(found["after"])
    assert "3.5" in found["gpus_lost"]
    assert "8.6" in found["gpus_covered"]
    assert any("__shfl" in str(finding["places"]) for finding in found["findings"])
    started = work.programs_started_by("explain", *old)
    assert started["cicc"] == started["ptxas"] == 0
    assert (sorted(work.path.iterdir()), work.stats()["entries"]) == ([work.path / "a.cu"], 0)
    assert "GPUs lost" in work.guard("explain", *old).stdout


def test_a_hit_and_the_input_that_ends_it(project):
    assert explain(project, *COMMAND)["units"][0]["reason"] == "it has not been compiled before"
    project.guard(*COMMAND)
    assert explain(project, *COMMAND)["units"][0]["cache"] == "hit"
    assert "PTXAS_FLAGS" in explain(project, *COMMAND, PTXAS_FLAGS="-O1")["units"][0]["reason"]
    assert "-DX" in explain(project, *COMMAND, "-DX")["units"][0]["reason"]
    project.write("value.h", "#define VALUE 2\n")
    found = explain(project, *COMMAND)
    assert found["units"][0]["changed_input"].endswith("value.h")
    assert set(steps(found, "cicc").values()) == {"runs"}


def test_it_foretells_which_targets_run(project):
    project.guard(*COMMAND)
    wider = ["-c", "a.cu", *gencode(75, 80, 90)]
    found = explain(project, *wider)
    assert steps(found, "cicc") == {"compute_75": "runs", "compute_80": "hit", "compute_90": "hit"}
    assert steps(found, "ptxas")["sm_90"] == "hit"
    assert project.counted(*wider)["ran"]["cicc"] == 1


def test_commands_that_fail_or_are_not_cached(project):
    assert explain(project, *COMMAND, "--keep")["units"][0]["cache"] == "not-cached"
    assert "missing.cu" in explain(project, "-c", "missing.cu", ok=False)["errors"]
    assert "nvcc would reject" in project.guard("explain", "-o", ok=False).stderr
    assert project.guard("explain", ok=False).returncode == 2
