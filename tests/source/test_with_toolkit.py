"""hostwarp-cc and the toolchain file, with a toolkit's headers and libraries."""

from support import BUILD, Test, built, main, new_folder, require
from test_hostwarp_cc import PROGRAMS, program
from test_language import NEED_A_FLAG, STANDARD_HEADERS
from without_toolkit import CC, HERE


class WithToolkit(Test):
    def test_nvcc_agrees_on_the_language(self):
        built("nvcc", "-c", PROGRAMS / "dialect.cu")
        source = new_folder() / "app.cu"
        source.write_text("\n".join(text for _, text in NEED_A_FLAG))
        messages = self.call("nvcc", "-ptx", STANDARD_HEADERS, source, cwd=source.parent).stderr
        for line, (flag, _) in enumerate(NEED_A_FLAG, 1):
            self.assertRegex(messages, rf"app.cu\({line}\): error: .*{flag}")

    def test_extended_lambdas_with_libcudacxx_and_new(self):
        source = new_folder() / "app.cu"
        kernel = """#include <cuda/std/functional>
          __global__ void k(int* out) {
            int* made = new int(4);
            *out = cuda::std::invoke([=] __device__ { return *made + 1; });
          }"""
        source.write_text(program(kernel))
        self.assert_prints(self.call(built(CC, "--extended-lambda", source)), "5")

    def test_a_program_that_uses_nvrtc_runs_by_itself(self):
        application = built(CC, PROGRAMS / "compile_at_run_time.cpp", "-lnvrtc")
        self.assert_prints(self.call(application), "42\n")

    def test_cmake_finds_the_other_libraries(self):
        folder = new_folder()
        toolchain = f"--toolchain={BUILD}/lib/cmake/Hostwarp/HostwarpToolchain.cmake"
        require("cmake", "-S", HERE / "projects/toolkit", "-B", folder, toolchain)
        require("cmake", "--build", folder)
        self.assertIn("0 tests failed out of 1", self.call("ctest", cwd=folder).stdout)


if __name__ == "__main__":
    main("nvcc")
