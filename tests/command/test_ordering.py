"""Mistakes of order must show: those that a GPU always shows by default, the rest by --shuffle."""

import re
from pathlib import Path

from support import BUILD, PROGRAMS, Result, Test, built, main

ALWAYS_SHOWN = ("read-early", "reuse-early", "read-graph-early", "overtake-upload")
SHOWN_BY_SHUFFLING = (
    "miss-event",
    "overtake-fill",
    "share-scratch",
    "wait-for-other-stream",
    "miss-edge",
    "start-early",
    "start-early-in-graph",
    "miss-barrier",
    "count-on-block-order",
    "count-on-warp-order",
    "lose-update-of-block",
    "lose-update-of-warp",
    "miss-writers-fence",
    "miss-readers-fence",
    "miss-copy-wait",
)
SEEDS = [f"--shuffle={seed}" for seed in range(1, 5)]


def program(compiler: str | Path = "nvcc") -> Path:
    return built(compiler, "-arch=sm_90", PROGRAMS / "ordering.cu")


class Ordering(Test):
    def run_test(self, name: str, form: str, *flags: str) -> Result:
        return self.hostwarp("run", *flags, program(), name, form)


class ByDefault(Ordering):
    def test_a_transfer_outlasts_its_call(self) -> None:
        for name in ALWAYS_SHOWN:
            with self.subTest(name):
                self.assertEqual(self.run_test(name, "faulty").stdout, "wrong\n")
                self.assert_prints(self.run_test(name, "fixed"), "right\n")

    def test_a_later_kernel_does_not_overtake_a_small_fill(self) -> None:
        self.assert_prints(self.run_test("overtake-fill", "faulty"), "right\n")

    def test_loading_a_kernel_waits_for_running_ones(self) -> None:
        self.assert_prints(self.run_test("load-late", "fixed"), "right\n")
        self.assertEqual(self.run_test("load-late", "faulty").stdout, "wrong\n")
        self.env["CUDA_MODULE_LOADING"] = "EAGER"
        self.assert_prints(self.run_test("load-late", "faulty"), "right\n")


class Shuffled(Ordering):
    def test_each_mistake_shows_within_four_seeds(self) -> None:
        for compiler in ("nvcc", BUILD / "bin/hostwarp-cc"):
            for name in ALWAYS_SHOWN + SHOWN_BY_SHUFFLING:
                with self.subTest(name, compiler=compiler):
                    runs = (
                        self.hostwarp("run", seed, program(compiler), name, "faulty")
                        for seed in SEEDS
                    )
                    self.assertIn("wrong\n", (run.stdout for run in runs))

    def test_correct_programs_pass(self) -> None:
        for name in (*ALWAYS_SHOWN, *SHOWN_BY_SHUFFLING, "load-late"):
            for seed in SEEDS:
                with self.subTest(name, seed=seed):
                    self.assert_prints(self.run_test(name, "fixed", seed), "right\n")

    def test_the_checker_accepts_a_shuffled_order(self) -> None:
        for name in ("miss-event", "miss-barrier", "miss-copy-wait", "start-early"):
            with self.subTest(name):
                result = self.run_test(name, "fixed", "--check", "--shuffle=1")
                self.assertEqual((result.returncode, result.stdout), (0, "right\n"), result.stderr)

    def test_a_seed_repeats_its_order_whatever_the_cache_and_the_workers(self) -> None:
        chosen = self.run_test("show-order", "fixed", "--shuffle")
        flag = re.fullmatch(r"hostwarp: running with (--shuffle=\d+)\n", chosen.stderr)
        assert flag
        self.env["HOSTWARP_THREADS"] = "3"
        self.assert_prints(self.run_test("show-order", "fixed", flag[1]), chosen.stdout)
        orders = {self.run_test("show-order", "fixed", seed).stdout for seed in SEEDS}
        self.assertEqual(len(orders), len(SEEDS))

    def test_a_failure_names_its_seed(self) -> None:
        result = self.run_test("miss-barrier", "faulty", "--shuffle=41")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(
            result.stderr, "hostwarp: the run failed; --shuffle=41 repeats its order\n"
        )

    def test_a_bad_seed_is_refused(self) -> None:
        for seed in ("x", "-1", "1.5", "4294967296"):
            with self.subTest(seed):
                result = self.hostwarp("run", f"--shuffle={seed}", "echo", "ran")
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertIn("needs a seed from 0 to 4294967295", result.stderr)


if __name__ == "__main__":
    main("nvcc")
