"""A kernel that does not end must say which it is, and where."""

import os
import re
import signal
import subprocess
from pathlib import Path

from support import BUILD, HOSTWARP, PROGRAMS, Result, Test, built, main

SOURCE = PROGRAMS / "hangs.cu"


def program(compiler: str | Path = "nvcc", *flags: str) -> Path:
    return built(compiler, "-arch=sm_90", *(flags or ["-lineinfo"]), SOURCE)


def place_of(kernel: str) -> str:
    lines = SOURCE.read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(f"// <- {kernel}"))
    return f"{SOURCE.name}:{number}"


class Hangs(Test):
    def started(self, *arguments: str | Path) -> subprocess.Popen[str]:
        process = self.start([HOSTWARP, "run", *arguments])
        assert process.stdout
        self.assertEqual(process.stdout.readline(), "started\n")
        return process

    def interrupt(self, *arguments: str | Path, by: int = signal.SIGINT) -> Result:
        process = self.started(*arguments)
        process.send_signal(by)
        return self.finish(process)


class Signals(Hangs):
    def test_the_kernel_is_named_with_its_block_line_and_text(self) -> None:
        expected = (
            r"^hostwarp: kernel overshoot\(unsigned int, int volatile\*\) is still running, "
            rf"in block \[0,2,0\], at [^,]*{place_of('overshoot')}\n$"
        )
        for compiler, ending in (
            ("nvcc", signal.SIGINT),
            ("nvcc", signal.SIGTERM),
            (BUILD / "bin/hostwarp-cc", signal.SIGTERM),
        ):
            with self.subTest(compiler=compiler, signal=ending):
                result = self.interrupt(program(compiler), "overshoot", by=ending)
                self.assertEqual((result.returncode, result.stdout), (-ending, "counting\n"))
                self.assertRegex(result.stderr, expected)

    def test_its_text_comes_out_though_the_program_has_stdout_locked(self) -> None:
        self.assertEqual(self.interrupt(program(), "overshoot", "locked").stdout, "counting\n")

    def test_it_is_also_found_when_shuffled_or_checked(self) -> None:
        for flag in ("--shuffle=1", "--check"):
            with self.subTest(flag):
                result = self.interrupt(flag, program(), "overshoot")
                self.assertRegex(result.stderr, rf"\[0,2,0\], at .*{place_of('overshoot')}\n")

    def test_without_lines_it_says_how_to_get_them(self) -> None:
        result = self.interrupt(program("nvcc", "-O2"), "overshoot")
        self.assertIn("in block [0,2,0] (build it with -lineinfo to see the line)", result.stderr)

    def test_a_polling_kernel_is_named(self) -> None:
        result = self.interrupt(program(), "await")
        self.assertIn(
            "awaitNothing(int volatile*) is still running, in block [0,0,0]", result.stderr
        )
        self.assertIn(place_of("awaitNothing"), result.stderr)
        self.assertNotIn("CUDA_MODULE_LOADING", result.stderr)

    def test_a_kernel_that_sleeps_at_an_mbarrier_is_named(self) -> None:
        self.assertIn(place_of("awaitPhase"), self.interrupt(program(), "phase").stderr)

    def test_a_load_that_waits_is_named(self) -> None:
        self.assertIn("CUDA_MODULE_LOADING=EAGER", self.interrupt(program(), "load").stderr)

    def test_the_programs_handler_still_runs(self) -> None:
        result = self.interrupt(program(), "overshoot", "handled")
        self.assertEqual((result.returncode, result.stdout), (42, "counting\n"))
        self.assertIn("is still running", result.stderr)

    def test_an_ignored_signal_stays_ignored(self) -> None:
        process = self.started(program(), "overshoot", "ignored")
        process.send_signal(signal.SIGINT)
        process.terminate()
        result = self.finish(process)
        self.assertEqual(result.returncode, -signal.SIGTERM)
        self.assertEqual(result.stderr.count("is still running"), 1)

    def test_the_programs_actions_are_back_once_its_kernels_have_ended(self) -> None:
        self.assert_prints(self.hostwarp("run", program(), "brief"), "")


class Residency(Hangs):
    def test_all_the_blocks_that_fit_can_meet(self) -> None:
        for flags in ([], ["--shuffle=1"]):
            self.assert_prints(self.hostwarp("run", *flags, program(), "fit"), "")

    def test_one_more_is_reported(self) -> None:
        self.env["HOSTWARP_THREADS"] = "2"
        for kernel, flags in (("meet", []), ("meet", ["--shuffle=2"]), ("meetByFlags", [])):
            process = self.start([HOSTWARP, "run", "--timeout=60", *flags, program(), kernel])
            assert process.stderr
            self.assertRegex(
                process.stderr.readline(),
                rf"kernel {kernel}\(\) is waiting, in block .*{re.escape(place_of(kernel))}\. "
                "So are all 128 of its blocks that can be resident at once, and 1 more cannot",
            )
            process.kill()

    def test_blocks_that_work_are_not_taken_to_wait(self) -> None:
        result = self.hostwarp("run", "--timeout", "3", program(), "drain")
        self.assertEqual(result.returncode, 124)
        self.assertNotIn("is waiting", result.stderr)


class Timeout(Hangs):
    def test_it_explains_the_hang_of_any_process_of_the_run(self) -> None:
        self.interrupt(program(), "overshoot")  # Compiles the kernel.
        script = '"$0" overshoot & wait'
        result = self.hostwarp("run", "--timeout=3", "sh", "-c", script, program())
        self.assertEqual((result.returncode, result.stdout), (124, "started\ncounting\n"))
        self.assertIn("hostwarp: the run has not ended after 3 s (--timeout)\n", result.stderr)
        self.assertIn(place_of("overshoot"), result.stderr)

    def test_a_process_that_will_not_end_is_killed(self) -> None:
        script = "trap '' TERM; echo $$; exec sleep 100"
        result = self.hostwarp("run", "--timeout", "0.5", "sh", "-c", script)
        self.assertEqual(result.returncode, 124)
        self.assertRaises(ProcessLookupError, os.kill, int(result.stdout), 0)

    def test_a_run_that_ends_in_time_keeps_its_status(self) -> None:
        result = self.hostwarp("run", "--timeout", "100", "sh", "-c", "exit 3")
        self.assertEqual((result.returncode, result.stderr), (3, ""))

    def test_a_bad_time_is_refused(self) -> None:
        for time in ("0", "-1", "soon", "nan"):
            with self.subTest(time):
                result = self.hostwarp("run", f"--timeout={time}", "echo", "ran")
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertIn("--timeout", result.stderr)


if __name__ == "__main__":
    main("nvcc")
