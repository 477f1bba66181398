"""Each way by which a program comes to our cuBLAS, cuFFT, cuRAND, cuSOLVER and cuSPARSE."""

import re
import shutil
import sys
from pathlib import Path

from support import (
    BUILD,
    EACH_LIBRARY,
    LIBRARY_FLAGS,
    PROGRAMS,
    Test,
    built,
    main,
    new_folder,
    require,
)

LIB = BUILD / "lib"
SOURCE = PROGRAMS / "each_library.c"


def toolkit():
    return Path(shutil.which("nvcc")).resolve().parents[1]


def linked_with_nvidias(*flags):
    return built("nvcc", built("nvcc", "-c", SOURCE), *LIBRARY_FLAGS, *flags)


def compiled(code, *flags):
    source = new_folder() / "source.c"
    source.write_text(code)
    return built("gcc", "-O2", source, *flags)


def stand_in(soname, *functions):
    """A library with that name, whose functions and constructor must never run."""
    bodies = [f"int {name}() {{ __builtin_trap(); }}" for name in functions]
    bodies += ["__attribute__((constructor)) void start() { __builtin_trap(); }"]
    library = compiled("\n".join(bodies), "-shared", f"-Wl,-soname={soname}")
    return library.rename(library.with_name(soname))


class WaysIn(Test):
    def python(self, code, *arguments):
        prelude = "import ctypes, sys; number = ctypes.c_int(); "
        return self.hostwarp("run", sys.executable, "-c", prelude + code, *arguments)

    def test_the_library_path(self):
        self.assert_prints(self.hostwarp("run", linked_with_nvidias()), EACH_LIBRARY)

    def test_an_rpath_to_nvidias(self):
        program = linked_with_nvidias(f"-Xlinker=--disable-new-dtags,-rpath={toolkit()}/lib64")
        self.assert_prints(self.hostwarp("run", program), EACH_LIBRARY)
        self.assertIn("cuFFT calls go to Hostwarp's", self.hostwarp("doctor", program).stdout)

    def test_linking_ours_reaches_a_static_runtime_too(self):
        program = linked_with_nvidias(f"-L{LIB}", f"-Xlinker=--disable-new-dtags,-rpath={LIB}")
        self.assert_prints(self.call(program), EACH_LIBRARY)

    def test_a_library_that_is_linked_statically(self):
        program = built("nvcc", PROGRAMS / "static_library.c", "-Xcompiler=-O2")
        self.assert_prints(self.hostwarp("run", program), "0 13\n")

    def test_a_full_path_opens_ours_instead(self):
        code = (
            "ctypes.CDLL(sys.argv[1]).cublasGetProperty(0, ctypes.byref(number)); "
            "print(number.value, sys.argv[1] in open('/proc/self/maps').read())"
        )
        for major in (12, 13):
            path = stand_in(f"libcublas.so.{major}", "cublasGetProperty")
            self.assert_prints(self.python(code, path), f"{major} False\n")

    def test_other_libraries_still_open_by_their_callers_search_path(self):
        plugin = compiled("", "-shared")
        code = f'#include <dlfcn.h>\nint main() {{ return !dlopen("{plugin.name}", RTLD_NOW); }}'
        program = compiled(code, f"-Wl,--enable-new-dtags,-rpath={plugin.parent}")
        self.assert_prints(self.hostwarp("run", program), "")

    def test_a_function_of_a_later_release_is_refused(self):
        library = stand_in("libcufft.so.12", "cufftNewest")
        code = "int cufftNewest(); int main() { return cufftNewest(); }"
        rpath = f"-Wl,--disable-new-dtags,-rpath={library.parent}"
        result = self.hostwarp("run", compiled(code, library, rpath))
        self.assertEqual(result.returncode, 16)
        self.assertIn("release of cuFFT is not supported", result.stderr)

    def test_a_missing_function_names_itself_once(self):
        result = self.python(
            "f = ctypes.CDLL('libcusolver.so.11').cusolverRfCreate; print(f(), f())"
        )
        self.assertEqual(result.stdout, "9 9\n")
        self.assertRegex(result.stderr, r"^hostwarp: cusolverRfCreate is not supported.*\n$")

    def test_calls_are_traced(self):
        self.env["HOSTWARP_LOG"] = "1"
        log = self.hostwarp("run", linked_with_nvidias()).stderr
        self.assertRegex(log, r"cublasSnrm2_v2\((\w+=)?0x\w+, (\w+=)?2, .*\) = 0\n")


class Privacy(Test):
    def test_they_export_nothing_and_need_only_the_c_library(self):
        for name in ("cublas", "cufft", "curand", "cusolver", "cusparse", "nccl", "nvml"):
            library = LIB / f"libhostwarp_{name}.so"
            self.assertEqual(require("nm", "--dynamic", "--defined-only", library), "")
            needs = re.findall(r"Shared library: \[(.*)\]", require("readelf", "-d", library))
            for needed in needs:
                self.assertRegex(needed, r"^(lib(hostwarp_|hwt|[cm]\.so|gcc_s)|ld-linux)", name)


if __name__ == "__main__":
    main("nvcc")
