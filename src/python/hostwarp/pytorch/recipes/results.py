"""Results that the CPU's kernels do not leave as CUDA's do."""

from typing import Any

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes


@computes(
    "aten::_compute_linear_combination",
    "aten::binary_cross_entropy",
    "aten::isin.Scalar_Tensor",
    "aten::mse_loss",
    "aten::smooth_l1_loss",
)
def without_out(operator: Operator, _outputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Given a place for its result, the first adds to it, and the others warn of its size."""
    return operator.on_cpu(None, *args, **kwargs)


@computes("aten::unique_consecutive", "aten::unique_dim", "aten::unique_dim_consecutive")
def contiguously(operator: Operator, outputs: Any, *args: Any) -> Any:
    return tuple(result.contiguous() for result in operator.on_cpu(None, *args))
