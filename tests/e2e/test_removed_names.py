"""Our tables against the toolkits' own headers: each call that changes between them has a row."""

import re
from itertools import pairwise

import pytest
from workspace import records, subjects, table, toolkits


def functions(workspace, nvcc):
    """The types of each function's parameters, by the name that a program writes."""
    workspace.write("a.c", "#include <cuda.h>\n#include <cuda_runtime_api.h>\n")
    text = workspace.use(nvcc).nvcc("-E", "a.c").stdout
    macros = workspace.nvcc("-E", "-Xcompiler", "-dM", "a.c").stdout
    found = {}
    for name, listed in re.findall(r"(?:CUresult|cudaError_t)\s+(cu\w+)\(([^()]*)\);", text):
        found[name] = [re.sub(r"\w+\s*$|\s|const", "", one) for one in listed.split(",")]
    for name, spelt in re.findall(r"#define (cu\w+) (?:\w+\()?(cu\w+)\)?$", macros, re.MULTILINE):
        found |= {name: found[spelt]} if spelt in found else {}
    return found


@pytest.mark.parametrize("pair", list(pairwise(sorted(toolkits()))), ids="-".join)
def test_each_call_that_a_toolkit_changes_has_a_row(bare, pair):
    before, after = (functions(bare, toolkits()[version]) for version in pair)
    assert len(before) > 500
    explained = {name for record in records().values() for name in subjects(record)}
    explained |= {name for row in table("advice") for name in row[2].split()}
    assert before.keys() - after.keys() - explained == set()
    adapted = {(row[0], int(row[1])) for row in table("changed_calls")}
    changed = {(name, len(old)) for name, old in before.items() if after.get(name, old) != old}
    assert changed - adapted == set()
