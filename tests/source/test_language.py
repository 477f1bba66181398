"""hostwarp-cc takes the source that nvcc takes, and refuses what it commonly refuses."""

from support import main
from test_hostwarp_cc import PROGRAMS, CompilerTest, program

RELAXED, EXTENDED = "--expt-relaxed-constexpr", "--extended-lambda"
# A line each.
NEED_A_FLAG = [
    (RELAXED, "constexpr int half(int x) { return x / 2; } __global__ void a() { half(4); }"),
    (RELAXED, "__device__ int b(int x) { return std::min(x, 3); }"),
    (RELAXED, "__global__ void c(float* x) { *x = std::numeric_limits<float>::max(); }"),
    (EXTENDED, "void d() { auto one = [] __device__ { return 1; }; }"),
    (EXTENDED, "void e() { auto same = [] __host__ __device__(auto x) { return x; }; }"),
]
STANDARD_HEADERS = "-include=algorithm,limits,utility"


class Accepted(CompilerTest):
    def test_what_clang_alone_refuses(self):
        for flags in ([], ["-G"]):
            self.assertEqual(self.cc("-run", PROGRAMS / "dialect.cu", *flags), "done\n")

    def test_openmp_with_any_host_compiler(self):
        sources = [PROGRAMS / "parallel.cu", PROGRAMS / "thread_number.cpp"]
        for flags in ([], ["-ccbin=g++"]):
            self.assertEqual(self.cc("-run", "-Xcompiler=-fopenmp", *sources, *flags), "3 3\n")

    def test_constexpr_functions_that_need_no_flag(self):
        kernel = """constexpr int twice(int x) { return 2 * x; }
          __device__ constexpr int thrice(int x) { return 3 * x; }
          struct Box { constexpr Box(int value) : value(value) {} int value; };
          template <int Count> __device__ int given() { return Count; }
          __global__ void k(int* out) {
            constexpr int two = twice(1);
            int four[twice(2)] = {};
            Box box(std::abs(-warpSize));
            if constexpr (twice(1) == 2) box = std::move(box);
            *out = two + sizeof four + given<twice(3)>() + thrice(box.value) + [] { return 1; }();
          }"""
        self.assertEqual(self.output_of(program(kernel), STANDARD_HEADERS), "121")

    def test_inline_ptx_that_is_never_assembled_or_never_launched(self):
        kernels = """__global__ void unsupported() { asm volatile("wgmma.fence.sync.aligned;"); }
          __device__ void maybe(bool wanted) { if (wanted) asm volatile("no.such.thing;"); }
          __global__ void k(int* out) { maybe(false); *out = 5; }"""
        self.assertEqual(self.output_of(program(kernels), "-arch=sm_90a"), "5")


class Refused(CompilerTest):
    def test_what_needs_a_flag(self):
        source = "\n".join(text for _, text in NEED_A_FLAG)
        lines = [rf"app.cu:{line}:.*add {flag}\n" for line, (flag, _) in enumerate(NEED_A_FLAG, 1)]
        command = ["-c", STANDARD_HEADERS, "app.cu"]
        self.assert_refuses("(?s:.*)".join(lines), *command, source=source)
        self.cc(*command, RELAXED, EXTENDED)

    def test_inline_ptx_that_cannot_assemble(self):
        statements = {
            r"in k\(\), inline PTX 'no.such.thing;'": 'asm volatile("no.such.thing;");',
            "expected": 'asm volatile("mov.u32 [;");',
            "sm_80": 'asm volatile("cp.async.wait_all;");',
            "join them": 'asm volatile("bra OVER;"); asm volatile("OVER:");',
        }
        for message, statement in statements.items():
            with self.subTest(message):
                source = f"__global__ void k() {{ {statement} }}"
                self.assert_refuses(message, "-ptx", "-arch=sm_75", "app.cu", source=source)

    def test_a_shared_object_with_an_initial_value(self):
        source = "struct A { __device__ A(int) {} }; __global__ void k() { __shared__ A a(1); }"
        self.assert_refuses("error: .*__shared__", "-ptx", "app.cu", source=source)


if __name__ == "__main__":
    main()
