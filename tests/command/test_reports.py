"""`hostwarp inspect`, `doctor` and `devices`, and every command's help."""

import os
import shutil
import sys

from support import BUILD, PROGRAMS, Test, built, main, new_folder, probe, probe_object

PTX = """.version 8.0
.target sm_90
.address_size 64
.visible .entry fine() { ret; }
.visible .entry signalling() { multimem.st.b32 [0], 1; }
"""


def file_of(name, content):
    path = new_folder() / name
    path.write_bytes(content.encode())
    return path


class Inspect(Test):
    def assert_lists_the_probe(self, path):
        result = self.hostwarp("inspect", path)
        listing = r"twice\(int\*\)\n  runnable at width \d+: .+\n  engine: .+"
        self.assertRegex(result.stdout, listing)
        self.assertRegex(result.stdout, "\n3 of 3 kernels can run\n$")
        self.assertEqual(result.returncode, 0)

    def test_executables_and_objects(self):
        self.assert_lists_the_probe(probe())
        self.assert_lists_the_probe(probe_object())
        self.assert_lists_the_probe(
            built("nvcc", "-rdc=true", PROGRAMS / "main.c", PROGRAMS / "probe.cu")
        )

    def test_fatbins_of_each_compression(self):
        ptx = file_of("probe.ptx", built("nvcc", "-ptx", PROGRAMS / "probe.cu").read_text())
        for mode in ("none", "speed", "size"):
            flags = [f"--compress-mode={mode}", "-Xfatbin=-compress-all"]
            self.assert_lists_the_probe(built("nvcc", "-fatbin", *flags, ptx))

    def test_code_from_hostwarp_cc(self):
        compiler = BUILD / "bin/hostwarp-cc"
        self.assert_lists_the_probe(built(compiler, PROGRAMS / "main.c", PROGRAMS / "probe.cu"))

    def test_a_kernel_that_cannot_run_says_why(self):
        result = self.hostwarp("inspect", file_of("a.ptx", PTX))
        self.assertRegex(result.stdout, "signalling\n  cannot run: .*multimem")
        self.assertIn("1 of 2 kernels can run", result.stdout)

    def test_files_as_people_save_them(self):
        clean = self.hostwarp("inspect", file_of("a.ptx", PTX)).stdout
        for text in (PTX.replace("\n", "\r\n"), PTX.rstrip()):
            self.assert_prints(self.hostwarp("inspect", file_of("größe 1.ptx", text)), clean)

    def test_bad_files(self):
        cubin = built("nvcc", "-cubin", PROGRAMS / "probe.cu")
        huge = file_of("huge.ptx", PTX)
        os.truncate(huge, 1 << 36)
        causes = {
            huge: "limit of 1 GiB",
            cubin: "-gencode",
            "absent": "cannot read absent",
            file_of("empty", ""): "not PTX",
            file_of("marked.ptx", "\ufeff" + PTX): "byte order mark",
            file_of("cut.ptx", PTX[:-10]): "line 5",
        }
        for path, cause in causes.items():
            result = self.hostwarp("inspect", path)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, f"^hostwarp: .*{cause}")


class Doctor(Test):
    def assert_cure(self, program, cure):
        result = self.hostwarp("doctor", program)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, f"problem .*{cure}")

    def test_sound_programs(self):
        awkward = shutil.copy(probe(), new_folder() / "it's $(here)")
        in_library = built("gcc", PROGRAMS / "main.c", built("nvcc", "-shared", probe_object()))
        for program in (awkward, probe("-cudart=shared"), in_library):
            result = self.hostwarp("doctor", program)
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            self.assertRegex(result.stdout, "(?s)3 kernels in .* can run.*will run")

    def test_stripped(self):
        self.assert_cure(probe("-Xlinker=-s"), "-cudart=shared")

    def test_no_ptx(self):
        program = built("nvcc", PROGRAMS / "main.c", probe_object("sm_90"))
        self.assert_cure(program, "-gencode arch=compute_90,code=compute_90")

    def test_no_ptx_in_one_file_of_several(self):
        other = built("nvcc", "-c", file_of("other.cu", "__global__ void other() {}"))
        runtime = BUILD / "lib/libcudart.so"
        inputs = [PROGRAMS / "main.c", other, probe_object("sm_90"), runtime]
        program = built("gcc", *inputs, "-lstdc++")
        self.assert_cure(program, "-gencode")

    def test_fully_static(self):
        self.assert_cure(built("gcc", "-static", PROGRAMS / "mock_runtime.c"), "without -static")

    def test_missing_and_closed_libraries(self):
        for name, cure in (("libgone.so", "LD_LIBRARY_PATH"), ("libcudnn.so.9", "NVIDIA's")):
            library = built("gcc", "-shared", f"-Wl,-soname={name}", "-xc", "/dev/null")
            program = built("gcc", PROGRAMS / "mock_runtime.c", "-Wl,--no-as-needed", library)
            self.assert_cure(program, f"{name} .*{cure}")


def library(name, *inputs):
    """Those that it links are found beside it, as in a Python package."""
    folders = [f"-Wl,-rpath={path.parent}" for path in inputs if path.suffix == ".so"]
    flags = ["-shared", f"-Wl,-soname={name}", "-Wl,--no-as-needed", *folders]
    return shutil.copy(built("gcc", *flags, *inputs, "-xc", "/dev/null"), new_folder() / name)


class DoctorOnPyTorch(Test):
    """Libraries with PyTorch's names stand in for it."""

    def examine(self, path, operators):
        self.env["HOSTWARP_TORCH_OPERATORS"] = operators
        result = self.hostwarp("doctor", path)
        self.assertEqual(result.returncode, int("problem" in result.stdout))
        return result.stdout

    def kernel_library(self, code):
        return library("libtorch_cuda.so", probe_object(code), library("libcudnn.so.9"))

    def test_its_kernels_need_ptx_only_with_the_plug_in_off(self):
        without = self.kernel_library("sm_90")
        for path in (without, library("extension.so", without)):
            self.assertRegex(self.examine(path, ""), "^ok .*need no PTX\n.*hostwarp run python\n$")
            self.assertRegex(self.examine(path, "0"), "problem .*unset HOSTWARP_TORCH_OPERATORS")
        report = self.examine(self.kernel_library("compute_90"), "0")
        self.assertRegex(report, "^ok +3 kernels in .*\n.* will run: ")

    def test_an_extension_needs_ptx_of_its_own(self):
        path = library("extension.so", probe_object("sm_90"), self.kernel_library("sm_90"))
        self.assertRegex(self.examine(path, ""), "problem .*extension.so: .*-gencode")

    def test_a_program_gets_no_plug_in(self):
        kernels = self.kernel_library("sm_90")
        flags = [f"-Wl,-rpath={kernels.parent}", "-Wl,--no-as-needed,--allow-shlib-undefined"]
        program = built("gcc", PROGRAMS / "mock_runtime.c", *flags, kernels)
        self.assertRegex(self.examine(program, ""), "problem .*libtorch_cuda.so: .*no PTX")

    def test_a_python_whose_pytorch_cannot_be_imported(self):
        causes = {"raise OSError('no libc10')": "no libc10", "import os; os._exit(3)": "ended"}
        for source, cause in causes.items():
            self.env["PYTHONPATH"] = str(file_of("torch.py", source).parent)
            self.assertRegex(self.examine(sys.executable, ""), f"problem .*{cause}")


class Others(Test):
    def test_devices(self):
        self.env["HOSTWARP_DEVICES"] = "2"
        listing = self.hostwarp("devices").stdout
        self.assertRegex(listing, r"^0: Hostwarp.*capability 9\.0.*\n1: Hostwarp.*\n$")

    def test_help_and_version(self):
        for command in ("", "run", "inspect", "doctor", "devices", "cache", "cache clear"):
            words = command.split()
            self.assertRegex(self.hostwarp(*words, "--help").stdout, f"Usage: hostwarp {command}")
            self.assertRegex(self.hostwarp(*words, "--version").stdout, r"^hostwarp \d+\.\d+\.\d+$")

    def test_bad_usage(self):
        for words in ([], ["fly"], ["run"], ["run", "--fast", "true"], ["run", "--leaks", "true"]):
            result = self.hostwarp(*words)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, "^hostwarp: ")


if __name__ == "__main__":
    main("nvcc")
