"""Users' paths and names stay text, in reports, in other messages and in SARIF."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote_to_bytes

from support import BUILD, Test, built, main, new_folder

PROGRAMS = Path(__file__).resolve().parent / "programs"


class Text(Test):
    def check(self, program):
        sarif = new_folder() / "out.sarif"
        result = self.hostwarp("run", "--check", "--sarif", sarif, program)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"\A((hostwarp: |  )[^\x00-\x1f\x7f-\x9f]*\n)+\Z")
        return result.stderr, json.loads(sarif.read_text())["runs"][0]["results"]

    def path_in(self, result):
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        return unquote_to_bytes(uri.removeprefix("file://"))

    def test_from_source(self):
        program = built(BUILD / "bin/hostwarp-cc", "-lineinfo", PROGRAMS / "odd_text.cu")
        errors, [placed, named] = self.check(program)
        self.assertIn(r"at /a\n::error::b\r\x1b[2J\xc2\x9b[c](d)\xffé.cu:7" + "\n", errors)
        self.assertIn(r"hostwarp: kernel two\nlines\x1b[0m{x}, in block", errors)
        self.assertEqual(
            self.path_in(placed), b"/a\n::error::b\r\033[2J\xc2\x9b[c](d)\xff\xc3\xa9.cu"
        )
        self.assertIn(r"[c\](d)", placed["message"]["text"])
        self.assertIn(r"two\nlines\x1b[0m{{x}}", named["message"]["text"])

    def test_by_nvcc(self):
        folder = new_folder() / "tab\tand\033[1mé"
        folder.mkdir()
        source = Path(shutil.copy(PROGRAMS / "two_bugs.cu", folder))
        errors, results = self.check(built("nvcc", "-arch=sm_90", "-lineinfo", source))
        self.assertIn(r"tab\tand\x1b[1mé/two_bugs.cu:6", errors)
        self.assertEqual(self.path_in(results[0]), bytes(source))

    def test_the_commands_own_messages(self):
        self.assertIn(r"cannot run ./a\nb\x1b:", self.hostwarp("run", "./a\nb\033").stderr)
        result = self.hostwarp("run", "--check", "--kinds", "a\nb", "true")
        self.assertIn(r"'a\nb' is no kind", result.stderr)


if __name__ == "__main__":
    main("nvcc")
