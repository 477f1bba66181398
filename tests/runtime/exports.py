#!/usr/bin/env python3
"""Checks what our libraries export, and keeps the page that lists what is implemented.

usage: exports.py check|update LIBRARY_FOLDER PAGE [NVIDIA_LIBRARY...]
"""

import ctypes
import re
import subprocess
import sys
import textwrap
from pathlib import Path

SHIMS = {"libcudart.so.13": 13, "libcudart.so.12": 12, "libcuda.so.1": 0}
TABLE = Path(__file__).resolve().parents[2] / "src/abi/libraries.def"
# The title, the start of the functions' names, and the sonames of CUDA 12 and 13.
REPLACED = [
    (title, prefix, f"lib{file}.so.{old}", f"lib{file}.so.{new}")
    for title, file, prefix, old, new in re.findall(
        r'^REPLACED\("(.*?)", "(.*?)", "(.*?)", (\d+), (\d+)', TABLE.read_text(), re.MULTILINE
    )
]
MAJORS = SHIMS | {old: 12 for _, _, old, _ in REPLACED} | {new: 13 for *_, new in REPLACED}
PREFIXES = {soname: prefix for _, prefix, *sonames in REPLACED for soname in sonames}
HEAD = """\
# API coverage

Every function that NVIDIA's libraries export can be linked and looked up. One that is not
supported returns `cudaErrorNotSupported` or `CUDA_ERROR_NOT_SUPPORTED`, or the like status of
[its library](libraries.md), and says so once. A function is listed under its name in the headers,
and its per-thread twin has the same state. Some of the libraries' names are internal ones.

This page is generated: `cmake --build build --target update-api-coverage`.
"""


def symbols(library: Path) -> set[str]:
    """With their symbol versions."""
    command = ["nm", "--dynamic", "--defined-only", str(library)]
    table = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout
    return {name for _, kind, name in map(str.split, table.splitlines()) if kind != "A"}


def states(folder: Path, shim: str) -> dict[str, bool]:
    """Whether the newest version of each function is implemented."""
    ctypes.CDLL(str(folder / shim))
    implements = ctypes.CDLL(str(folder / "libhostwarp_core.so")).hostwarp_implements
    implements.restype = ctypes.c_bool
    names = {re.sub(r"(_ptsz|_ptds)?(@.*)?$", "", name) for name in symbols(folder / shim)}
    return {
        re.sub(r"_v\d(?=(_64)?$)", "", name): implements(name.encode(), MAJORS[shim])
        for name in sorted(names)
    }


def section(title: str, functions: dict[str, bool]) -> str:
    text = f"\n## {title}\n"
    for heading, wanted in (("Not supported", False), ("Supported", True)):
        names = [f"`{name}`" for name, state in sorted(functions.items()) if state == wanted]
        text += f"\n### {heading} ({len(names)})\n\n{textwrap.fill(', '.join(names), 100)}\n"
    return text


def page(folder: Path) -> str:
    cuda13, cuda12, driver = (states(folder, shim) for shim in SHIMS)
    differing = {name: state for name, state in cuda12.items() if cuda13.get(name) != state}
    return (
        HEAD
        + section("Runtime API", cuda13)
        + section("Runtime API, where CUDA 12 differs", differing)
        + section("Driver API", driver)
        + "".join(
            section(title, states(folder, old) | states(folder, new))
            for title, _, old, new in sorted(REPLACED)
        )
    )


def problems(folder: Path, path: Path, originals: list[Path]) -> list[str]:
    found = []
    for original in originals:
        shim = original.name if original.name in MAJORS else "libcuda.so.1"
        wanted = {name for name in symbols(original) if name.startswith(PREFIXES.get(shim, ""))}
        missing = wanted - symbols(folder / shim)
        found += [f"{shim} lacks {name}" for name in sorted(missing)]
    for library in [*MAJORS, "libhostwarp_core.so"]:
        ours = "_*cu|nccl|nvml|hostwarp_"
        foreign = (name for name in symbols(folder / library) if not re.match(ours, name))
        found += [f"{library} exports {name}" for name in sorted(foreign)]
    manual = path.with_name("libraries.md").read_text()
    titles = re.findall(r'^RE\w+\("(.*?)"', TABLE.read_text(), re.MULTILINE)
    found += [f"libraries.md lacks {word}" for word in [*titles, *PREFIXES] if word not in manual]
    if not path.exists() or path.read_text() != page(folder):
        found.append(f"{path} is out of date: build the target update-api-coverage")
    return found


def main() -> None:
    folder, path, *originals = map(Path, sys.argv[2:])
    if sys.argv[1] == "update":
        path.write_text(page(folder))
    elif found := problems(folder, path, originals):
        sys.exit("\n".join(found))


main()
