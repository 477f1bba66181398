"""What the suites beside this file share."""

import atexit
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).resolve().parent / "programs"
PROJECT = PROGRAMS.parents[2]
BUILD = Path(os.environ.get("HOSTWARP_BUILD", PROJECT / "build"))
HOSTWARP = BUILD / "bin/hostwarp"
COMPILER = "libexec/hostwarp/hostwarp-compiler"
PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
TWICE, THRICE = "999000\n", "1498500\n"  # What programs/probe.cu prints for these steps.
LIBRARY_FLAGS = ["-lcublas", "-lcublasLt", "-lcufft", "-lcurand", "-lcusolver", "-lcusparse"]
EACH_LIBRARY = "5 6 7 2 80000000\n"  # What programs/each_library.c prints.

Command = Sequence[str | Path]
Result = subprocess.CompletedProcess[str]


def new_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="hostwarp-test-"))
    folder.chmod(0o755)
    atexit.register(shutil.rmtree, folder)
    return folder


def require(*command: str | Path, **options: Any) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return str(result.stdout)


@functools.cache
def built(*command: str | Path) -> Path:
    output = new_folder() / ("probe.o" if "-c" in command else "probe")
    require(*command, "-o", output)
    return output


def probe_object(code: str = "compute_90") -> Path:
    target = f"-gencode=arch=compute_90,code={code}"
    return built("nvcc", target, "-Xcompiler=-fPIC", "-c", PROGRAMS / "probe.cu")


def probe(*link_flags: str) -> Path:
    return built("nvcc", PROGRAMS / "main.c", probe_object(), *link_flags)


def copy_of_product(name: str = "copy") -> Path:
    copy = new_folder() / name
    for part in ("bin", "lib", "libexec"):
        shutil.copytree(BUILD / part, copy / part, symlinks=True)
    return copy


def product_with_compiler(script: str) -> Path:
    """The script stands in for the compiler, and finds the real one in $real."""
    product = copy_of_product()
    (product / COMPILER).write_text(f"#!/bin/sh\nreal='{BUILD / COMPILER}'\n{script}\n")
    return product


class Test(unittest.TestCase):
    """Each test has an empty kernel cache of its own."""

    def setUp(self) -> None:
        self.cache = new_folder() / "cache"
        self.env = os.environ | {"HOSTWARP_CACHE_DIR": str(self.cache)}

    def start(self, command: Command, **options: Any) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, env=self.env, **options
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: subprocess.Popen[str], text: str = "") -> Result:
        output, errors = process.communicate(text, timeout=120)
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def call(self, *command: str | Path, **options: Any) -> Result:
        return self.finish(self.start(command, **options))

    def hostwarp(self, *arguments: str | Path, **options: Any) -> Result:
        return self.call(HOSTWARP, *arguments, **options)

    def assert_prints(self, result: Result, output: str) -> None:
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, output, ""))

    def cached_kernels(self) -> list[Path]:
        entries = sorted(self.cache.glob("*/*.so"))
        return [entry for entry in entries if entry.read_bytes().startswith(b"\x7fELF")]


def main(*needed_programs: str) -> None:
    for program in needed_programs:
        if not shutil.which(program):
            print(f"skipped: these tests need {program}")
            sys.exit(77)
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
