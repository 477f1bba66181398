"""Tight limits, another user, the program's own files and libraries, and sudden ends."""

import os
import re
import signal
import sys

from support import (
    BUILD,
    HOSTWARP,
    PRIVATE_MOUNTS,
    PROGRAMS,
    PROJECT,
    TWICE,
    Test,
    built,
    copy_of_product,
    main,
    new_folder,
    probe,
    require,
)

NOBODY = 65534
MIB = 1 << 20


def neighbour():
    # With AVX-512, binding the program's own calls lazily would overflow its smallest stack.
    return built("nvcc", "-arch=compute_90", PROGRAMS / "neighbour.cu", "-lcuda", "-Xlinker=-znow")


class SurroundingsTest(Test):
    def after(self, script, *arguments, sandbox=()):
        """Runs `hostwarp` after a shell script, in a folder of its own."""
        self.folder = new_folder()
        shell = ["sh", "-c", f'{script} && exec "$@"', "sh"]
        return self.call(*sandbox, *shell, HOSTWARP, *arguments, cwd=self.folder)

    def after_mounting(self, folder, script, *arguments):
        if self.call(*PRIVATE_MOUNTS, "true").returncode:
            self.skipTest("needs a mount namespace")
        script = f"mount -t tmpfs none {folder} && cd {folder} && {script}"
        return self.after(script, *arguments, sandbox=PRIVATE_MOUNTS)

    def in_container(self, files, *arguments):
        return self.after_mounting("/sys/fs/cgroup", files, *arguments)


class Descriptors(SurroundingsTest):
    def assert_own_file_is_intact(self):
        self.assertEqual((self.folder / "own.txt").read_text(), "mine")

    def test_output_to_a_closed_stream_goes_nowhere(self):
        for flags in ([], ["--check"]):
            result = self.after("exec <&- 2>&-", "run", *flags, neighbour(), "one", "log", "two")
            self.assert_prints(result, "41\n42\n")

    def test_our_messages_stay_out_of_a_file_that_took_its_number(self):
        self.after("exec 2>&-", "run", neighbour(), "open", "fault")
        self.assert_own_file_is_intact()

    def test_the_program_may_close_and_reuse_every_number(self):
        steps = ["one", "close", "open", "two", "still-open"]
        for flags in ([], ["--check"]):
            self.assert_prints(self.after("true", "run", *flags, neighbour(), *steps), "41\n42\n")
            self.assert_own_file_is_intact()

    def test_physical_memory_outlives_descriptors(self):
        self.assert_prints(self.after("true", "run", neighbour(), "map"), "7\n")
        self.assert_own_file_is_intact()


class Limits(SurroundingsTest):
    def test_memory_is_no_file(self):
        self.env["HOSTWARP_DEVICES"] = "2"
        self.assert_prints(self.after("ulimit -f 512", "run", neighbour(), "one", "large"), "41\n")

    def test_a_kernel_larger_than_a_file_may_be(self):
        result = self.after("ulimit -f 1", "run", neighbour(), "one")
        self.assertRegex(result.stdout, "^error")
        self.assertIn("`ulimit -f` allows files of only 512 bytes", result.stderr)

    def test_too_few_addresses(self):
        for kibibytes in (200_000, 4_000_000):
            result = self.after(f"ulimit -v {kibibytes}", "run", neighbour(), "one")
            self.assertEqual(result.stdout, "error 2\n")
            self.assertIn(f"`ulimit -v` allows only {kibibytes >> 10} MiB", result.stderr)

    def test_too_few_addresses_for_the_compiler(self):
        result = self.after("ulimit -v 450000", "run", probe(), "twice")
        self.assertRegex(result.stderr, "^hostwarp: .*twice.*compiler.*`ulimit -v` allows only")

    def test_enough_addresses_for_one_worker(self):
        self.env["HOSTWARP_THREADS"] = "1"
        result = self.after("ulimit -v 8000000", "run", probe(), "twice")
        self.assert_prints(result, TWICE)

    def test_without_proc(self):
        result = self.after_mounting("/proc", "true", "run", probe(), "twice")
        self.assertRegex(result.stderr, "^hostwarp: .*twice.*needs /proc.*mount it")
        self.hostwarp("run", probe(), "twice")
        result = self.after_mounting("/proc", "true", "run", probe(), "twice")
        self.assert_prints(result, TWICE)

    def test_all_kinds_of_memory_share_what_the_container_has_left(self):
        limit, used, cache = 1024 * MIB, 500 * MIB, 116 * MIB
        for files in (
            f"echo {limit} > memory.max; echo {used} > memory.current; "
            f"echo inactive_file {cache} > memory.stat",
            f"mkdir memory; cd memory; echo {limit} > memory.limit_in_bytes; "
            f"echo {used} > memory.usage_in_bytes; echo total_active_file {cache} > memory.stat",
        ):
            result = self.in_container(files, "run", neighbour(), "exhaust")
            self.assert_prints(result, "640 of 1024, 640 granted, 0 left\n")

    def test_memory_that_was_used_since_the_start(self):
        files = f"echo {1024 * MIB} > memory.max"
        for used, output in ((400, "41\n"), (700, "error 2\n")):
            steps = ["one", "shell", f"echo {used * MIB} > memory.current", "large"]
            self.assertEqual(self.in_container(files, "run", neighbour(), *steps).stdout, output)

    def test_small_stacks(self):
        steps = ["small-thread", "fibre", "host-function"]
        self.assert_prints(self.after("ulimit -s 128", "run", neighbour(), *steps), "8\n8\n5\n")

    def test_tracing_on_the_smallest_stack(self):
        self.env["HOSTWARP_LOG"] = "1"
        result = self.hostwarp("run", neighbour(), "small-thread")
        self.assertEqual(result.stdout, "8\n")
        self.assertIn("= cudaErrorInvalidValue\n", result.stderr)


class Libraries(SurroundingsTest):
    def test_the_programs_own_tbb_keeps_its_settings(self):
        libraries = BUILD / "lib"
        flags = [f"-I{PROJECT}/include", f"-L{libraries}", "-lcudart", "-ltbb"]
        program = built("g++", PROGRAMS / "own_tbb.cpp", *flags)
        self.assert_prints(self.hostwarp("run", program), "200 threads of 4 MiB\n")

    def test_no_library_that_a_program_may_bring_is_loaded(self):
        script = (
            "import ctypes, sys; ctypes.CDLL(sys.argv[1]).cudaDeviceSynchronize();"
            "print(open('/proc/self/maps').read())"
        )
        maps = self.hostwarp("run", sys.executable, "-c", script, "libcudart.so.13").stdout
        self.assertIn("libhostwarp_core", maps)
        self.assertNotRegex(maps, r"/lib(tbb|stdc|fmt|LLVM|zstd)")

    def test_our_copies_share_no_name_with_the_originals(self):
        def names(*libraries):
            listing = require("nm", "--dynamic", "--defined-only", *libraries)
            return set(re.findall(r" [^A] ([^@\n]+)", listing))

        originals = [
            require("g++", f"-print-file-name=lib{name}.so").strip()
            for name in ("tbb", "tbbmalloc", "stdc++")
        ]
        ours = names(*BUILD.glob("lib/libhwt*"))
        self.assertIn("hwtalloc_malloc", ours)
        self.assertEqual(ours & names(*originals), set())

    def test_a_cold_cache_under_valgrind(self):
        result = self.hostwarp("run", "valgrind", "-q", neighbour(), "print", "threads")
        self.assert_prints(result, "buffered\n43\n44\n")


class Surroundings(SurroundingsTest):
    def test_one_cpu(self):
        cpu = str(min(os.sched_getaffinity(0)))
        result = self.call("taskset", "-c", cpu, HOSTWARP, "run", probe(), "twice")
        self.assert_prints(result, TWICE)
        self.assertIn("workers: 1\n", self.call("taskset", "-c", cpu, HOSTWARP, "devices").stdout)

    def test_workers_follow_a_containers_quota(self):
        cpus = len(os.sched_getaffinity(0))
        for files, workers in [
            ("echo max 100000 > cpu.max", cpus),
            ("echo 50000 100000 > cpu.max", 1),
            ("echo 150000 100000 > cpu.max", min(cpus, 2)),
            ("mkdir cpu; echo 1000 | tee cpu/cpu.cfs_quota_us > cpu/cpu.cfs_period_us", 1),
        ]:
            result = self.in_container(files, "devices")
            self.assertIn(f"workers: {workers}\n", result.stdout, files + result.stderr)

    def test_small_stack(self):
        self.assert_prints(self.after("ulimit -s 512", "run", probe(), "twice"), TWICE)

    def test_user_without_privileges(self):
        user = NOBODY if os.geteuid() == 0 else os.geteuid()
        os.chown(self.cache.parent, user, -1)
        tool = copy_of_product() / "bin/hostwarp"
        self.assert_prints(self.call(tool, "run", probe(), "twice", user=user, cwd="/"), TWICE)
        self.assertEqual([entry.stat().st_uid for entry in self.cached_kernels()], [user])

    def test_exit_while_a_kernel_runs(self):
        self.assert_prints(self.hostwarp("run", probe(), "forever"), "running\n")

    def test_interrupt_while_a_kernel_runs(self):
        process = self.start(
            [HOSTWARP, "run", probe(), "forever", "synchronize"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.assertEqual(process.stdout.readline(), "running\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process).returncode, -signal.SIGINT)


if __name__ == "__main__":
    main("nvcc", "valgrind")
