"""What reports look like, and how they are chosen, suppressed and saved."""

import json
import re
import shutil
from pathlib import Path

from support import Test, built, main, new_folder

SOURCE = Path(__file__).resolve().parent / "programs/two_bugs.cu"


def program(*flags):
    return built("nvcc", "-arch=sm_90", *flags, SOURCE)


def kinds_in(result):
    return re.findall(r"^hostwarp: \[(.+?)\]", result.stderr, re.MULTILINE)


class Options(Test):
    def check(self, *flags):
        return self.hostwarp("run", "--check", *flags, program("-lineinfo"))

    def suppressing(self, text):
        path = new_folder() / "known.txt"
        path.write_bytes(text)
        return self.check("--suppressions", path)

    def test_one_run_reports_each_bug_once_with_a_count(self):
        result = self.check()
        self.assertEqual((result.returncode, result.stdout), (1, "done\n"))
        self.assertEqual(kinds_in(result), ["out-of-bounds", "race"])
        kernel = "void overrun<int>(int const*, int*)"
        self.assertIn(f"read of 4 bytes in {kernel}, block [0,0,0], thread [29,0,0]", result.stderr)
        self.assertIn("0 bytes past the end of the 116-byte device allocation", result.stderr)
        self.assertIn(f"{kernel} at {SOURCE}:6: 6 times", result.stderr)

    def test_a_failing_status_is_kept(self):
        self.assertEqual(self.hostwarp("run", "--check", program("-lineinfo"), "7").returncode, 7)

    def test_an_unchecked_run_is_silent(self):
        self.assert_prints(self.hostwarp("run", program("-lineinfo")), "done\n")

    def test_without_line_information_there_is_a_hint(self):
        errors = self.hostwarp("run", "--check", program()).stderr
        self.assertRegex(errors, r"at PTX line \d+")
        self.assertEqual(errors.count("-lineinfo"), 1)

    def test_kinds_can_be_chosen(self):
        self.assertEqual(kinds_in(self.check("--kinds", "race")), ["race"])
        self.assertEqual(kinds_in(self.check("--kinds=out-of-bounds")), ["out-of-bounds"])
        self.assertEqual(kinds_in(self.check("--kinds=barrier", "--leaks")), ["leak", "leak"])
        self.assert_prints(self.check("--kinds", "misaligned,barrier"), "done\n")

    def test_the_environment_can_ask(self):
        self.env["HOSTWARP_CHECK"] = "race"
        self.assertEqual(kinds_in(self.hostwarp("run", program("-lineinfo"))), ["race"])

    def test_bad_options_stop_the_run(self):
        for result, cause in [
            (self.check("--kinds", "races"), "'races' is no kind of check"),
            (self.check("--suppressions", "/nonexistent"), "cannot read /nonexistent"),
            (self.check("--sarif", "/nonexistent/a"), "cannot write /nonexistent/a"),
            (self.suppressing(b"# one\ncollide\n"), "known.txt:2: expected a kind and a pattern"),
            (self.suppressing("race collide\n".encode("utf-16")), "save it as UTF-8"),
        ]:
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(cause, result.stderr)

    def test_suppressions_match_kernels_and_lines(self):
        self.assertEqual(kinds_in(self.suppressing(b"race collide\n")), ["out-of-bounds"])
        self.assertEqual(kinds_in(self.suppressing(b"all overrun")), ["race"])
        self.assertEqual(len(kinds_in(self.suppressing(b"race overrun\nall two_bugs.cu:1\n"))), 2)
        both = b"\xef\xbb\xbfrace two_bugs.cu:10\r\n\r\n# caf\xe9\r\nout-of-bounds *.cu:*\r\n"
        self.assert_prints(self.suppressing(both), "done\n")
        self.assert_prints(self.suppressing(both.replace(b"\n", b"")), "done\n")

    def test_sarif_gathers_all_processes_and_escapes_paths(self):
        folder = new_folder()
        source = shutil.copy(SOURCE, folder / "café #1.cu")
        app = built("nvcc", "-arch=sm_90", "-lineinfo", source)
        twice = ["sh", "-c", '"$0"; "$0"', app]
        self.hostwarp("run", "--check", "--sarif", "out.sarif", *twice, cwd=folder)
        results = json.loads((folder / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([result["ruleId"] for result in results], ["out-of-bounds", "race"] * 2)
        self.assertEqual(results[0]["occurrenceCount"], 6)
        self.assertEqual(
            results[0]["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "caf%C3%A9%20%231.cu"}, "region": {"startLine": 6}},
        )

    def test_sarif_of_a_clean_run_has_no_results(self):
        path = new_folder() / "out.sarif"
        self.assert_prints(self.check("--kinds=barrier", "--sarif", path), "done\n")
        self.assertEqual(json.loads(path.read_text())["runs"][0]["results"], [])


if __name__ == "__main__":
    main("nvcc")
