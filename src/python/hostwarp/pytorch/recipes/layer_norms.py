"""Group and RMS norm."""

import math
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.precision import converted, sum_type
from hostwarp.pytorch.recipe import computes
from hostwarp.pytorch.recipes.rounding import in_float32


@computes("aten::native_group_norm_backward")
def group_norm_backward(
    operator: Operator, outputs: Any, grad: Tensor, input: Tensor, *args: Any
) -> Any:
    # The CPU's kernel takes it that both are laid out alike.
    return in_float32(operator, outputs, grad.contiguous(), input.contiguous(), *args)


@computes("aten::_fused_rms_norm")
def rms_norm(
    operator: Operator,
    outputs: Any,
    input: Tensor,
    shape: list[int],
    weight: Tensor | None,
    epsilon: float | None,
) -> Any:
    input, weight = converted(sum_type(input.dtype), input, weight)
    if epsilon is None:
        epsilon = torch.finfo(input.dtype).eps
    scale = input.square().mean(list(range(-len(shape), 0)), keepdim=True).add_(epsilon).rsqrt_()
    result = input * scale
    return result if weight is None else result.mul_(weight), scale


@computes("aten::_fused_rms_norm_backward")
def rms_norm_backward(
    operator: Operator,
    outputs: Any,
    grad: Tensor,
    input: Tensor,
    shape: list[int],
    scale: Tensor,
    weight: Tensor | None,
    wanted: list[bool],
) -> Any:
    grad, input, weight = converted(sum_type(input.dtype), grad, input, weight)
    scale = scale.reshape(-1, 1)
    rows = (len(scale), math.prod(shape))
    grad, normal = grad.reshape(rows), input.reshape(rows) * scale
    weight_grad = (grad * normal).sum(0) if wanted[1] else None
    if weight is not None:
        grad = grad * weight.flatten()
    along = (grad * normal).mean(1, keepdim=True)
    return grad.addcmul(normal, along, value=-1).mul_(scale), weight_grad
