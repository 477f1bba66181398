"""The manual's links lead somewhere, and its table of settings is complete."""

import re
import unittest
from pathlib import Path

from support import PROJECT, main

SOURCE_FOLDERS = ("cmake", "include", "release", "samples", "scheduler", "scripts", "src", "tests")
PAGES = [
    *PROJECT.glob("*.md"),
    *PROJECT.glob("docs/**/*.md"),
    PROJECT / "benchmarks/README.md",
    PROJECT / "tests/conformance/README.md",
]
CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)


def sources() -> dict[Path, str]:
    paths = [PROJECT / "CMakeLists.txt", PROJECT / "action.yml"]
    paths += [path for folder in SOURCE_FOLDERS for path in (PROJECT / folder).rglob("*")]
    return {
        path: path.read_text(errors="replace")
        for path in paths
        if path.is_file() and path.suffix != ".pyc" and path != Path(__file__).resolve()
    }


def prose_of(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page: Path) -> list[tuple[Path, str]]:
    """Each file in this project that the page links to, with the anchor."""
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def pattern_of_settings(source: Path) -> str:
    """Macros have such names too, so go by how each language reads a setting."""
    if source.suffix == ".cmake" or source.name == "CMakeLists.txt":
        return r"(?:option\(|set\((?=\w+\s+\S+\s+CACHE (?!INTERNAL)))(HOSTWARP_\w+)"
    return r"""(?:["']|\$\{?)(HOSTWARP_\w+)"""


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self) -> None:
        broken = [
            f"{page.relative_to(PROJECT)} links to {target.relative_to(PROJECT)}#{anchor}"
            for page in PAGES
            for target, anchor in links_of(page)
            if not target.exists() or (anchor and anchor not in anchors_of(target))
        ]
        self.assertFalse(broken, "\n".join(broken))

    def test_sources_name_only_pages_that_exist(self) -> None:
        broken = [
            f"{path.relative_to(PROJECT)} names {page}"
            for path, text in sources().items()
            for page in re.findall(r"\bdocs/[\w/-]+\.(?:md|yml)", text)
            if not (PROJECT / page).exists()
        ]
        self.assertFalse(broken, "\n".join(broken))

    def test_an_index_lists_each_page(self) -> None:
        indexes = [PROJECT / "README.md", PROJECT / "docs/dev/README.md"]
        listed = {target for index in indexes for target, _ in links_of(index)}
        self.assertEqual(set(PROJECT.glob("docs/**/*.md")) - listed, set())


class Settings(unittest.TestCase):
    def test_the_table_has_each_variable_and_option(self) -> None:
        used = {
            name
            for path, text in sources().items()
            for name in re.findall(pattern_of_settings(path), text)
        }
        self.assertLessEqual({"HOSTWARP_CHECK", "HOSTWARP_BACKEND", "HOSTWARP_WERROR"}, used)
        listed = set(re.findall(r"`(\w+)", (PROJECT / "docs/settings.md").read_text()))
        self.assertEqual(used - listed, set())


if __name__ == "__main__":
    main()
