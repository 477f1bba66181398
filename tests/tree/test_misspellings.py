#!/usr/bin/env python3
"""A misspelt name fails the build. The arguments are the compiler and its flags."""

import subprocess
import sys
import unittest

COMPILER = sys.argv[1:]


def errors_in(source):
    command = [*COMPILER, "-fsyntax-only", "-x", "c++", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else ""


class Misspellings(unittest.TestCase):
    def check(self, template, right, wrong, complaint):
        self.assertEqual(errors_in(template.replace("WORD", right)), "")
        self.assertIn(complaint, errors_in(template.replace("WORD", wrong)))

    def test_ptx_modifier(self):
        source = """#include "ptx/forms.h"
            bool test(const hostwarp::ptx::Form& form) { return form.has("WORD"); }"""
        self.check(source, "satfinite", "satfinit", "thisWordIsNotInInstructionsDef")

    def test_ptx_opcode(self):
        source = """#include "ptx/body.h"
            bool test(const hostwarp::ptx::Instruction& one) { return one.is("WORD"); }"""
        self.check(source, "shfl", "bfly", "thisWordIsNotInInstructionsDef")

    def test_api_function(self):
        source = """#include "api/entry.h"
            namespace hostwarp::api { HOSTWARP_API(WORD, CUstream) {} }"""
        self.check(source, "cuStreamSynchronize", "cuStreamSynchronise", "cuStreamSynchronise")

    def test_old_name_of_an_api_function(self):
        source = """#include "api/entry.h"
            namespace hostwarp::api {
            HOSTWARP_API(cuStreamDestroy, CUstream) {}
            HOSTWARP_OLD_NAME(WORD, cuStreamDestroy);
            }"""
        self.check(source, "cuStreamDestroy", "cuStreamDestory", "cuStreamDestory")

    def test_library_function(self):
        source = """#include "libraries/entry.h"
            namespace hostwarp::libraries::cublas {
            void body() {}
            HOSTWARP_DEFINE_UNDECLARED(WORD, body);
            }"""
        self.check(source, "cublasShutdown", "cublasShutDown", "cublasShutDown")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
