"""Users' CMake projects, built against our package and with our toolchain file."""

from support import BUILD, main
from without_toolkit import HERE, TestWithoutToolkit

PACKAGE = BUILD / "lib/cmake/Hostwarp"


class Projects(TestWithoutToolkit):
    def assert_passes(self, project, tests, *settings):
        self.succeed("cmake", "-S", HERE / "projects" / project, "-B", ".", *settings)
        self.succeed("cmake", "--build", ".")
        self.assertIn(
            f"0 tests failed out of {tests}", self.succeed("ctest", "--output-on-failure")
        )

    def test_the_package(self):
        self.assert_passes("package", 2, "-GNinja", f"-DCMAKE_PREFIX_PATH={BUILD}")

    def test_an_unchanged_cuda_project(self):
        toolchain = f"--toolchain={PACKAGE}/HostwarpToolchain.cmake"
        self.assert_passes("cuda_language", 3, toolchain, "-DCMAKE_CUDA_ARCHITECTURES=native")


if __name__ == "__main__":
    main()
