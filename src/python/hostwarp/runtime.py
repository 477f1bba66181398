"""Hostwarp's runtime, as src/api/operators/entries.cpp offers it."""

from __future__ import annotations  # pytest loads this under any Python.

import ctypes
import enum
import itertools
import os
import sys
import traceback
from array import array
from collections.abc import Callable
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

PREFIX = os.path.normpath(os.path.join(os.path.dirname(__file__), *[".."] * 4))
_LIBRARY = os.path.join(PREFIX, "lib", "libhostwarp_core.so")
_may_wait, _never_waits = ctypes.CDLL(_LIBRARY), ctypes.PyDLL(_LIBRARY)


def function(name: str, result: Any, *parameters: Any, waits: bool = False) -> Callable[..., Any]:
    """One that never waits keeps the interpreter's lock, which is quicker."""
    found = (_may_wait if waits else _never_waits)[f"hostwarp_{name}"]
    found.restype, found.argtypes = result, parameters
    return found


class Rehearsed(enum.IntEnum):
    NO_WORK = 0
    DROPPED_WORK = 1
    CUT_SHORT = 2


class Turn(enum.IntEnum):
    """When an operator is computed. Any positive number is a CUDA error instead."""

    NOW = 0
    NOW_IF_DECLARED = -1
    LATER = -2


class Use(enum.IntEnum):
    """As abi::MemoryUse."""

    READ = 1
    WRITE = 2
    UPDATE = 3
    GLANCE = 4


begin_rehearsal = function("begin_rehearsal", None)
end_rehearsal = function("end_rehearsal", c_int)
locate = function("locate", c_uint64, c_int, c_uint64, c_uint64)
await_turn = function("await_turn", c_int, c_int, c_void_p, c_bool, waits=True)
fail_operator = function("fail_operator", c_int, c_int, c_char_p, c_char_p)
detach_interpreter = function("detach_interpreter", None, waits=True)
_forgotten_computation = function("forgotten_computation", c_uint64)
_submit_operator = function(
    "submit_operator",
    c_int,
    *(c_int, c_void_p, c_char_p, c_void_p, c_size_t, c_uint64, c_char_p, c_char_p, c_int),
    waits=True,
)
_is_checking = bool(os.environ.get("HOSTWARP_CHECK"))

_computations: dict[int, Callable[[], object]] = {}
_numbers = itertools.count(1)
_compute = ctypes.CFUNCTYPE(None, c_uint64)(lambda number: _computations[number]())


def attach_interpreter() -> None:
    python = ctypes.pythonapi
    calls = (
        _compute,
        python.PyGILState_Check,
        python.PyEval_SaveThread,
        python.PyEval_RestoreThread,
    )
    addresses = (c_void_p * len(calls))(*(ctypes.cast(call, c_void_p) for call in calls))
    function("attach_interpreter", None, c_void_p)(addresses)


def submit_operator(
    device: int,
    stream: int,
    name: bytes,
    operands: list[int],
    computation: Callable[[], object] | None,
) -> int:
    """Returns a CUDA error. Without a computation it only declares the operands, and waits."""
    number = 0
    if computation:
        while forgotten := _forgotten_computation():
            del _computations[forgotten]
        number = next(_numbers)
        _computations[number] = computation
    packed = array("q", operands)
    return int(_submit_operator(device, stream, name, *packed.buffer_info(), number, *_caller()))


def _caller() -> tuple[bytes | None, bytes | None, int]:
    """The function, file and line for the checker's reports: the program's own, if any."""
    for frame, line in traceback.walk_stack(sys._getframe()) if _is_checking else ():
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in ("hostwarp", "torch"):
            code = frame.f_code
            return os.fsencode(code.co_name), os.fsencode(code.co_filename), line or 0
    return None, None, 0
