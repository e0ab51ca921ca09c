"""The table in docs/repairs.md, from the records. Run as a program, it writes the table there."""

import re

from workspace import ROOT, records, rules

INPUTS = {
    "cuda": "`.cu`",
    "c++": "C++",
    "c": "C",
    "link": "links",
    "nvrtc": "NVRTC",
    "cmake": "CMake",
    "fatbinary": "fatbinary",
    "clang-cuda": "clang's `.cu`",
}


def row(name, record):
    inputs = {word for rule in rules(record) for word in rule["inputs"].split()}
    cells = [
        f"(the `{record['setting']}` setting)" if "setting" in record else f"`{name}`",
        record["repairs"],
        record["toolkits"],
        ", ".join(shown for word, shown in INPUTS.items() if word in inputs) or "nvcc's flags",
        record.get("limits", ""),
    ]
    return "| " + " | ".join(cells) + " |\n"


def repairs_table():
    heading = "| Name | Repairs | Toolkits | In | Limits |\n|---|---|---|---|---|\n"
    return heading + "".join(row(name, record) for name, record in sorted(records().items()))


if __name__ == "__main__":
    page = ROOT / "docs/repairs.md"
    page.write_text(
        re.sub(
            r"\| Name \|.*?\n\n",
            lambda _: repairs_table() + "\n",
            page.read_text(),
            count=1,
            flags=re.S,
        )
    )
