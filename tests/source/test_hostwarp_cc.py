"""hostwarp-cc as builds use it."""

import re
import shutil
from pathlib import Path

from support import BUILD, PROJECT, main
from without_toolkit import CC, HERE, TestWithoutToolkit

PROGRAMS = HERE / "programs"
SUM = "14850\n"  # What the programs print with FACTOR=3.


def program(kernel, launch="<<<1, 1>>>"):
    """Prints what `kernel`, whose name is k, leaves in the first of its ints."""
    return f"""{kernel}
        int main() {{
          int* out;
          cudaMallocManaged(&out, 256 * sizeof(int));
          k{launch}(out);
          printf("%d", cudaDeviceSynchronize() ? -1 : *out);
        }}"""


class CompilerTest(TestWithoutToolkit):
    def cc(self, *arguments):
        return self.succeed(CC, *arguments)

    def output_of(self, source, *flags):
        (self.folder / "app.cu").write_bytes(source.encode())
        return self.cc("-run", "app.cu", *flags)

    def assert_refuses(self, message, *arguments, source=""):
        (self.folder / "app.cu").write_text(source)
        result = self.call(CC, *arguments, cwd=self.folder)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, message)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["app.cu"])


class Builds(CompilerTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(PROGRAMS, self.folder, dirs_exist_ok=True)

    def test_help_and_version(self):
        self.assertRegex(self.cc("--help"), "^Usage: hostwarp-cc")
        self.assertRegex(self.cc("--version"), r"^hostwarp-cc \d+\.\d+\.\d+")

    def test_make_with_dependency_files(self):
        (self.folder / "Makefile").write_text(
            "app: main.o scale.o sum.o; $(NVCC) $^ -o $@ -L/usr/local/cuda/lib64 -lcudart_static\n"
            "%.o: %.cu; $(NVCC) -dc -O2 -MMD -MP -DFACTOR=3 -Xcompiler -Wall,-fPIC $< -o $@\n"
            "%.o: %.cpp; $(NVCC) -std=c++14 -c $<\n"
            "-include *.d\n"
        )
        self.succeed("make", f"NVCC={CC}")
        self.assertEqual(self.succeed("./app"), SUM)
        planned = self.succeed("make", "--dry-run", "--what-if=scale.h")
        self.assertEqual(re.findall(r"-o (\S+)", planned), ["scale.o", "sum.o", "app"])

    def test_libraries_and_device_linking(self):
        self.cc("-dc", "-Xcompiler=-fPIC", "-DFACTOR=3", "scale.cu", "sum.cu")
        self.cc("-c", "main.cpp")
        self.cc("-lib", "scale.o", "sum.o", "-o", "libparts.a")
        self.cc("-shared", "scale.o", "sum.o", "-o", "libwhole.so")
        self.cc("-dlink", "scale.o", "sum.o", "-o", "linked.o")
        for inputs in (
            ["-L.", "-lparts", "-lparts"],
            ["-L.", "-lwhole", "-Xlinker", "-rpath,."],
            ["linked.o", "libparts.a"],
        ):
            with self.subTest(inputs):
                self.assertEqual(self.cc("-run", "main.o", *inputs), SUM)
        self.assertRegex(
            self.call(CC, "main.o", "sum.o", cwd=self.folder).stderr, "scaled.*not defined"
        )

    def test_modules(self):
        self.cc("load_module.c", "-lcuda", "-o", "load")
        for kind in ("ptx", "cubin", "fatbin"):
            self.cc(f"-{kind}", "answer.cu")
            self.assertEqual(self.succeed("./load", f"answer.{kind}"), "42\n")
        # Never make this file again: it stands for what users have stored.
        self.assertEqual(self.succeed("./load", "answer_v1.module"), "42\n")

        text = (self.folder / "answer.ptx").read_text("ascii")
        self.assertRegex(text, r'\A[^\0"\\]+\Z')
        handled = f"// Generated.\n{text}".replace("\n", "\r\n")
        for changed, output in ((handled, "42\n"), (text[:-9], "-200\n"), (text[:60], "-200\n")):
            (self.folder / "answer.ptx").write_text(changed)
            self.assertEqual(self.succeed("./load", "answer.ptx"), output)

        sound = (self.folder / "answer.cubin").read_bytes()
        newer = sound[:8] + b"\xff" + sound[9:]
        for damaged in (sound[:20], sound[:-1], sound[:-9] + b"damaged!!", newer):
            (self.folder / "answer.ptx").write_bytes(damaged)
            self.assertEqual(self.succeed("./load", "answer.ptx"), "-200\n")  # Invalid image.


class Headers(CompilerTest):
    def test_ours_read_nothing_of_a_toolkit(self):
        include = PROJECT / "include"
        public = [*include.glob("*.h"), *include.glob("cooperative_groups/*.h")]
        # As with NVIDIA's, the legacy cublas.h cannot share a file with cublas_v2.h.
        public.remove(include / "cublas.h")
        text = "".join(f"#include <{path.relative_to(include)}>\n" for path in public)
        (self.folder / "all.cu").write_text(text)
        (self.folder / "legacy.cu").write_text("#include <cublas.h>\n")
        ours = {include, (BUILD / "toolkit/include/cccl").resolve()}
        for flags in (["-std=c++11", "-arch=sm_52"], ["-std=c++20", "-arch=sm_90"]):
            read = []
            for name in ("all", "legacy"):
                self.cc("-c", "-MD", *flags, f"{name}.cu")
                read += re.findall(r"/\S+", (self.folder / f"{name}.d").read_text())
            foreign = [path for path in read if ours.isdisjoint(Path(path).resolve().parents)]
            self.assertGreater(len(read), len(foreign))
            self.assertEqual([path for path in foreign if re.search("/local/|/cuda[-/]", path)], [])
        self.succeed(
            "g++",
            "-fsyntax-only",
            "-Wall",
            "-Werror",
            f"-I{include}",
            "-xc++",
            *(include / name for name in ("cuda_runtime.h", "cuda_fp8.h", "cuComplex.h")),
        )

    def test_short_macros_do_not_break_what_is_included_unasked(self):
        source = program("__global__ void k(T* out) { *out = N + M + K; }")
        self.assertEqual(self.output_of(source, "-DT=int,N=1,M=2,K=4"), "7")

    def test_a_toolkit_that_is_asked_for_must_exist(self):
        self.assert_refuses("no CUDA 13 toolkit", "--cuda-headers=/nowhere", "app.cu")


class Code(CompilerTest):
    def test_architectures(self):
        source = program("__global__ void k(int* out) { *out = __CUDA_ARCH_LIST__; }")
        several = [
            "-gencode",
            "arch=compute_120,code=sm_120",
            "--generate-code=arch=compute_86,code=[sm_86]",
        ]
        for flags, target in (([], "750"), (several, "860"), (["-arch", "sm_100"], "1000")):
            self.assertEqual(self.output_of(source, *flags), target)

    def test_a_family_of_architectures(self):
        source = program(
            """__global__ void k(int* out) {
            #ifdef __CUDA_ARCH_FAMILY_SPECIFIC__
              *out = __CUDA_ARCH_FAMILY_SPECIFIC__;
            #endif
            }"""
        )
        self.assertEqual(self.output_of(source, "-arch=sm_120f"), "1200")
        (self.folder / "a.out").unlink()
        self.assert_refuses("no GPU that Hostwarp emulates runs sm_121", "-arch=sm_121", "app.cu")

    def test_fusing_follows_the_flag(self):
        source = program(
            "__device__ float x = 4097, y = -16785408;"
            "__global__ void k(int* out) { *out = x * x + y; }"
        )
        self.assertEqual(self.output_of(source), "1")
        self.assertEqual(self.output_of(source, "--fmad=false"), "0")

    def test_source_as_windows_saves_it(self):
        source = program("// größe\n__global__ void k(int* out) { *out = LIMIT; }")
        (self.folder / "flags").write_bytes("\ufeff-D LIMIT=7\r\n".encode())
        self.assertEqual(
            self.output_of("\ufeff" + source.replace("\n", "\r\n"), "-optf", "flags"), "7"
        )

    def test_restrict_does_not_hide_other_threads_writes(self):
        kernel = """__global__ void k(int* __restrict__ out) {
          out[threadIdx.x] = 1;
          for (int round = 0; round < 3; ++round) {
            __syncthreads();
            const int next = out[threadIdx.x + 1];
            __syncthreads();
            out[threadIdx.x] += next;
          }
        }"""
        self.assertEqual(self.output_of(program(kernel, "<<<1, 64>>>")), "8")

    def test_an_access_needs_only_its_own_alignment(self):
        kernel = """struct alignas(32) Wide { int first; };
          __global__ void k(int* out) {
            out[1] = 6; *out = reinterpret_cast<volatile Wide*>(out + 1)->first; }"""
        self.assertEqual(self.output_of(program(kernel)), "6")

    def test_built_in_math_is_the_device_library(self):
        kernel = """__device__ float x = 1000;
          __global__ void k(int* out) { *out = __builtin_log10f(x) + __builtin_fmodf(x, 7); }"""
        self.assertEqual(self.output_of(program(kernel)), "9")


class Refusals(CompilerTest):
    def test_bad_command_lines(self):
        self.assert_refuses("^hostwarp: unknown flag '-fPIC'.*-Xcompiler", "-fPIC", "app.cu")
        self.assert_refuses("^hostwarp: unknown flag '-traditional'", "-t2", "-traditional", "a.cu")
        self.assert_refuses("^hostwarp: -arch=volta: .*sm_90", "-arch=volta", "app.cu")
        self.assert_refuses("^hostwarp: -o: it needs a value", "app.cu", "-o")
        self.assert_refuses("^hostwarp: notes.txt: unknown kind", "notes.txt")
        self.assert_refuses("^hostwarp: no input files", "-O2")
        self.assert_refuses("both an input and the output", "-ptx", "app.cu", "-o", "app.cu")
        self.assert_refuses("include one another", "-optf", "app.cu", source="-optf app.cu")

    def test_what_nvcc_would_not_build(self):
        sources = {
            "app.cu:1:.*undeclared identifier 'x'": "__global__ void k() { x = 1; }",
            "f.*not defined.*-rdc": "__device__ void f(); __global__ void k() { f(); }",
            "49156 bytes of static shared": (
                "__global__ void k() { volatile __shared__ int a[12289]; a[threadIdx.x] = 0; }"
            ),
            "65540 bytes of constant": "__constant__ int table[16385];",
            "initialization is not supported": "__global__ void k() { __shared__ int a = 1; }",
        }
        for message, source in sources.items():
            with self.subTest(message):
                self.assert_refuses(message, "-c", "app.cu", source=source)


if __name__ == "__main__":
    main()
