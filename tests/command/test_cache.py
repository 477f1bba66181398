"""The kernel cache and the compiler process, as a program sees them."""

import os
import resource
import select
import signal

from support import (
    COMPILER,
    HOSTWARP,
    THRICE,
    TWICE,
    Test,
    main,
    probe,
    product_with_compiler,
)


class Cache(Test):
    def twice(self, **options):
        return self.hostwarp("run", probe(), "twice", **options)

    def test_a_hit_needs_no_compiler(self):
        product = product_with_compiler('echo >>"$0.starts"; exec "$real"')
        for _ in range(3):
            result = self.call(product / "bin/hostwarp", "run", probe(), "twice", "thrice")
            self.assert_prints(result, TWICE + THRICE)
        self.assertEqual((product / f"{COMPILER}.starts").read_text(), "\n")

    def test_sixteen_cold_starts_at_once(self):
        for process in [self.start([HOSTWARP, "run", probe(), "twice"]) for _ in range(16)]:
            self.assert_prints(self.finish(process), TWICE)
        self.assertEqual(len(self.cached_kernels()), 1)
        self.assertEqual(list(self.cache.glob("*/*.so.*")), [])

    def test_damaged_entries_are_rebuilt(self):
        self.twice()
        [entry] = self.cached_kernels()
        sound = entry.read_bytes()
        half = len(sound) // 2
        for damaged in (b"", sound[:half], sound[:half] + bytes(len(sound) - half)):
            entry.write_bytes(damaged)
            self.assert_prints(self.twice(), TWICE)
            self.assertEqual(entry.read_bytes(), sound)

    def test_no_room_to_write(self):
        self.twice()
        [entry] = self.cached_kernels()
        room = entry.stat().st_size - 1
        entry.unlink()

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        self.assert_prints(self.twice(preexec_fn=limit_files), TWICE)
        self.assertEqual(self.cached_kernels(), [])

    def test_no_folder(self):
        self.env["HOSTWARP_CACHE_DIR"] = "/dev/null/cache"
        self.assert_prints(self.hostwarp("run", probe(), "twice", "thrice"), TWICE + THRICE)
        self.env = {}
        self.assert_prints(self.twice(), TWICE)

    def test_a_folder_that_others_can_write_is_not_used(self):
        self.cache.mkdir()
        self.cache.chmod(0o777)
        result = self.twice()
        self.assertEqual(result.stdout, TWICE)
        self.assertRegex(result.stderr, "^hostwarp: .*chmod go-w")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_default_folder(self):
        self.env["XDG_CACHE_HOME"] = self.env.pop("HOSTWARP_CACHE_DIR")
        self.cache /= "hostwarp"
        self.twice()
        self.assertEqual(len(self.cached_kernels()), 1)

    def test_a_relative_folder_stays_where_it_was(self):
        self.env["HOSTWARP_CACHE_DIR"] = self.cache.name
        steps = ["twice", "change-folder", "thrice"]
        self.assert_prints(
            self.hostwarp("run", probe(), *steps, cwd=self.cache.parent), TWICE + THRICE
        )
        self.assertEqual(len(self.cached_kernels()), 2)

    def test_other_cpus_and_builds_keep_apart(self):
        other_build = product_with_compiler('exec "$real"') / "bin/hostwarp"
        self.assert_prints(self.twice(), TWICE)
        self.assert_prints(self.call(other_build, "run", probe(), "twice"), TWICE)
        self.env["HOSTWARP_CPU"] = "x86-64-v2"
        self.assert_prints(self.twice(), TWICE)
        self.assertEqual(len(self.cached_kernels()), 3)

    def test_a_cpu_that_cannot_be_used_is_named(self):
        for cpu, cause in (("z80", "names no CPU"), ("bdver2", "which this CPU lacks")):
            self.env["HOSTWARP_CPU"] = cpu
            result = self.twice()
            self.assertRegex(result.stdout, "^error")
            self.assertIn(cause, result.stderr)

    def test_size_and_clear(self):
        self.twice()
        self.assertRegex(self.hostwarp("cache", "size").stdout, r"entries +[1-9]")
        self.assertEqual(self.hostwarp("cache", "clear").returncode, 0)
        self.assertEqual(self.cached_kernels(), [])
        self.assertRegex(self.hostwarp("cache").stdout, r"entries +0")


class Compiler(Test):
    def test_a_crash_fails_one_kernel(self):
        product = product_with_compiler('[ -e "$0.mended" ] && exec "$real"; kill -SEGV $$')
        process = self.start([product / "bin/hostwarp", "run", probe(), "twice", "pause", "thrice"])
        self.assertRegex(process.stdout.readline(), "^error")
        (product / f"{COMPILER}.mended").touch()
        result = self.finish(process)
        self.assertEqual((result.returncode, result.stdout), (0, THRICE))
        self.assertRegex(result.stderr, "^hostwarp: .*twice.*compiler crashed")

    def test_one_that_has_left_is_replaced(self):
        product = product_with_compiler('echo $$ >"$0.pid"; exec "$real"')
        process = self.start([product / "bin/hostwarp", "run", probe(), "twice", "pause", "thrice"])
        self.assertEqual(process.stdout.readline(), TWICE)
        os.kill(int((product / f"{COMPILER}.pid").read_text()), signal.SIGKILL)
        self.assert_prints(self.finish(process), THRICE)

    def test_a_slow_compile_says_so_on_a_terminal(self):
        product = product_with_compiler('until [ -e "$0.go" ]; do sleep 0.1; done; exec "$real"')
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        script = f'exec "$@" 2>{os.ttyname(terminal)}'
        tool = product / "bin/hostwarp"
        process = self.start(["sh", "-c", script, "sh", tool, "run", probe(), "twice"])
        shown = os.read(screen, 200) if select.select([screen], [], [], 60)[0] else b""
        (product / f"{COMPILER}.go").touch()
        self.assertRegex(shown, b"^hostwarp: compiling .*twice")
        self.assert_prints(self.finish(process), TWICE)

    def test_it_is_no_child_of_the_program(self):
        result = self.hostwarp("run", probe(), "watch", "twice", "traces")
        self.assert_prints(result, TWICE + "0 signals, no child\n")

    def test_it_inherits_no_preload_and_no_descriptor(self):
        inherited = os.dup2(2, 200)
        self.addCleanup(os.close, inherited)
        clean = f'[ -z "$LD_PRELOAD$LD_LIBRARY_PATH" ] && [ ! -e /proc/$$/fd/{inherited} ]'
        tool = product_with_compiler(f'{clean} && exec "$real"') / "bin/hostwarp"
        self.assert_prints(self.call(tool, "run", probe(), "twice", pass_fds=[inherited]), TWICE)

    def test_the_program_may_reuse_its_descriptor(self):
        result = self.hostwarp("run", probe(), "twice", "reuse-descriptors", "thrice")
        self.assert_prints(result, TWICE + THRICE)

    def test_it_may_do_so_during_a_compile(self):
        # The first two compilers, one early and one fresh, take a request and never answer.
        product = product_with_compiler(
            'mkdir "$0.1" 2>&- || mkdir "$0.2" 2>&- || exec "$real"\n'
            'head -c1; kill -USR1 "$(cat "$0.pid")"; exec cat'
        )
        script = 'echo $$ >"$0.pid"; exec "$@"'
        command = [product / "bin/hostwarp", "run", probe(), "reuse-on-signal", "twice", "all-open"]
        result = self.call("sh", "-c", script, product / COMPILER, *command)
        self.assert_prints(result, TWICE + "all open\n")

    def test_the_program_may_have_no_input_or_error_stream(self):
        result = self.hostwarp("run", "sh", "-c", '"$0" twice <&- 2>&-', probe())
        self.assert_prints(result, TWICE)


if __name__ == "__main__":
    main("nvcc")
