"""`hostwarp run`, and each way in which NVIDIA's runtime gets into a process."""

import shutil
import signal
import sys
from pathlib import Path

from support import (
    BUILD,
    HOSTWARP,
    PROGRAMS,
    THRICE,
    TWICE,
    Test,
    built,
    copy_of_product,
    main,
    probe,
    probe_object,
)


def toolkit_libraries():
    return Path(shutil.which("nvcc")).resolve().parents[1] / "lib64"


def library():
    return built("nvcc", "-shared", probe_object())


class Passthrough(Test):
    def test_arguments(self):
        words = ["--help", "--", "[a,b]", "++", "", "größe $HOME", "cache"]
        self.assert_prints(self.hostwarp("run", "printf", "%s|", *words), "|".join(words) + "|")

    def test_streams_and_status(self):
        shell = self.start([HOSTWARP, "run", "sh", "-c", "cat; echo b >&2; exit 7"])
        result = self.finish(shell, "a")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (7, "a", "b\n"))

    def test_signal(self):
        self.assertEqual(self.hostwarp("run", "sh", "-c", "kill $$").returncode, -signal.SIGTERM)

    def test_device(self):
        for flag in (["--device", "sm_80"], ["--device=sm_80"]):
            self.assert_prints(
                self.hostwarp("run", *flag, "printenv", "HOSTWARP_DEVICE"), "sm_80\n"
            )

    def test_a_bad_device_stops_the_run(self):
        for name in ("sm_70", ""):
            result = self.hostwarp("run", "--device", name, "echo", "started")
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertRegex(result.stderr, "^hostwarp: .*sm_80")

    def test_missing_program(self):
        result = self.hostwarp("run", "./absent")
        self.assertEqual(result.returncode, 127)
        self.assertRegex(result.stderr, "^hostwarp: .*absent")


class Redirect(Test):
    def test_static_runtime(self):
        self.assert_prints(self.hostwarp("run", probe(), "twice", "thrice"), TWICE + THRICE)

    def test_static_runtime_under_a_plain_preload(self):
        self.env["LD_PRELOAD"] = str(BUILD / "lib/libcudart.so.13")
        self.assert_prints(self.call(probe(), "twice"), TWICE)

    def test_fixed_address_executable(self):
        self.assert_prints(self.hostwarp("run", probe("-Xcompiler=-no-pie"), "twice"), TWICE)

    def test_profiled_executable(self):
        program = probe("-Xcompiler=-pg")
        self.assert_prints(self.hostwarp("run", program, "twice", cwd=program.parent), TWICE)

    def test_children_and_nesting(self):
        script = '"$0" twice && "$1" run "$0" thrice'
        result = self.hostwarp("run", "sh", "-c", script, probe(), HOSTWARP)
        self.assert_prints(result, TWICE + THRICE)

    def test_library_that_launches_in_its_constructor(self):
        self.env["EARLY_STEP"] = "thrice"
        program = built("gcc", PROGRAMS / "main.c", library())
        self.assert_prints(self.hostwarp("run", program, "twice"), THRICE + TWICE)

    def test_library_loaded_later(self):
        script = "import ctypes, sys; ctypes.CDLL(sys.argv[1]).perform(b'twice')"
        self.assert_prints(self.hostwarp("run", sys.executable, "-c", script, library()), TWICE)

    def test_rpath_into_the_toolkit(self):
        rpath = f"-Xlinker=--disable-new-dtags,-rpath={toolkit_libraries()}"
        self.assert_prints(self.hostwarp("run", probe("-cudart=shared", rpath), "twice"), TWICE)

    def test_driver_loaded_by_its_path(self):
        script = "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).cuInit(0))"
        stub = toolkit_libraries() / "stubs/libcuda.so"
        self.assert_prints(self.hostwarp("run", sys.executable, "-c", script, stub), "0\n")

    def test_address_sanitizer(self):
        program = probe("-Xcompiler=-fsanitize=address")
        for _ in ("cold", "warm"):
            self.assert_prints(self.hostwarp("run", program, "twice"), TWICE)

    def test_thread_sanitizer(self):
        program = probe("-Xcompiler=-fsanitize=thread")
        self.assert_prints(self.hostwarp("run", program, "twice", "thrice"), TWICE + THRICE)

    def test_cuda_12_gets_its_own_runtime_and_keeps_its_own_functions(self):
        program = built("gcc", "-O2", "-DMAJOR=12", PROGRAMS / "mock_runtime.c")
        self.assert_prints(self.hostwarp("run", program), "12 7\n")

    def test_cuda_11_is_named(self):
        program = built("gcc", "-O2", "-DMAJOR=11", PROGRAMS / "mock_runtime.c")
        self.assertIn("older than 12", self.hostwarp("run", program).stderr)

    def test_stripped_static_runtime_is_named(self):
        result = self.hostwarp("run", probe("-Xlinker=-s"), "twice")
        self.assertRegex(result.stdout, "^error")
        self.assertRegex(result.stderr, "^hostwarp: .*-cudart=shared")

    def test_stripped_shared_runtime(self):
        program = probe("-cudart=shared", "-Xlinker=-s")
        self.assert_prints(self.hostwarp("run", program, "twice"), TWICE)

    def test_machine_code_alone_is_named(self):
        program = built("nvcc", PROGRAMS / "main.c", probe_object("sm_90"))
        result = self.hostwarp("run", program, "twice")
        self.assertRegex(result.stdout, "^error")
        self.assertIn("-gencode arch=compute_90,code=compute_90", result.stderr)

    def test_tree_moved_to_a_path_with_a_space(self):
        tool = copy_of_product("größer und weiter") / "bin/hostwarp"
        self.assert_prints(self.call(tool, "run", probe(), "twice"), TWICE)


if __name__ == "__main__":
    main("nvcc")
