"""Each scenario under programs/ is silent when correct, and named with its lines when faulty."""

import re
from pathlib import Path

from support import BUILD, Test, built, main

PROGRAMS = Path(__file__).resolve().parent / "programs"
COMPILERS = {"nvcc": "nvcc", "source": BUILD / "bin/hostwarp-cc"}


class Scenarios(Test):
    def check(self, compiler, file, *flags):
        source = PROGRAMS / file
        text = source.read_text()
        flags = ("-std=c++17", "-arch=sm_90", "-lineinfo", "-g", *flags)
        program = built(COMPILERS[compiler], *flags, source)
        scenarios = re.findall(r'^SCENARIO\((\w+), "(.+?)"\)', text, re.MULTILINE)
        self.assertTrue(scenarios)
        for name, kind in scenarios:
            command = ["run", "--check", *(["--leaks"] if kind == "leak" else []), program, name]
            with self.subTest(name):
                self.assert_prints(self.hostwarp(*command), "cudaSuccess\n")
            for workers in ("1", "3"):
                with self.subTest(name, faulty=True, workers=workers):
                    self.env["HOSTWARP_THREADS"] = workers
                    result = self.hostwarp(*command, "faulty")
                    self.assertEqual(result.returncode, 1, result.stderr)
                    self.assertIn(f"hostwarp: [{kind}] ", result.stderr)
                    for number, line in enumerate(text.splitlines(), 1):
                        if name in line.partition("// <- ")[2].split():
                            self.assertRegex(result.stderr, rf"{file}:{number}[\n)]")

    def test_memory_by_nvcc(self):
        self.check("nvcc", "memory.cu")

    def test_threads_by_nvcc(self):
        self.check("nvcc", "threads.cu")

    def test_streams_by_nvcc(self):
        self.check("nvcc", "streams.cu")

    def test_asynchrony_by_nvcc(self):
        self.check("nvcc", "asynchrony.cu")

    def test_host_by_nvcc(self):
        self.check("nvcc", "host.cu")

    def test_libraries_by_nvcc(self):
        self.check("nvcc", "libraries.cu")

    def test_library_calls_by_nvcc(self):
        self.check("nvcc", "library_calls.cu", "-lcublas")

    def test_device_runtime_by_nvcc(self):
        self.check("nvcc", "device_runtime.cu", "-rdc=true")

    def test_memory_from_source(self):
        self.check("source", "memory.cu")

    def test_asynchrony_from_source(self):
        self.check("source", "asynchrony.cu")

    def test_host_from_source(self):
        self.check("source", "host.cu")

    def test_threads_from_source(self):
        self.check("source", "threads.cu")


if __name__ == "__main__":
    main("nvcc")
