"""The products of two matrices that cuBLAS gives to tensor cores, which round in their own ways."""

import functools
from typing import Any

import torch
from torch import Tensor

from hostwarp import tensor_cores
from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import aten, replaces

# Tests compare their kernels with such products, to the last bit. Larger ones are left to the CPU's
# kernels, which are several times as fast.
_MOST_MULTIPLY_ADDS = 2**28
_FIRST_WITH_TF32 = 80


@replaces(*aten("mm", "mm.out", "addmm", "addmm_", "addmm.out"))
def choose_rounding(operator: Operator, *args: Any, **kwargs: Any) -> Any:
    """The flags count as they are now, though the product may be computed later."""
    left, right = args[-2:]
    computation = None
    # A product with a vector does not go to the tensor cores.
    if left.is_cuda and left.dim() == right.dim() == 2 and min(*left.shape, *right.shape) > 1:
        if left.dtype == torch.float32:
            allows_tf32 = torch.backends.cuda.matmul.fp32_precision == "tf32"
            if allows_tf32 and _capability() >= _FIRST_WITH_TF32:
                computation = functools.partial(_multiply_tf32, operator)
        elif left.dtype in (torch.float16, torch.bfloat16) and len(args) == 2:
            (m, k), n = left.shape, right.shape[1]
            # cuBLAS may split a long sum among blocks, and then matches no kernel's bits.
            if m * n * k <= _MOST_MULTIPLY_ADDS and k <= max(m, n):
                computation = functools.partial(_multiply_halves, _capability())
    return operator.run(args, kwargs, computation)


@functools.cache
def _capability() -> int:
    major, minor = torch.cuda.get_device_capability()
    return int(10 * major + minor)


def _to_tf32(matrix: Tensor) -> Tensor:
    """Rounds to nearest even."""
    bits = matrix.view(torch.int32)
    rounded = (bits >> 13).bitwise_and_(1).add_(bits).add_(0xFFF).bitwise_and_(~0x1FFF)
    return torch.where(matrix.isnan(), matrix, rounded.view(torch.float32))


def _multiply_tf32(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    factors = (_to_tf32(matrix.resolve_neg()) for matrix in args[-2:])
    return operator.computation(outputs, *args[:-2], *factors, **kwargs)


def _multiply_halves(
    capability: int, outputs: list[Tensor], left: Tensor, right: Tensor, out: Tensor | None = None
) -> None:
    rows, columns = (matrix.resolve_neg().contiguous() for matrix in (left, right.T))
    sums = rows.new_empty(len(rows), len(columns), dtype=torch.float32)
    addresses = (matrix.data_ptr() for matrix in (rows, columns, sums))
    is_bfloat16 = left.dtype == torch.bfloat16
    tensor_cores.multiplier()(capability, is_bfloat16, *addresses, *sums.shape, left.shape[1])
    store(outputs[0] if out is None else out, sums)
