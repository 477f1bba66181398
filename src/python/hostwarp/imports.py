"""Adapts another package's module once the program imports it, without importing it sooner."""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any

Adapter = Callable[[Any], None]
# It takes the empty module, and the function that executes it.
Wrapper = Callable[[Any, Adapter], None]


class _Finder:
    """Lets the usual finders find a module, and has the wrapper execute it."""

    def __init__(self, name: str, wrapper: Wrapper) -> None:
        self._name, self._wrapper = name, wrapper
        self._is_searching = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != self._name or self._is_searching:
            return None
        self._is_searching = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._is_searching = False
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_in_wrapper(module: Any) -> None:
                if module.__name__ == name:
                    self._wrapper(module, execute)
                else:  # One loader serves a whole archive.
                    execute(module)

            spec.loader.exec_module = execute_in_wrapper
        return spec


def around_import(name: str, wrapper: Wrapper) -> None:
    sys.meta_path.insert(0, _Finder(name, wrapper))


def after_import(name: str, adapt: Adapter) -> None:
    def execute_and_adapt(module: Any, execute: Adapter) -> None:
        execute(module)
        adapt(module)

    if name in sys.modules:
        adapt(sys.modules[name])
    else:
        around_import(name, execute_and_adapt)
