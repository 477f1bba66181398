"""Products of compressed sparse matrices."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.compound import is_sparse, parts_of
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import aten, computes
from hostwarp.pytorch.recipes.rounding import in_float32


@computes(*(f"{name}@SparseCsrCUDA" for name in aten("addmm", "addmm.out", "mm", "mm.out")))
def multiply(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    product = in_float32(operator, outputs, *args, **kwargs)
    for result in (product, kwargs.get("out")):
        if isinstance(result, Tensor) and is_sparse(result) and not result.is_sparse:
            _sort_rows(*parts_of(result))
    return product


def _sort_rows(starts: Tensor, columns: Tensor, values: Tensor) -> None:
    """cuSPARSE leaves each row's elements in order, and MKL does not."""
    if columns.dim() == 1 and len(columns) > 1:
        rows = torch.repeat_interleave(starts.diff().long())
        order = (rows * (columns.max().long() + 1) + columns).argsort()
        columns.copy_(columns[order])
        values.copy_(values[order])
