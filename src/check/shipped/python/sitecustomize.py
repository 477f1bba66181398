"""Gives each CuPy array an allocation of its own, so that the checker sees where it ends.

`hostwarp run --check` puts this folder on PYTHONPATH, since CuPy has no variable for its allocator.
"""

import importlib.machinery
import importlib.util
import os
import sys
from typing import Any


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


class CupyFinder:
    """Lets the usual finders find CuPy, and sets its allocator once it is imported."""

    is_searching = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "cupy" or self.is_searching:
            return None
        self.is_searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.is_searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_set_up(module: Any) -> None:
                execute(module)
                if module.__name__ == name:
                    allocate_exactly(module)

            spec.loader.exec_module = execute_and_set_up
        return spec


def run_hidden_sitecustomize() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    later = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec(__name__, later)
    if spec and spec.loader:
        sys.modules[__name__] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


sys.meta_path.insert(0, CupyFinder())
run_hidden_sitecustomize()
