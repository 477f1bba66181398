#!/usr/bin/env python3
"""Checks that each folder of src/core includes only those above it in docs/dev/architecture.md."""

import re
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
CORE = PROJECT / "src/core"

page = (PROJECT / "docs/dev/architecture.md").read_text()
layers = [".", *re.findall(r"^\| `core/(\w+)` \|", page, re.MULTILINE)]
problems = [
    f"{path.relative_to(PROJECT)} includes {header}"
    for path in sorted(CORE.rglob("*.[ch]*"))
    for header in re.findall(r'#include "core/(.*)"', path.read_text())
    if layers.index(str(Path(header).parent)) > layers.index(str(path.parent.relative_to(CORE)))
]
sys.exit("\n".join(problems) or None)
