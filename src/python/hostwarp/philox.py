"""The numbers that a kernel's threads draw from Philox. src/libraries/philox computes them."""

import ctypes
import functools
import os
from ctypes import c_float, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple

from hostwarp.runtime import PREFIX

# The type of each kind's last argument, if it has one.
_PARAMETERS: dict[str, list[Any]] = {
    "trials": [c_float],
    "small_integers": [c_uint32],
    "large_integers": [c_uint64],
}


class Grid(NamedTuple):
    """The threads go through the output in a grid-stride loop, `width` elements at a time."""

    threads: int
    width: int = 1
    first_thread: int = 0


class Philox(NamedTuple):
    """Where every thread begins in its own subsequence. The offset counts 32-bit words."""

    seed: int
    offset: int

    def draw(self, kind: str, grid: Grid, address: int, count: int, *parameter: float) -> None:
        fields = (c_uint64 * 6)(*self, grid.first_thread, grid.threads, grid.width, count)
        _function(kind)(fields, address, *parameter)


@functools.cache
def _function(kind: str) -> Any:
    found = ctypes.CDLL(os.path.join(PREFIX, "lib", "libhostwarp_philox.so"))[f"hostwarp_{kind}"]
    found.restype, found.argtypes = None, [c_void_p, c_void_p, *_PARAMETERS.get(kind, [])]
    return found
