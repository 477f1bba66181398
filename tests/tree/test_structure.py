#!/usr/bin/env python3
"""Holds the source to the rules in docs/dev/architecture.md."""

import collections
import re
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SOURCES = {
    path.relative_to(PROJECT): path.read_text()
    for folder in ("scheduler", "src")
    for path in sorted((PROJECT / folder).rglob("*"))
    if path.suffix in (".h", ".cpp")
}
TABLES = [
    [Path(folder) for folder in re.findall(r"^\| `(.*?)` \|", table, re.MULTILINE)]
    for table in (PROJECT / "docs/dev/architecture.md").read_text().split("| folder | job |")[1:]
]
PROCESSOR_FOLDERS = (Path("src/cpu"), Path("src/compiler/cpu"))

TYPE = re.compile(
    r"^(?:class|struct|union|enum class|enum) (?:alignas\(\S*\) |\[\[\S*\]\] )?(\w+)"
    r"(?: final)?(?: :[^;{]*)? \{",
    re.MULTILINE,
)
ALIAS = re.compile(r"^using (\w+) =", re.MULTILINE)
X86 = re.compile(
    r"\b(\w+intrin\.h|cpuid\.h|_mm\d*_\w+|__builtin_(ia32|cpu)\w+|REG_E[A-Z]+|\w*X86\w*"
    r"|Intrinsic::x86\w+)\b|gnu::target|%r[a-z]{2}\b"
)


def row_of(path, table):
    """That of the innermost folder which holds the file."""
    rows = [table.index(folder) for folder in path.parents if folder in table]
    return rows[0] if rows else None


def includes():
    for path, text in SOURCES.items():
        for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            for header in (Path("src", name), Path("scheduler/include", name)):
                if (PROJECT / header).exists():
                    yield path, header


class Structure(unittest.TestCase):
    def test_every_source_is_in_a_listed_folder(self):
        self.assertEqual([path for path in SOURCES if row_of(path, TABLES[0]) is None], [])

    def test_a_folder_includes_only_those_above_it(self):
        upward = []
        for table in TABLES:
            rows = [(row_of(a, table), row_of(b, table), a, b) for a, b in includes()]
            rows = [row for row in rows if None not in row]
            self.assertTrue(any(own > other for own, other, _, _ in rows), table)
            upward += [f"{a} includes {b}" for own, other, a, b in rows if other > own]
        self.assertEqual(upward, [])

    def test_each_type_has_a_name_of_its_own(self):
        places = collections.defaultdict(set)
        for path, text in SOURCES.items():
            # An alias in a source file is only shorthand.
            for name in TYPE.findall(text) + (ALIAS.findall(text) if path.suffix == ".h" else []):
                places[name].add(str(path))
        self.assertIn("KernelIr", places)
        self.assertEqual({name: paths for name, paths in places.items() if len(paths) > 1}, {})

    def test_only_two_folders_know_the_processor(self):
        knowing = {path.parent for path, text in SOURCES.items() if X86.search(text)}
        self.assertEqual(knowing, set(PROCESSOR_FOLDERS))


if __name__ == "__main__":
    unittest.main()
