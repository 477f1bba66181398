"""Results that the CPU's kernels do not leave as CUDA's do."""

from typing import Any

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes, matching


@computes(
    "aten::_compute_linear_combination",
    "aten::isin.Scalar_Tensor",
    *matching("binary_cross_entropy|(?:huber|mse|smooth_l1|soft_margin)_loss"),
)
def without_out(operator: Operator, _outputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Given a place for its result, the first adds to it, and the others warn of its size."""
    return operator.on_cpu(None, *args, **kwargs)


@computes("aten::unique_consecutive", "aten::unique_dim", "aten::unique_dim_consecutive")
def contiguously(operator: Operator, outputs: Any, *args: Any) -> Any:
    return tuple(result.contiguous() for result in operator.on_cpu(None, *args))
