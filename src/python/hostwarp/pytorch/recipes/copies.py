"""Copies. Those that leave a device are real transfers, which wait as they do on a GPU."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import replaces


@replaces("aten::copy_")
def copy(operator: Operator, target: Tensor, source: Any, non_blocking: bool = False) -> Any:
    if isinstance(source, Tensor) and source.is_cuda and target.is_cuda:
        if source.device == target.device:
            return operator.run((target, source), {})
        # Between peers, PyTorch would use a kernel for anything but a plain transfer.
        plain = source.expand_as(target).resolve_conj().resolve_neg().contiguous()
        if not _is_plain(target, plain.dtype):
            staged = torch.empty_like(plain, device=target.device)
            return operator.run((target, operator.original(staged, plain, non_blocking)), {})
        source = plain
    return operator.original(target, source, non_blocking)


def _is_plain(tensor: Tensor, dtype: torch.dtype) -> bool:
    is_lazy = tensor.is_conj() or tensor.is_neg()
    return tensor.dtype == dtype and tensor.is_contiguous() and not is_lazy
