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
        self.assertEqual(len(kinds_in(self.suppressing(b"race collide with */libc.so*"))), 1)
        self.assertEqual(len(kinds_in(self.suppressing(b"race collide with */libother.so"))), 2)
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

    def test_annotations_for_github_keep_paths_as_text(self):
        folder = new_folder()
        source = shutil.copy(SOURCE, folder / "a b: 100%.cu")
        app = built("nvcc", "-arch=sm_90", "-lineinfo", source)
        self.env["HOSTWARP_ANNOTATIONS"] = "1"
        result = self.hostwarp("run", "--check", "sh", "-c", '"$0"; "$0"', app, cwd=folder)
        overrun, race = (line for line in result.stderr.splitlines() if line.startswith("::"))
        self.assertRegex(
            overrun,
            "^::error file=a b%3A 100%25.cu,line=6,title=Hostwarp%3A out-of-bounds::"
            "a kernel reaches outside an array%0A  read of .*/a b: 100%25.cu:6%0A",
        )
        self.assertIn("title=Hostwarp%3A race::", race)

    def places_in_sarif(self, app):
        folder = new_folder()
        self.hostwarp("run", "--check", "--leaks", "--sarif", "out.sarif", app, cwd=folder)
        results = json.loads((folder / "out.sarif").read_text())["runs"][0]["results"]
        places = [result["locations"][0]["physicalLocation"] for result in results]
        return [(at["artifactLocation"]["uri"], at["region"]["startLine"]) for at in places]

    def test_sarif_always_has_a_location(self):
        lines = enumerate(SOURCE.read_text().splitlines(), 1)
        leaks = [(SOURCE.as_uri(), number) for number, line in lines if "cudaMalloc" in line]
        self.assertCountEqual(self.places_in_sarif(program("-lineinfo", "-g"))[2:], leaks)
        self.assertEqual(self.places_in_sarif(program()), [(program().as_uri(), 1)] * 4)

    def test_suppressions_match_host_functions(self):
        path = new_folder() / "known.txt"
        path.write_text("leak main")
        self.assert_prints(self.check("--kinds=leak", "--suppressions", path), "done\n")

    def test_a_kernel_that_cannot_run_is_a_finding(self):
        app = built("nvcc", "-gencode=arch=compute_80,code=sm_80", "-g", SOURCE)
        result = self.hostwarp("run", "--check", app)
        self.assertEqual((result.returncode, set(kinds_in(result))), (1, {"not-run"}))
        self.assertRegex(result.stderr, rf"launch of collide.*\n  host code: main \({SOURCE}:\d+\)")

    def test_verdicts_do_not_depend_on_paths_or_lines(self):
        folder = new_folder() / "cooperative_groups"
        folder.mkdir()
        shutil.copy(SOURCE.with_name("scenario.h"), folder)
        source = shutil.copy(SOURCE.with_name("threads.cu"), folder)
        for flags in ([], ["-lineinfo"]):
            app = built("nvcc", "-std=c++17", "-arch=sm_90", *flags, source)
            command = ["run", "--check", app, "barrier_in_two_places"]
            self.assert_prints(self.hostwarp(*command), "cudaSuccess\n")
            self.assertEqual(kinds_in(self.hostwarp(*command, "faulty")), ["barrier"])

    def test_pytorch_gets_a_pool_that_the_checker_can_see_into(self):
        name = "PYTORCH_CUDA_ALLOC_CONF"
        for given, used in [
            ("", "backend:cudaMallocAsync"),
            ("max_split_size_mb:64", "max_split_size_mb:64,backend:cudaMallocAsync"),
            ("backend:native", "backend:native"),
        ]:
            self.env[name] = given
            self.assert_prints(self.hostwarp("run", "--check", "printenv", name), used + "\n")

    def test_sarif_of_a_clean_run_has_no_results(self):
        path = new_folder() / "out.sarif"
        self.assert_prints(self.check("--kinds=barrier", "--sarif", path), "done\n")
        self.assertEqual(json.loads(path.read_text())["runs"][0]["results"], [])


if __name__ == "__main__":
    main("nvcc")
