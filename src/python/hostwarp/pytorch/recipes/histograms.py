"""Only CUDA makes histograms of integers."""

from typing import Any

from torch import Tensor

from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes, overloads


@computes(*overloads("histc"))
def histc(operator: Operator, outputs: Any, x: Tensor, *args: Any, **out: Tensor) -> Any:
    if x.is_floating_point():
        return operator.on_cpu(outputs, x, *args, **out)
    counts = x.double().histc(*args).long().to(x.dtype)
    if out:
        store(out["out"].resize_(counts.shape), counts)
    return counts
