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
HEAD = """\
# API coverage

Every function that NVIDIA's libraries export can be linked and looked up. One that is not
supported returns `cudaErrorNotSupported` or `CUDA_ERROR_NOT_SUPPORTED`, and says so once. A
function is listed under its name in the headers, and its per-thread twin has the same state.

This page is generated: `cmake --build build --target update-api-coverage`.
"""


def symbols(library: Path) -> set[str]:
    """With their symbol versions."""
    command = ["nm", "--dynamic", "--defined-only", str(library)]
    table = subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout
    return {name for _, kind, name in map(str.split, table.splitlines()) if kind != "A"}


def states(folder: Path, shim: str) -> dict[str, bool]:
    """Whether the newest version of each function is implemented."""
    implements = ctypes.CDLL(str(folder / "libhostwarp_core.so")).hostwarp_implements
    implements.restype = ctypes.c_bool
    names = {re.sub(r"(_ptsz|_ptds)?(@.*)?$", "", name) for name in symbols(folder / shim)}
    return {
        re.sub(r"_v\d$", "", name): implements(name.encode(), SHIMS[shim]) for name in sorted(names)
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
    )


def problems(folder: Path, path: Path, originals: list[Path]) -> list[str]:
    found = []
    for original in originals:
        shim = original.name if original.name in SHIMS else "libcuda.so.1"
        missing = symbols(original) - symbols(folder / shim)
        found += [f"{shim} lacks {name}" for name in sorted(missing)]
    for library in [*SHIMS, "libhostwarp_core.so"]:
        foreign = (
            name for name in symbols(folder / library) if not re.match("_*cu|hostwarp_", name)
        )
        found += [f"{library} exports {name}" for name in sorted(foreign)]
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
