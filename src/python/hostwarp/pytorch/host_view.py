"""CPU tensors that lie in the device memory of CUDA tensors."""

import ctypes
from typing import Any

import torch
from torch import Tensor

from hostwarp import runtime
from hostwarp.pytorch.compound import assembled, is_compound, parts_of

CPU = torch.device("cpu")

_FIRST_ADDRESS, _WRITABLE = 4096, 0x200
_view_of = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int)(
    ("PyMemoryView_FromMemory", ctypes.pythonapi)
)
_ALL_MEMORY = _view_of(_FIRST_ADDRESS, 1 << 57, _WRITABLE)


class IllegalAddress(Exception):
    """A tensor lies where its device has no memory."""


class HostView:
    """The arguments of one call, as the CPU's kernels take them. It owns no device memory."""

    def __init__(self, device: int, is_for_later: bool) -> None:
        self._device = device
        self._is_for_later = is_for_later
        self._known: dict[int, Tensor] = {}  # Kernels ask whether two arguments are the same.

    def __call__(self, value: Any) -> Any:
        if isinstance(value, Tensor):
            if not value.is_cuda:
                return value.detach().clone() if self._is_for_later else value
            alias = self._known.get(id(value))
            if alias is None:
                alias = self._known[id(value)] = self._alias(value)
            return alias
        if isinstance(value, (list, tuple)):
            return [self(item) for item in value]
        return CPU if isinstance(value, torch.device) else value

    def _alias(self, tensor: Tensor) -> Tensor:
        if is_compound(tensor):
            return assembled(tensor, [self._alias(part) for part in parts_of(tensor)])
        shape, strides, span = tensor.shape, tensor.stride(), tensor.numel()
        if span == 0:
            return torch.empty_strided(shape, strides, dtype=tensor.dtype, device=CPU)
        if not tensor.is_contiguous():
            span = 1 + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
        address = runtime.locate(self._device, tensor.data_ptr(), span * tensor.element_size())
        if not address:
            if tensor._is_zerotensor():  # Autograd's zeros, which have no memory.
                return torch.zeros((), dtype=tensor.dtype, device=CPU).expand(shape)
            raise IllegalAddress
        alias = torch.frombuffer(
            _ALL_MEMORY, dtype=tensor.dtype, count=span, offset=address - _FIRST_ADDRESS
        ).as_strided(shape, strides)
        if tensor.is_conj():
            alias = alias.conj()
        return alias._neg_view() if tensor.is_neg() else alias


def tensors_in(value: Any) -> list[Tensor]:
    if isinstance(value, Tensor):
        return [value]
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in tensors_in(item)]
    return []
