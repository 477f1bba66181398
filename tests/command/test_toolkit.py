"""NVIDIA's compilers and closed libraries under `hostwarp run`."""

import shutil
from pathlib import Path

from support import HOSTWARP, PROGRAMS, PROJECT, TWICE, Test, built, main, new_folder, require

CLOSED = ["cuDNN"]


def clients(binding="now"):
    code = built("nvcc", "-c", PROGRAMS / "clients.cu")
    libraries = [f"-l{name.lower()}" for name in CLOSED] + ["-lnvrtc", "-lnvJitLink", "-lcuda"]
    return built("nvcc", PROGRAMS / "main.c", code, *libraries, f"-Xlinker=-z,{binding}")


class Builds(Test):
    def assert_runs_when_built_with(self, *flags):
        sources = [PROGRAMS / "main.c", PROGRAMS / "probe.cu"]
        program = built(HOSTWARP, "run", "nvcc", "-Werror=all-warnings", *flags, *sources)
        self.assert_prints(self.hostwarp("run", program, "twice"), TWICE)

    def test_machine_code_alone(self):
        self.assert_runs_when_built_with("-gencode=arch=compute_90,code=sm_90")

    def test_separate_compilation_for_debugging(self):
        self.assert_runs_when_built_with("-gencode=arch=compute_80,code=sm_80", "-rdc=true", "-G")

    def test_link_time_optimisation(self):
        # Not every installation has the library that nvlink needs for it.
        toolkits = [Path(shutil.which("nvcc")).parents[1], PROJECT / "build/cuda-12.9"]
        toolkit = next((path for path in toolkits if (path / "nvvm/lib64").exists()), None)
        if not toolkit:
            self.skipTest("needs a toolkit with nvvm/lib64")
        folder = new_folder()
        nvcc = [HOSTWARP, "run", toolkit / "bin/nvcc", "-ccbin=g++", "-w"]
        lto = "-gencode=arch=compute_90,code=lto_90"
        require(*nvcc, lto, "-dc", PROGRAMS / "probe.cu", cwd=folder)
        require(*nvcc, "-arch=sm_90", "-dlto", "probe.o", PROGRAMS / "main.c", cwd=folder)
        self.assert_prints(self.hostwarp("run", folder / "a.out", "twice"), TWICE)


class Libraries(Test):
    def test_linked_compilers_make_cubins_that_load(self):
        for binding in ("now", "lazy"):
            result = self.hostwarp("run", clients(binding), "NVRTC", "nvJitLink")
            self.assert_prints(result, "yes\nyes\n")

    def test_linking_a_closed_library_is_harmless(self):
        self.assert_prints(self.hostwarp("run", clients(), "versions"), "yes\n")

    def test_each_closed_library_fails_and_is_named_once(self):
        result = self.hostwarp("run", clients(), *CLOSED, *CLOSED)
        self.assertEqual(result.stdout, "yes\n" * 2 * len(CLOSED))
        for name, line in zip(CLOSED, result.stderr.splitlines(), strict=True):
            self.assertRegex(line, f"^hostwarp: {name}.* is not supported")


class ClientCaches(Test):
    def test_cubins_are_kept_apart_from_a_gpus(self):
        self.env |= {"HOME": "/home/me", "CUPY_CACHE_DIR": "/shared"}
        self.env.pop("NUMBA_CACHE_DIR", None)
        result = self.hostwarp(
            "run", HOSTWARP, "run", "printenv", "CUPY_CACHE_DIR", "NUMBA_CACHE_DIR"
        )
        self.assert_prints(
            result, "/shared/hostwarp-cubins\n/home/me/.cache/numba/hostwarp-cubins\n"
        )

    def test_tritons_folder_follows_its_own_home(self):
        self.env |= {"HOME": "/home/me", "TRITON_HOME": "/data"}
        self.env.pop("TRITON_CACHE_DIR", None)
        result = self.hostwarp("run", "printenv", "TRITON_CACHE_DIR")
        self.assert_prints(result, "/data/.triton/cache/hostwarp-cubins\n")


if __name__ == "__main__":
    main("nvcc")
