"""Layers with noise: the same as on a GPU."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.philox import Philox
from hostwarp.pytorch.draws import draw, grid_for, in_memory_order, reals_for
from hostwarp.pytorch.generators import draws
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes

_VECTOR_BYTES = 16


@draws("aten::native_dropout")
def dropout(
    _: Operator, outputs: Any, philox: Philox, values: Tensor, share: float, train: bool | None
) -> None:
    result, mask = outputs
    if train is False:
        result.copy_(values)
        mask.fill_(True)
    elif share == 1:
        result.zero_()
        mask.zero_()
    else:
        _keep(philox, values, 1 - share, result, mask)


@draws("aten::_fused_dropout")
def fused_dropout(
    _: Operator, outputs: Any, philox: Philox, values: Tensor, kept: float, *__: Any
) -> None:
    _keep(philox, values, kept, *outputs)


def _keep(philox: Philox, values: Tensor, share: float, result: Tensor, mask: Tensor) -> None:
    width = _vector_width(values)
    target = in_memory_order(mask) if width > 1 else mask
    grid = grid_for(values.numel(), width)
    target.copy_(draw(philox, "trials", target.shape, share, grid=grid, room=target))
    exact = values.new_tensor(share, dtype=torch.promote_types(values.dtype, torch.float32))
    _scale(values, mask, float(1 / exact), result)


def _vector_width(values: Tensor) -> int:
    """How many neighbours a thread of the CUDA kernel takes at a time."""
    if not in_memory_order(values).is_contiguous():
        return 1
    width: int = _VECTOR_BYTES // values.itemsize
    while values.numel() % width or values.data_ptr() % (width * values.itemsize):
        width //= 2
    return width


def _scale(values: Tensor, mask: Tensor, scale: float, result: Tensor) -> None:
    # Bytes are converted in vectors, and booleans one by one.
    result.copy_(mask.view(torch.uint8)).mul_(values).mul_(scale)


@computes("aten::native_dropout_backward", "aten::_masked_scale")
def masked_scale(_: Operator, outputs: Any, values: Tensor, mask: Tensor, scale: float) -> None:
    _scale(values, mask, scale, outputs[0])


@draws("aten::rrelu_with_noise", "aten::rrelu_with_noise_", "aten::rrelu_with_noise.out")
def randomized_relu(
    operator: Operator, outputs: Any, philox: Philox, *args: Any, **kwargs: Any
) -> None:
    given = operator.signature.named(args, kwargs)
    values, noise, lower, upper = (given[name] for name in ("self", "noise", "lower", "upper"))
    result = outputs[0] if outputs else given.get("out", values)
    if not given["training"]:
        result.copy_(torch.nn.functional.leaky_relu(values, (lower + upper) / 2))
        return
    slopes = reals_for(values.new_empty(values.shape), philox).mul_(upper - lower).add_(lower)
    noise.copy_(slopes.where(values <= 0, 1))
    result.copy_(values * noise)
