"""hostwarp-cc takes the source that nvcc takes, and refuses what it commonly refuses."""

from support import main
from test_hostwarp_cc import PROGRAMS, CompilerTest, program
from without_toolkit import CC

RELAXED, EXTENDED = "--expt-relaxed-constexpr", "--extended-lambda"
# A line each.
NEED_A_FLAG = [
    (RELAXED, "constexpr int half(int x) { return x / 2; } __global__ void a() { half(4); }"),
    (RELAXED, "__device__ int b(int x) { return std::min(x, 3); }"),
    (RELAXED, "__global__ void c(float* x) { *x = std::numeric_limits<float>::max(); }"),
    (EXTENDED, "void d() { auto one = [] __device__ { return 1; }; }"),
    (EXTENDED, "void e() { auto same = [] __host__ __device__(auto x) { return x; }; }"),
]
LAUNCH = "k<<<1, 1>>>([] __device__ {});"
MISTAKES = [
    ("mark it __device__", "void a() { k<<<1, 1>>>(std::make_tuple([] {})); }"),
    ("outside the function", "void b() { struct Local {}; k<<<1, 1>>>(1, Local()); }"),
    ("constructor", f"struct C {{ C() {{ {LAUNCH} }} }};"),
    ("not public", f"class D {{ void launch() {{ {LAUNCH} }} }};"),
    ("deduced", f"auto e() {{ {LAUNCH} }}"),
    ("__constant__", "constexpr int t[] = {1, 2}; __global__ void f(int* x) { *x = t[*x]; }"),
    ("cannot be a member", "struct G { static __global__ void g() {} };"),
]
STANDARD_HEADERS = "-include=algorithm,limits,utility"


class Accepted(CompilerTest):
    def test_what_clang_alone_refuses(self):
        for flags in ([], ["-G"]):
            self.assertEqual(self.cc("-run", PROGRAMS / "dialect.cu", *flags), "done\n")

    def test_what_crosses_sides_and_never_runs_there(self):
        for flags in ([], ["-G"], ["-rdc=true"]):
            self.assertEqual(self.cc("-run", PROGRAMS / "sides.cu", RELAXED, *flags), "done\n")

    def test_a_call_that_does_run_on_the_wrong_side_names_its_function(self):
        self.cc(PROGRAMS / "sides.cu", RELAXED)
        for side, message in {
            "host": r"OnDevice::operator\(\).*the host calls no __device__ function",
            "device": r"OnHost::operator\(\).*the device calls no __host__ function",
        }.items():
            result = self.call("./a.out", side, cwd=self.folder)
            self.assertNotEqual(result.returncode, 0)
            self.assertRegex(result.stdout + result.stderr, message)

    def test_flags_that_are_meant_for_gcc(self):
        kernel = """struct Tag; class Tag {};  // Only clang warns of this.
          __global__ void k(int* out) { *out = 6; }"""
        flags = "-Xcompiler=-Wall,-Werror,-fcf-protection,-fno-gnu-unique,-ftree-loop-distribution"
        self.assertEqual(self.output_of(program(kernel), flags), "6")

    def test_templates_that_gcc_compiled_link(self):
        declaration = """#include <type_traits>
          template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> T twice(T x)"""
        (self.folder / "twice.cpp").write_text(
            declaration + " { return 2 * x; } template int twice(int);"
        )
        self.succeed("g++", "-c", "twice.cpp")
        source = declaration + '; int main() { printf("%d", twice(4)); }'
        self.assertEqual(self.output_of(source, "twice.o"), "8")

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

    def test_the_parameters_of_cutlass_stay_out_of_local_memory(self):
        kernel = """struct Parameters { int words[64]; };
          __global__ void look(CUTLASS_GRID_CONSTANT const Parameters all, int* out) {
            asm volatile("{ .reg .pred p; isspacep.local p, %1; selp.u32 %0, 1, 2, p; }"
                         : "=r"(*out) : "l"(&all));
          }
          __global__ void k(int* out) { look<<<1, 1>>>({}, out); }"""
        self.assertEqual(self.output_of(program(kernel), "-rdc=true"), "2")

    def test_inline_ptx_that_is_never_assembled_or_never_launched(self):
        kernels = """__global__ void unsupported(int* all) {
            asm volatile("multimem.st.global.b32 [%0], 0;" : : "l"(all));
          }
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

    def test_a_call_from_one_side_to_the_other(self):
        functions = "int h(); __device__ int d(); struct D { __device__ D(); };"
        for caller, callee in {
            "__global__ void k() { h(); }": "__host__ function 'h'",
            "__global__ void k() { [] { h(); }(); }": "__host__ function 'h'",
            "inline void unused() { d(); }": "__device__ function 'd'",
            "void f() { D object; }": "__device__ function 'D'",
        }.items():
            with self.subTest(caller):
                self.assert_refuses(callee, "-c", "app.cu", source=functions + caller)

    def test_common_mistakes(self):
        kernel = "template <class... F> __global__ void k(F...) {} "
        source = kernel + "\n".join(text for _, text in MISTAKES)
        lines = [rf"app.cu:{line}:.*{message}" for line, (message, _) in enumerate(MISTAKES, 1)]
        (self.folder / "app.cu").write_text(source)
        messages = self.call(CC, "-c", "-include=tuple", EXTENDED, "app.cu", cwd=self.folder).stderr
        for line in lines:
            self.assertRegex(messages, line)

    def test_an_exception_in_a_template(self):
        source = """template <class T> __host__ __device__ void check(T x) { if (x) throw 1; }
          __global__ void k(int x) { check(x); }"""
        self.assert_refuses("device code throws", "-c", "app.cu", source=source)

    def test_a_shuffle_with_no_mask(self):
        source = "__global__ void k(int* x) { *x = __shfl_down(*x, 1); }"
        self.assert_refuses("undeclared identifier '__shfl_down'", "-c", "app.cu", source=source)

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
