"""Products that round as tensor cores do. src/libraries/tensor_cores computes them."""

import ctypes
import functools
import os
from ctypes import c_bool, c_int64, c_uint, c_void_p
from typing import Any

from hostwarp.runtime import PREFIX


@functools.cache
def multiplier() -> Any:
    library = ctypes.CDLL(os.path.join(PREFIX, "lib", "libhostwarp_tensor_cores.so"))
    function = library.hostwarp_multiply
    function.restype, function.argtypes = None, [c_uint, c_bool, *[c_void_p] * 3, *[c_int64] * 3]
    return function
