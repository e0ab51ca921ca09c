"""A modern program that uses names which repairs know keeps its instructions beside a repair.

NVCC_GUARD_TEST_SEED reseeds it, and NVCC_GUARD_TEST_PROGRAMS sets the number of programs.
"""

import os
import random
import re

import pytest
from repair_cases import CASES, Build
from workspace import records, rules, subjects, table

SEED = int(os.environ.get("NVCC_GUARD_TEST_SEED", "1"))
PROGRAMS = int(os.environ.get("NVCC_GUARD_TEST_PROGRAMS", "24"))

# GLOBAL is a name of the global scope, and each NAME one of an inner scope. Both are renamed.
PIECES = [
    "struct Rec@ { int NAME1; ON int NAME2(int x, bool on = false) { return on ? NAME1 : x; }\n"
    "  ON int both(int x) { return NAME2(x, true) + this->NAME1; } };\n"
    "ENTRY use@(Rec@ *r, int *p) { p[0] = r->both(p[1]) + (*r).NAME2(3); r->NAME1++; }",
    "namespace space@ { ON float NAME1(double x) { return x * 3; } enum { NAME2 = 5 };\n"
    "  ON float inside(float x) { return NAME1(x) + NAME2; } }\n"
    "ENTRY use@(float *p) { *p = space@::inside(*p) + space@::NAME1(100.0f); }",
    "ENTRY use@(int *NAME1) { int NAME2 = NAME1[1], other = 2; *NAME1 = NAME2 * other; }",
    "ON double GLOBAL(double x) { return x + 7; }\n"
    "ENTRY use@(float *p) { p[0] = GLOBAL(100.0f); p[1] = GLOBAL(3) + GLOBAL(p[2] > 0); }",
    "template <class T> ON T GLOBAL(T x, T y = T()) { return x - y; }\n"
    "ENTRY use@(float *p, int *n) { *p = GLOBAL(100.0f); *n = GLOBAL(*n, 2); }",
    "struct Temp@ { int NAME1; int *seen; ON ~Temp@() { ++*seen; } };\n"
    "ENTRY use@(int *p) { const int &kept = Temp@{*p, p}.NAME1; p[1] = kept + *p; }",
    "namespace GLOBAL { struct NAME1 { static ON int NAME2(int, int, int, int, int, bool b = false)"
    " { return b; } }; }\nENTRY use@(int *p) { *p = GLOBAL::NAME1::NAME2(1, 2, 3, 4, 5, true); }",
    "#ifndef GLOBAL\n#define GLOBAL(x) ((x) * 9)\n#endif\nENTRY use@(int *p) { *p = GLOBAL(*p); }",
]
TRIGGERS = [name for name, case in CASES.items() if not case.keys() & {"alone", "pytorch"}]


def names_known_to(record):
    names = subjects(record)
    names |= {name for rule in rules(record) for name in rule.get("redirects", "").split()}
    if record.get("hook") == "changed_calls":
        names |= {row[0] for row in table("changed_calls")}
    if record.get("hook") == "lockstep_warps":
        names |= {row[0] for row in table("warp_intrinsics")}
    return sorted(
        name for name in names if re.fullmatch(r"[A-Za-z]\w*", name) and name != "operator"
    )


def modern_program(choose, trigger):
    """Half of its names are ones that the trigger's own repair knows."""
    case = CASES[trigger]
    every = [name for record in records().values() for name in names_known_to(record)]
    near = names_known_to(records()[trigger]) or every
    # The trigger must still mean the toolkit's.
    taken = set(re.findall(r"\w+", case["fires"]["source"]))
    device = case.get("file", "a.cu") == "a.cu"
    text = ""
    for number, piece in enumerate(choose.sample(PIECES, 4)):
        for gap in ("GLOBAL", "NAME1", "NAME2"):
            pool = choose.choice([near, every])
            free = [n for n in pool if n not in piece and (gap != "GLOBAL" or n not in taken)]
            name = choose.choice(free or [n for n in every if n not in taken and n not in piece])
            piece = piece.replace(gap, name)
            taken.add(name)
        piece = re.sub(r"\bON ", "__device__ " * device, piece.replace("@", str(number)))
        text += re.sub(r"\bENTRY", "__global__ " * device + "void", piece) + "\n"
    return {"source": text}


@pytest.mark.parametrize("number", range(PROGRAMS))
def test_own_names_keep_their_instructions(bare, number):
    choose = random.Random(f"{SEED}-{number}")
    trigger = choose.choice(TRIGGERS)
    case = CASES[trigger]
    # A name may be one that today's toolkit has too.
    for _ in range(30):
        program = modern_program(choose, trigger)
        alone = Build(bare, case, program)
        if alone.run(False, ok=None).returncode == 0:
            break
    else:
        pytest.fail("no program was drawn that plain nvcc builds")
    wanted = alone.functions()
    assert len(wanted) >= 4
    together = Build(bare, case, *choose.sample([program, case["fires"]], 2))
    assert (
        f"{trigger} turns this off" in (done := together.run(True)).stderr
        or "lockstep" in done.stderr
    )
    found = together.functions()
    assert {function: found.get(function) for function in wanted} == wanted, together.text
