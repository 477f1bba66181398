"""Copies. Those that leave a device are real transfers, which wait as they do on a GPU."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import widened
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import Computation, replaces

# A floating-point number becomes an integer of the second type, of which the low bits are kept.
_CONVERTED_THROUGH = {
    torch.uint8: torch.int64,
    torch.int8: torch.int32,
    torch.int16: torch.int32,
    torch.uint16: torch.uint32,
    torch.int32: torch.int32,
    torch.uint32: torch.uint32,
    torch.int64: torch.int64,
    torch.uint64: torch.uint64,
}
_SIGNED = {32: torch.int32, 64: torch.int64}


@replaces("aten::copy_")
def copy(operator: Operator, target: Tensor, source: Any, non_blocking: bool = False) -> Any:
    if isinstance(source, Tensor) and source.is_cuda and target.is_cuda:
        if source.device == target.device:
            return operator.run((target, source), {}, _conversion(source.dtype, target.dtype))
        # Between peers, PyTorch would use a kernel for anything but a plain transfer.
        plain = source.expand_as(target).resolve_conj().resolve_neg().contiguous()
        if not _is_plain(target, plain.dtype):
            staged = torch.empty_like(plain, device=target.device)
            return copy(operator, target, operator.original(staged, plain, non_blocking))
        source = plain
    return operator.original(target, source, non_blocking)


def _conversion(source: torch.dtype, target: torch.dtype) -> Computation | None:
    is_inexact = source.is_floating_point or source.is_complex
    return _saturate if is_inexact and target in _CONVERTED_THROUGH else None


def _saturate(_outputs: Any, target: Tensor, source: Tensor) -> None:
    """Where x86 has one answer for all that is out of range, a GPU gives the nearest integer."""
    source = widened(source.real)
    through = _CONVERTED_THROUGH[target.dtype]
    limits = torch.iinfo(through)
    least, most = source.aminmax()
    if limits.min <= least.item() and most.item() <= limits.max:
        target.copy_(source)
        return
    is_wide = source.dtype == torch.float64 or limits.bits == 64
    values = source.double().clamp(min=limits.min).to(through).view(_SIGNED[limits.bits])
    values.masked_fill_(source >= float(limits.max + 1), limits.max if limits.min else -1)
    values.masked_fill_(source.isnan(), -(1 << limits.bits - 1) if is_wide else 0)
    target.copy_(values)


def _is_plain(tensor: Tensor, dtype: torch.dtype) -> bool:
    is_lazy = tensor.is_conj() or tensor.is_neg()
    return tensor.dtype == dtype and tensor.is_contiguous() and not is_lazy
