"""Arguments that only CUDA's kernels take, and for which a wider type does not help."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import store, widened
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


@computes(*overloads("nansum"))
def nansum(operator: Operator, outputs: Any, x: Tensor, *args: Any, **options: Any) -> Any:
    if not x.is_complex():
        return operator.on_cpu(outputs, x, *args, **options)
    given = operator.signature.named((x, *args), options)
    (target,) = operator.signature.targets(outputs, (x, *args), options)
    store(target, widened(x).masked_fill(x.isnan(), 0).sum(given["dim"], given["keepdim"]))
    return None


@computes("aten::add.Tensor@NestedTensorCUDA", "aten::mul.Tensor@NestedTensorCUDA")
def broadcast_rows(operator: Operator, outputs: Any, a: Any, b: Any, **options: Any) -> Any:
    """A plain tensor may hold one row for each part of a nested one."""
    if not isinstance(b, Tensor) or b.is_nested or b.dim() != 3 or b.size(1) != 1:
        return operator.on_cpu(outputs, a, b, **options)
    for result, part, row in zip(
        outputs[0].unbind(), a.unbind(), b.expand(a.size(0), 1, -1), strict=True
    ):
        operator.signature.overload.overloadpacket.out(part, row, **options, out=result)
    return None


@computes("aten::abs.out")
def absolute(operator: Operator, outputs: Any, x: Tensor, *, out: Tensor) -> Any:
    return out.copy_(x) if x.dtype == torch.bool else operator.on_cpu(outputs, x, out=out)


@computes("aten::trace")
def trace(operator: Operator, outputs: Any, x: Tensor) -> Tensor:
    return x.diagonal().sum()
