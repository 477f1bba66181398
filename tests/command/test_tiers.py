"""A kernel gets better code as it runs, and keeps its results."""

import os
import re
import time

from support import (
    COMPILER,
    HOSTWARP,
    PRIVATE_MOUNTS,
    PROGRAMS,
    Test,
    built,
    main,
    product_with_compiler,
)


def program():
    return built("nvcc", "-arch=sm_90", PROGRAMS / "tiers.cu")


class Tiers(Test):
    def run_until(self, mode, event, tool=HOSTWARP):
        """Returns what was logged about the kernel, up to the event."""
        self.env["HOSTWARP_LOG"] = "1"
        process = self.start(["timeout", "100", tool, "run", program(), mode])
        del self.env["HOSTWARP_LOG"]
        events = []
        for line in process.stderr:
            events += re.findall(r"^hostwarp: kernel mix\(.*\) (.*)", line)
            if events and re.search(event, events[-1]):
                break
        result = self.finish(process)
        self.assertEqual((result.returncode, result.stdout), (0, "right\n"))
        return events

    def test_one_long_launch_changes_code(self):
        self.assertRegex(self.run_until("long", "")[0], "^is optimised")

    def test_rivals_are_tried_once_and_remembered(self):
        first = self.run_until("again", "faster")
        self.assertRegex(first[0], "^is optimised")
        second = self.run_until("again", "faster|settled")
        self.assertNotRegex(second[0], "optimised")
        self.assertNotEqual(second[0].split("faster")[-1], first[-1].split("faster")[-1])

    def test_a_kernel_settles_and_then_needs_no_compiler(self):
        product = product_with_compiler('[ -e "$0.gone" ] || exec "$real"')
        self.run_until("in-place", "settled", product / "bin/hostwarp")
        (product / f"{COMPILER}.gone").touch()
        events = self.run_until("in-place", "", product / "bin/hostwarp")
        self.assertRegex(events[0], "^is settled")

    def test_a_later_compile_may_hang_or_crash(self):
        for trouble in ("exec cat >/dev/null", "kill -SEGV $$"):
            with self.subTest(trouble):
                self.setUp()
                product = product_with_compiler(
                    f'[ -e "$0.broken" ] || exec "$real"; touch "$0.asked"; {trouble}'
                )
                command = [product / "bin/hostwarp", "run", program()]
                self.assert_prints(self.call(*command, "brief"), "right\n")
                (product / f"{COMPILER}.broken").touch()
                process = self.start(["timeout", "100", *command, "again"])
                while process.poll() is None and not (product / f"{COMPILER}.asked").exists():
                    time.sleep(0.01)
                # This also waits for the compiler, which holds standard error.
                self.assert_prints(self.finish(process), "right\n")

    def test_a_tier_can_be_asked_for(self):
        for tier, least, most in (("quick", 1, 1), ("optimized", 2, 2), ("mixed", 3, 7)):
            self.env["HOSTWARP_TIER"] = tier
            self.assert_prints(self.hostwarp("run", program(), "again"), "right\n")
            self.assertIn(len(self.cached_kernels()), range(least, most + 1))

    def test_an_unknown_tier_is_named(self):
        self.env["HOSTWARP_TIER"] = "fast"
        self.assertIn("HOSTWARP_TIER is 'fast'", self.hostwarp("run", program(), "brief").stderr)

    def test_only_idle_cores_compile_ahead(self):
        if self.call(*PRIVATE_MOUNTS, "true").returncode or len(os.sched_getaffinity(0)) < 2:
            self.skipTest("needs a mount namespace and two CPUs")
        stages = built("nvcc", "-arch=sm_90", PROGRAMS / "stages.cu")
        for running in (1, 9999):
            self.setUp()
            product = product_with_compiler('echo >>"$0.starts"; exec "$real"')
            (product / "load").write_text(f"0.0 0.0 0.0 {running}/9999 1\n")
            script = 'mount --bind "$0/load" /proc/loadavg && exec "$0/bin/hostwarp" run "$1"'
            result = self.call(*PRIVATE_MOUNTS, "sh", "-c", script, product, stages)
            self.assert_prints(result, "right\n")
            starts = (product / f"{COMPILER}.starts").read_text()
            self.assertEqual(len(starts) > 1, running == 1)
            self.assertEqual(len(self.cached_kernels()), 3)


if __name__ == "__main__":
    main("nvcc")
