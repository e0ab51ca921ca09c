"""Seeded sequences of edits and flag changes, with every result compared to plain nvcc's.

NVCC_GUARD_TEST_SEED and NVCC_GUARD_TEST_STEPS choose another or a longer sequence.
"""

import os
import random

import pytest
from workspace import gencode

SEED = int(os.environ.get("NVCC_GUARD_TEST_SEED", 1))
STEPS = int(os.environ.get("NVCC_GUARD_TEST_STEPS", 12))

# Each part of the project has a few states, so that a walk comes back to old ones.
CHOICES = {
    "top": ["", "// A comment.\n", "\n" * 12],
    "device": ["1", "2", "__LINE__", "EXTRA"],
    "one_target": ["", "*p += 7;"],
    "warning": ["", "int unused;"],
    "host": ["2", "3"],
    "header": ["10", "11"],
    "shadow": [None, "20"],
    "optional": [None, "30"],
    "targets": [(75,), (80,), (75, 80)],
    "phase": ["-c", "-dc", "-fatbin"],
    "flags": [[], ["-O2"], ["-lineinfo"], ["-g"], ["-use_fast_math"], ["-Xptxas=-O1"]],
    "extra": ["4", "5"],
    "output": ["one.out", "two.out"],
    "jobs": ["1", "4"],
}

SOURCE = """{top}#include <value.h>
#if __has_include("optional.h")
#include "optional.h"
#else
#define OPTIONAL 0
#endif
namespace {{ __global__ void k(float *p) {{
  __shared__ float shared[32];
  {warning}
  shared[threadIdx.x] = [=] {{ return p[1] / p[2]; }}();
  *p = shared[3] + {device} + VALUE + OPTIONAL;
#if __CUDA_ARCH__ == 800
  {one_target}
#endif
}} }}
int launch(float *p) {{ k<<<1, 1>>>(p); return {host}; }}
"""


def lay_out(work, state):
    files = {
        "a.cu": SOURCE.format(**state),
        "late/value.h": f"#define VALUE {state['header']}\n",
        "early/value.h": state["shadow"] and f"#define VALUE {state['shadow']}\n",
        "optional.h": state["optional"] and f"#define OPTIONAL {state['optional']}\n",
    }
    for name, text in files.items():
        file = work.path / name
        if text is None:
            file.unlink(missing_ok=True)
        elif not file.exists() or file.read_text() != text:
            work.write(name, text)


def observe(work, compiler, state):
    output = state["output"]
    arguments = [*gencode(*state["targets"]), state["phase"], *state["flags"], "-Iearly", "-Ilate"]
    arguments += ["a.cu", "-MD", "-MF", "a.d", "-o", output]
    done = compiler(
        *arguments, NVCC_APPEND_FLAGS=f"-DEXTRA={state['extra']}", NVCC_GUARD_JOBS=state["jobs"]
    )
    content = work.read(output) if state["phase"] == "-fatbin" else work.bare_object(output)
    result = (done.stdout, done.stderr, work.text("a.d"), content)
    for name in (output, "a.d"):
        (work.path / name).unlink()
    return result


@pytest.mark.parametrize("walk", range(2))
def test_every_result_is_plain_nvccs(work, walk):
    chance = random.Random(f"{SEED}-{walk}")
    states = [{name: values[0] for name, values in CHOICES.items()}]
    for _ in range(STEPS):
        if chance.random() < 0.2:
            state = chance.choice(states)
        else:
            names = chance.sample(sorted(CHOICES), chance.randint(1, 3))
            state = states[-1] | {name: chance.choice(CHOICES[name]) for name in names}
        states.append(state)
        lay_out(work, state)
        ours, theirs = observe(work, work.guard, state), observe(work, work.nvcc, state)
        assert ours == theirs, states
    assert sum(step["hits"] for step in work.stats()["steps"]) > 0
