"""Calls PyTorch's own kernels, past its dispatcher."""

import threading
from collections.abc import Callable
from typing import Any

import torch

_library = torch.library.Library("prims", "FRAGMENT")
_thread = threading.local()


# A number that stands for a tensor, as in `x + 1`, reaches a Python kernel as a plain number. It
# promotes types unlike any tensor that Python can make, and PyTorch turns it back only while one
# of the operators that allow for this is running. All those of `prims` do.
def _call_pending() -> None:
    _thread.result = _thread.call()


_library.define("hostwarp_accepting_numbers() -> ()")
_library.impl("hostwarp_accepting_numbers", _call_pending, "CompositeExplicitAutograd")
_accepting_numbers = torch.ops.prims.hostwarp_accepting_numbers.default


def _call_accepting_numbers(call: Callable[[], Any]) -> Any:
    _thread.call = call
    try:
        _accepting_numbers()
        return _thread.result
    finally:
        _thread.call = _thread.result = None


class Kernel:
    """What an operator runs for a dispatch key, at the time when this is made."""

    def __init__(self, name: str, key: str) -> None:
        self._name = name
        key = "CUDA" if key.startswith("Composite") else key
        self._boxed = torch.library.get_kernel(name, key).call_boxed
        self._keys = torch.DispatchKeySet(getattr(torch.DispatchKey, key))
        self._tensor_positions: list[int] | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._tensor_positions is None:
            self._tensor_positions = [
                position
                for position, parameter in enumerate(overload_named(self._name)._schema.arguments)
                if isinstance(parameter.type, torch.TensorType) and not parameter.kwarg_only
            ]
        for position in self._tensor_positions:
            if not isinstance(args[position], torch.Tensor):
                return _call_accepting_numbers(lambda: self._boxed(self._keys, *args, **kwargs))
        return self._boxed(self._keys, *args, **kwargs)


def overload_named(name: str) -> Any:
    """Takes a name such as "aten::add.Tensor"."""
    namespace, _, rest = name.partition("::")
    packet, _, overload = rest.partition(".")
    return getattr(getattr(getattr(torch.ops, namespace), packet), overload or "default")


def has_kernel(name: str, key: str) -> bool:
    return bool(torch._C._dispatch_has_kernel_for_dispatch_key(name, key))
