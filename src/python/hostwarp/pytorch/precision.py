"""The types in which the CPU computes, so as to be as exact as a GPU without being slow."""

import functools
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import WIDER_TYPES


@functools.cache
def _multiplies_bfloat16() -> bool:
    """oneDNN also takes that type where it has to emulate it, and can be told to do without."""
    has_instructions = torch.cpu._is_avx512_bf16_supported()
    return bool(has_instructions and torch.ops.mkldnn._is_mkldnn_bf16_supported())


def sum_type(dtype: torch.dtype) -> torch.dtype:
    """What CUDA's kernels accumulate that type in."""
    return WIDER_TYPES.get(dtype, dtype)


def product_type(dtype: torch.dtype) -> torch.dtype:
    """What to multiply matrices of that type in.

    Only oneDNN is quick at narrow types, and only where the CPU has instructions for them.
    PyTorch's other kernels take a hundred times as long, and some round their partial sums.
    """
    if dtype == torch.bfloat16 and _multiplies_bfloat16() and torch._C._get_mkldnn_enabled():
        return dtype
    return sum_type(dtype)


def converted(dtype: torch.dtype, *tensors: Tensor | None) -> list[Any]:
    return [t if t is None or t.dtype == dtype else t.to(dtype) for t in tensors]
