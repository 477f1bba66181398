"""`hostwarp run --check` gives one verdict for all the processes of a run."""

import json
import os
import sys
from pathlib import Path

from support import BUILD, HOSTWARP, Test, built, main, new_folder

SOURCE = Path(__file__).resolve().parent / "programs/endings.cu"
IGNORING_STATUS = ["sh", "-c", '"$@"; true', "sh"]


def program():
    return built(BUILD / "bin/hostwarp-cc", "-lineinfo", SOURCE)


def results_in(path):
    results = json.loads(path.read_text())["runs"][0]["results"]
    return [(result["ruleId"], result["occurrenceCount"]) for result in results]


class Verdict(Test):
    def check(self, *command, **options):
        self.sarif = new_folder() / "out.sarif"
        return self.hostwarp("run", "--check", "--sarif", self.sarif, *command, **options)

    def assert_found(self, result, times=3):
        self.assertEqual(result.returncode, 1, result.stderr)
        summary = rf"hostwarp: 1 finding\n  \[out-of-bounds\] overrun.*: {times} times\n$"
        self.assertRegex(result.stderr, summary)
        self.assertEqual(results_in(self.sarif), [("out-of-bounds", times)])

    def test_however_the_process_ends(self):
        for ending in ("_exit", "quick_exit", "exit256", "exec", "kill"):
            with self.subTest(ending):
                self.assert_found(self.check(program(), "fork", "start", "bug", "bug", ending), 6)
                self.assert_prints(self.check(program(), "fork", "start", "sound", ending), "")

    def test_whatever_it_did_to_its_surroundings(self):
        for steps in (
            "close start bug",
            "start sound close bug",
            "start sound fill bug",
            "start forget bug",
        ):
            with self.subTest(steps):
                self.assert_found(self.check(program(), *steps.split(), "_exit"))

    def test_a_process_left_in_the_background(self):
        self.assert_found(self.check(program(), "orphan", "nap", "start", "bug"))

    def test_a_process_whose_output_is_hidden(self):
        script = "import subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True)"
        self.assert_found(self.check(sys.executable, "-c", script, program(), "start", "bug"))

    def test_a_process_without_a_network_or_without_our_folder(self):
        hiding_folder = ["sh", "-c", 'cd "${0%/*}"; mount -t tmpfs none /tmp; ./probe "$@"']
        for namespace, between in (("--net", []), ("--mount", hiding_folder)):
            sandbox = ["unshare", "--map-root-user", namespace]
            if self.call(*sandbox, "true").returncode:
                self.skipTest("needs namespaces")
            if between and BUILD.resolve().is_relative_to("/tmp"):
                continue  # That would hide Hostwarp too.
            self.assert_found(self.check(*sandbox, *between, program(), "start", "bug", "_exit"))

    def test_an_enclosing_run_hears_of_it_too(self):
        inner = new_folder() / "inner.sarif"
        nested = [HOSTWARP, "run", "--check", "--sarif", inner, program(), "start", "bug", "_exit"]
        self.assert_found(self.check(*IGNORING_STATUS, *nested))
        self.assertEqual(results_in(inner), [("out-of-bounds", 3)])

    def test_the_process_itself_still_fails(self):
        result = self.check("sh", "-c", '"$0" start bug; echo $?; "$0" start sound', program())
        self.assert_found(result)
        self.assertEqual(result.stdout, "1\n")

    def test_the_variable_asks_for_the_same(self):
        self.env["HOSTWARP_CHECK"] = "all"
        self.assertEqual(self.hostwarp("run", program(), "start", "bug", "_exit").returncode, 1)

    def test_without_the_command_each_process_sums_up_and_saves(self):
        self.sarif = new_folder() / "out.sarif"
        self.env |= {"HOSTWARP_CHECK": "all", "HOSTWARP_SARIF": str(self.sarif)}
        self.assert_found(self.call(program(), "start", "bug"))
        self.call(program(), "start", "bug", "bug", "exit256")
        self.assertEqual(results_in(self.sarif), [("out-of-bounds", 3), ("out-of-bounds", 6)])

    def test_a_sender_without_the_secret_is_not_heard(self):
        script = 'HOSTWARP_RUNS="${HOSTWARP_RUNS%% *} guess" "$0" start bug _exit'
        self.assertEqual(self.check("sh", "-c", script, program()).returncode, 0)
        self.assertEqual(results_in(self.sarif), [])

    def test_nothing_is_left_behind(self):
        socket = self.check("printenv", "HOSTWARP_RUNS").stdout.split()[0]
        self.assertFalse(os.path.lexists(socket))


if __name__ == "__main__":
    main("unshare")
