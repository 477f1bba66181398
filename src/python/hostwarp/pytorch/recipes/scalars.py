"""Operators that put a number on the device, in a tensor that PyTorch cannot hand to Python."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import plans


@plans(
    "aten::bucketize.Scalar",
    "aten::isin.Scalar_Tensor",
    "aten::isin.Scalar_Tensor_out",
    "aten::pow.Scalar",
    "aten::pow.Scalar_out",
    "aten::searchsorted.Scalar",
    "aten::searchsorted.Scalar_out",
)
def with_tensor_for_number(operator: Operator, *args: Any, **kwargs: Any) -> Any:
    first, second = args
    tensor = first if isinstance(first, Tensor) else second
    number = tensor.new_empty((), dtype=torch.result_type(first, second))
    operands = (first, number) if tensor is first else (number, second)
    return getattr(torch, operator.signature.packet)(*operands, **kwargs)
