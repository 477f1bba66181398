"""Adapts another package's module once the program imports it, without importing it sooner."""

import importlib.util
import sys
from collections.abc import Callable
from typing import Any

Adapter = Callable[[Any], None]


class _Finder:
    """Lets the usual finders find a module, and follows its execution with the adapter."""

    def __init__(self, name: str, adapt: Adapter) -> None:
        self._name, self._adapt = name, adapt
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

            def execute_and_adapt(module: Any) -> None:
                execute(module)
                if module.__name__ == name:  # One loader serves a whole archive.
                    self._adapt(module)

            spec.loader.exec_module = execute_and_adapt
        return spec


def after_import(name: str, adapt: Adapter) -> None:
    if name in sys.modules:
        adapt(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Finder(name, adapt))
