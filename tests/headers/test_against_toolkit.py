#!/usr/bin/env python3
"""Holds our host API headers against the toolkit's: layouts, values, signatures and symbols.

Every fact that our headers declare becomes a line of one program, which is built against each set
of headers. Both builds must print the same.

usage: test_against_toolkit.py CLANG OUR_INCLUDE TOOLKIT_INCLUDE
"""

import difflib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CLANG, OURS, TOOLKIT = sys.argv[1:]
HEADERS = "".join(
    f"#include <{name}.h>\n"
    for name in ("cudaTypedefs", "cudaEGL", "cuda_runtime_api", "cuda_gl_interop", "library_types")
)
API_NAME = re.compile(
    r"(cu|CU|lib|dim3|u?(char|short|int|long|longlong)\d(_\d+a)?$|(float|double)\d)"
)
PER_THREAD = "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"
PRELUDE = """
#include <stdio.h>
#include <typeinfo>
#define TEXT(x) #x
#define VALUE(...) printf("%s = %lld\\n", #__VA_ARGS__, (long long)(__VA_ARGS__));
#define TYPE(T) VALUE(sizeof(T)) VALUE(alignof(T))
#define FIELD(T, field) VALUE(__builtin_offsetof(T, field)) VALUE(sizeof(((T*)0)->field))
#define FUNCTION(f) printf("%s is %s, %s\\n", #f, TEXT(f), typeid(f).name());
"""


def clang(source, include, *options):
    command = [CLANG, "-x", "c++", "-w", f"-I{include}", *options, "-"]
    return subprocess.run(
        command, input=source, text=True, check=True, stdout=subprocess.PIPE
    ).stdout


def declarations(node):
    for child in node.get("inner", []):
        if child["kind"] == "LinkageSpecDecl":
            yield from declarations(child)
        elif not child.get("isImplicit"):
            yield child


def fields(record, prefix=""):
    """The path of each field, also within unnamed structs and unions."""
    nested = None
    for member in record.get("inner", []):
        if member["kind"] == "CXXRecordDecl" and member.get("completeDefinition"):
            nested = member
        elif member["kind"] == "FieldDecl" and not member.get("isBitfield"):
            name = member.get("name")
            if name:
                yield prefix + name
            if nested:
                yield from fields(nested, f"{prefix}{name}." if name else prefix)
            nested = None


def facts():
    tree = json.loads(clang(HEADERS, OURS, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    functions, record = set(), None
    for node in declarations(tree):
        name, kind = node.get("name", ""), node["kind"]
        if kind == "EnumDecl":
            constants = (constant.get("name", "") for constant in node.get("inner", []))
            yield from (f"VALUE({constant})" for constant in constants if constant)
        elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
            record = node
            if API_NAME.match(name):
                yield f"TYPE({name})"
        elif kind == "TypedefDecl" and API_NAME.match(name):
            yield f"TYPE({name})"
        elif kind == "TypedefDecl" and name.startswith("PFN_"):
            yield f"FUNCTION({name})"
        elif kind == "FunctionDecl" and API_NAME.match(name):
            functions.add(re.sub(r"_v\d$", "", name))
        if record and API_NAME.match(name):  # The struct's tag, or else its first typedef.
            yield from (f"FIELD({name}, {path})" for path in fields(record))
        if name:
            record = None
    yield from (f"FUNCTION({name})" for name in sorted(functions))
    for name, value in re.findall(r"#define (\w+) (.+)", clang(HEADERS, OURS, "-E", "-dM")):
        names_type = value in ("cudaLaunchAttributeID", "cudaLaunchAttributeValue")
        if re.match(r"CU|cuda", name) and name not in functions and not names_type:
            yield f"VALUE({name})"


def output(program, include, *options):
    with tempfile.TemporaryDirectory() as folder:
        executable = Path(folder) / "facts"
        clang(program, include, *options, "-o", executable)
        return subprocess.run([executable], text=True, check=True, stdout=subprocess.PIPE).stdout


def main():
    program = HEADERS + PRELUDE + "int main() {\n" + "\n".join(facts()) + "\n}\n"
    for options in ([], [PER_THREAD]):
        theirs, ours = (
            output(program, include, *options).splitlines() for include in (TOOLKIT, OURS)
        )
        if len(ours) < 3000:
            sys.exit(f"only {len(ours)} facts were found in our headers")
        if ours != theirs:
            sys.exit(
                "\n".join(difflib.unified_diff(theirs, ours, "toolkit", "ours", n=0, lineterm=""))
            )
        print(f"{len(ours)} facts agree", *options)
    clang(HEADERS, OURS, "-x", "c", "-std=c99", "-fsyntax-only")


main()
