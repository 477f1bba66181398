"""Gives each CuPy array an allocation of its own, so that the checker sees where it ends.

`hostwarp run --check` puts this folder on PYTHONPATH, since CuPy has no variable for its allocator.
"""

import importlib.machinery
import importlib.util
import os
import sys
from typing import Any

from hostwarp.imports import after_import


def allocate_exactly(cupy: Any) -> None:
    pool = cupy.get_default_memory_pool()

    def allocate(size: int) -> Any:
        # A graph goes on using the arrays of its capture after they are dropped.
        if cupy.cuda.get_current_stream().is_capturing():
            return pool.malloc(size)
        try:
            return cupy.cuda.MemoryPointer(cupy.cuda.Memory(size), 0)
        except cupy.cuda.runtime.CUDARuntimeError:
            return pool.malloc(size)  # It collects garbage, and raises the error that users expect.

    cupy.cuda.set_allocator(allocate)


def run_hidden_sitecustomize() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    later = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec(__name__, later)
    if spec and spec.loader:
        sys.modules[__name__] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


after_import("cupy", allocate_exactly)
run_hidden_sitecustomize()
