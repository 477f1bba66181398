"""Users' projects, built against our package, with our toolchain file and by `hostwarp build`."""

from support import BUILD, EACH_LIBRARY, HOSTWARP, LIBRARY_FLAGS, PROGRAMS, main
from without_toolkit import HERE, TestWithoutToolkit

TOOLCHAIN = f"--toolchain={BUILD}/lib/cmake/Hostwarp/HostwarpToolchain.cmake"


class Projects(TestWithoutToolkit):
    def assert_passes(self, project, tests, *settings):
        self.succeed("cmake", "-S", HERE / "projects" / project, "-B", ".", *settings)
        self.succeed("cmake", "--build", ".")
        self.assertIn(
            f"0 tests failed out of {tests}", self.succeed("ctest", "--output-on-failure")
        )

    def test_the_package(self):
        self.assert_passes("package", 3, "-GNinja", f"-DCMAKE_PREFIX_PATH={BUILD}")

    def test_an_unchanged_cuda_project(self):
        self.assert_passes("cuda_language", 4, TOOLCHAIN, "-DCMAKE_CUDA_ARCHITECTURES=native")

    def test_a_project_that_uses_the_old_module_and_finds_cccl(self):
        self.assert_passes("find_cuda", 1, TOOLCHAIN)

    def test_a_makefile_that_names_nvcc_and_links_with_gcc(self):
        (self.folder / "Makefile").write_text(
            f"VPATH = {HERE / 'programs'}\n"
            "app: main.o scale.o sum.o linked.o;"
            " g++ $^ -o $@ -L$(CUDA_HOME)/lib64 -lcudart_static\n"
            "linked.o: scale.o sum.o; $(CUDA_PATH)/bin/nvcc -dlink $^ -o $@\n"
            "%.o: %.cu; nvcc -dc -DFACTOR=3 $< -o $@\n"
            "%.o: %.cpp; g++ -include cuda_runtime.h -c $<\n"
        )
        self.succeed(HOSTWARP, "build", "make", "-j2")
        self.assertEqual(self.succeed("./app"), "14850\n")

    def test_the_libraries_by_either_name_with_nvcc_and_gcc(self):
        static = [f"{flag}_static" for flag in LIBRARY_FLAGS] + ["-lculibos"]
        for compiler, flags in (("nvcc", LIBRARY_FLAGS), ("gcc", [*static, "-lcudart"])):
            self.succeed(HOSTWARP, "build", compiler, PROGRAMS / "each_library.c", *flags)
            self.assertEqual(self.succeed("./a.out"), EACH_LIBRARY)

    def test_cmake_under_hostwarp_build(self):
        self.succeed(HOSTWARP, "build", "cmake", "-S", HERE / "projects/cuda_language", "-B", ".")
        self.succeed("cmake", "--build", ".", "--target", "sum")
        self.assertEqual(self.succeed("./sum"), "14850\n")


if __name__ == "__main__":
    main()
