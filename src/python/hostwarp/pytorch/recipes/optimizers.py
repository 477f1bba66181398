"""Fused optimisers."""

from ctypes import c_float
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes, overloads


@computes(*overloads("_fused_adamw?"))
def adam(operator: Operator, outputs: Any, weights: list[Tensor], *args: Any, **kwargs: Any) -> Any:
    """CUDA rounds the betas to float32, which shows in the fifth digit of 1 - 0.999."""
    if weights[0].dtype != torch.float64:
        kwargs |= {name: c_float(kwargs[name]).value for name in ("beta1", "beta2")}
    return operator.on_cpu(outputs, weights, *args, **kwargs)
