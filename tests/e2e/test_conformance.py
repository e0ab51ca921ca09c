"""Our tables against each installed nvcc."""

import re
import shutil

from workspace import ROOT, profile


def table(name):
    lines = (ROOT / f"db/{name}.table").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")] for line in lines if line[0] != "#"]
    return [dict(zip(rows[0], row + [""] * len(rows[0]), strict=False)) for row in rows[1:]]


def version(text):
    return tuple(map(int, text.split(".")))


def test_every_option_in_help_is_in_the_table(each):
    ours = {row["long"]: row for row in table("nvcc_options")}
    listed = re.findall(r"^--(\S+) +(.*?) *\(-(\S+)\) *$", each.nvcc("--help").stdout, re.M)
    assert len(listed) > 100
    for name, value, short in listed:
        # -r has changed its meaning, but was always a flag.
        assert ours[name]["short"] == short or short == "r", name
        assert not value or ours[name]["takes"] != "flag", name


def test_each_option_takes_what_the_table_says(each):
    wrong = []
    for row in table("nvcc_options"):
        # nvcc stops at the unknown option, unless it takes it for the value.
        answer = each.nvcc(f"--{row['long']}", "--no-such-option", ok=None).stderr
        stops_or_forwards = row["role"] == "query" or row["long"].startswith("forward-unknown")
        if stops_or_forwards or f"Unknown option '--{row['long']}'" in answer:
            continue
        took_it = "Unknown option '--no-such-option'" not in answer
        if took_it != (row["takes"] in ("value", "joined")):
            wrong.append((row["long"], answer))
        if row["takes"] == "joined":
            assert "Unknown option" not in each.nvcc(f"-{row['short']}1", ok=None).stderr
    assert wrong == []


def test_the_catalogue_lists_what_the_toolkit_takes(each):
    now = version(each.version)
    expected = set()
    for row in table("architectures"):
        if version(row["last"] or "99.0") >= now:
            firsts = {"": row["first"], "a": row["a"], "f": row["f"]}
            expected |= {
                row["capability"] + s for s, v in firsts.items() if v and version(v) <= now
            }
    allowed = " ".join(re.findall(r"Allowed values[^.]*", each.nvcc("--help").stdout))
    assert set(re.findall(r"'sm_(\w+)'", allowed)) == expected


def test_the_limits_are_those_of_ptxas(each):
    supported = each.nvcc("--list-gpu-code").stdout.split()
    for row in table("architectures"):
        if f"sm_{row['capability']}" not in supported:
            continue
        blocks, large = int(row["blocks"]), int(row["threads"]) // 256
        bounds = {"fit1": (32, blocks), "over1": (32, blocks + 1)}
        bounds |= {"fit2": (256, large), "over2": (256, large + 1)}
        kernels = [
            f".entry {name}() .maxntid {threads},1,1 .minnctapersm {count} {{ ret; }}\n"
            for name, (threads, count) in bounds.items()
        ]
        each.write("k.ptx", ".version 6.0\n.target sm_35\n.address_size 64\n" + "".join(kernels))
        ptxas = shutil.which("ptxas", path=re.search(r"\$ PATH=(.*)", profile(each.real_nvcc))[1])
        answer = each.run(ptxas, f"-arch=sm_{row['capability']}", "k.ptx").stderr
        assert set(re.findall(r"entry (\w+)", answer)) == {"over1", "over2"}, row
