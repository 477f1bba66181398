"""usage: private_copy.py LIBRARY COPY [ALIASES]

Copies one of oneTBB's shared libraries under other names, so that a program's own oneTBB and C++
library never meet ours. No name changes its length, so nothing in the file moves. ALIASES becomes a
linker script that exports what the library takes from the C++ library, under the new names.
"""

import struct
import sys
from pathlib import Path
from typing import NamedTuple

# In the names of symbols, of files, and of what oneTBB looks up as it starts.
WORDS = {b"tbb": b"hwt", b"TBB": b"HWT", b"scalable_": b"hwtalloc_", b"libstdc++": b"libhwtc++"}
# Replaces the start of the other names that have to change.
PREFIX = b"Hw"


class Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int


class Symbol(NamedTuple):
    name: int  # An offset in the file.
    is_defined: bool
    version: int


class Library:
    def __init__(self, path: Path) -> None:
        self.data = bytearray(path.read_bytes())
        if not self.data.startswith(b"\x7fELF\x02\x01"):
            sys.exit(f"{path} is not a little-endian 64-bit shared library")
        [table], [size, count, names] = self.read("Q", 0x28), self.read("3H", 0x3A)
        sections = [Section(*self.read("2I4Q2I", table + n * size)) for n in range(count)]
        self.sections = {self.text(sections[names].offset + s.name): s for s in sections}
        self.strings = self.sections[b".dynstr"].offset

    def read(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from("<" + layout, self.data, offset)

    def text(self, offset: int) -> bytes:
        return bytes(self.data[offset : self.data.index(0, offset)])

    def symbols(self) -> list[Symbol]:
        table, versions = self.sections[b".dynsym"], self.sections[b".gnu.version"]
        found = []
        for index in range(table.size // 24):
            name, section = self.read("I2xH", table.offset + 24 * index)
            [version] = self.read("H", versions.offset + 2 * index)
            found.append(Symbol(self.strings + name, section != 0, version))
        return found

    def versions_from(self, file: bytes) -> dict[int, str]:
        needs = self.sections[b".gnu.version_r"]
        versions, need = {}, needs.offset
        for _ in range(needs.info):
            count, name, first, to_next_need = self.read("2xH3I", need)
            entry = need + first
            for _ in range(count):
                version, label, to_next_entry = self.read("6xH2I", entry)
                if self.text(self.strings + name) == file:
                    versions[version] = self.text(self.strings + label).decode()
                entry += to_next_entry
            need += to_next_need
        return versions

    def replace_words(self, section: bytes) -> None:
        start = self.sections[section].offset
        end = start + self.sections[section].size
        for old, new in WORDS.items():
            self.data[start:end] = self.data[start:end].replace(old, new)

    def rebuild_hash_table(self) -> None:
        """With one bucket, since more would need the symbols in another order."""
        table = self.sections[b".gnu.hash"].offset
        _, first, filter_words, shift = self.read("4I", table)
        bloom, chain = [0] * filter_words, []
        for symbol in self.symbols()[first:]:
            value = 5381
            for byte in self.text(symbol.name):
                value = (value * 33 + byte) % 2**32
            bloom[value // 64 % filter_words] |= 1 << value % 64 | 1 << (value >> shift) % 64
            chain.append(value & ~1)
        chain[-1] |= 1
        layout = f"<4I{filter_words}Q{1 + len(chain)}I"
        header = (1, first, filter_words, shift)
        struct.pack_into(layout, self.data, table, *header, *bloom, first, *chain)


def main() -> None:
    source, copy, *script = map(Path, sys.argv[1:])
    library = Library(source)
    old_names = {symbol: library.text(symbol.name) for symbol in library.symbols()}
    from_cxx = library.versions_from(b"libstdc++.so.6")
    library.replace_words(b".dynstr")
    library.replace_words(b".rodata")

    aliases, exports = "", dict.fromkeys(from_cxx.values(), "")
    for symbol, old in old_names.items():
        version = from_cxx.get(symbol.version)
        if version or (symbol.is_defined and library.text(symbol.name) == old):
            library.data[symbol.name : symbol.name + len(PREFIX)] = PREFIX
        if version:
            new = library.text(symbol.name).decode()
            aliases += f"EXTERN({old.decode()})\n{new} = {old.decode()};\n"
            exports[version] += f"{new}; "
    library.rebuild_hash_table()

    copy.write_bytes(library.data)
    for path in script:
        nodes = (f"{name} {{ global: {names}local: *; }};\n" for name, names in exports.items())
        path.write_text(f"{aliases}VERSION {{\n{''.join(nodes)}}}\n")


main()
