#!/usr/bin/env python3
"""Holds the headers of our replacement libraries against the toolkit's.

Each function, constant and alias that one of ours declares is stated again after the toolkit's
header of that name, where the compiler rejects any that differs.

usage: test_libraries_against_toolkit.py CLANG OUR_INCLUDE TOOLKIT_INCLUDE HEADER...
"""

import re
import subprocess
import sys

CLANG, OURS, TOOLKIT, *HEADERS = sys.argv[1:]
NAME = r"(?i:cublas|cusolver|cusparse|cufft|curand|nccl)\w+"
# Ours names an earlier release on purpose.
NCCL_RELEASE = ("NCCL_MINOR", "NCCL_PATCH", "NCCL_VERSION_CODE")
PROTOTYPE = re.compile(rf"(?<=[;{{}}]) ?(?! |return|typedef)([\w *]+[ *])({NAME})\s*(\([^()]*\));")


def clang(source, include, *options):
    command = [CLANG, "-x", "c++", "-w", f"-I{include}", *options, "-"]
    return subprocess.run(
        command, input=source, text=True, check=True, stdout=subprocess.PIPE
    ).stdout


def facts(source):
    text = " ".join(clang(source, OURS, "-E", "-P").split())
    for result, name, parameters in PROTOTYPE.findall(text):
        yield f"namespace exists {{ using ::{name}; }}"
        yield f'extern "C" {result}{name}{parameters};'
    for name, value in re.findall(rf"[{{,] ({NAME}) = (-?\w+)(?= ?[,}}])", text):
        yield f"static_assert({name} == {value});"
    for name, value in re.findall(rf"#define ({NAME}) (\w+)\n", clang(source, OURS, "-E", "-dM")):
        if name in NCCL_RELEASE:
            continue
        if value[0].isdigit():
            yield f"static_assert({name} == {value});"
        else:
            yield f"#ifndef {name}\n#error {name} is no alias\n#endif"


for header in HEADERS:
    source = f"#include <{header}>\n"
    lines = list(facts(source))
    if len(lines) < 20:
        sys.exit(f"only {len(lines)} facts were found in {header}")
    clang(source + "\n".join(lines) + "\n", TOOLKIT, "-fsyntax-only")
    clang(source, OURS, "-x", "c", "-std=c99", "-fsyntax-only")
    print(f"{header}: {len(lines)} facts agree")
