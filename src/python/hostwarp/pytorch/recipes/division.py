"""Division. On a GPU, a number's reciprocal is multiplied, and no integer traps."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.host_view import CPU
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes, overloads


@computes(*overloads("div", "floor_divide", "fmod", "remainder"))
def divide(operator: Operator, outputs: Any, dividend: Any, divisor: Any, **options: Any) -> Any:
    (target,) = operator.signature.targets(outputs, (dividend, divisor), options)
    packet = operator.signature.packet
    kind = options.get("rounding_mode") or packet
    if kind == "div":
        if isinstance(divisor, (int, float)) and divisor and isinstance(dividend, Tensor):
            torch.mul(dividend, 1 / divisor, out=target)
            return None
    elif not (dtype := torch.result_type(dividend, divisor)).is_floating_point:
        a, b = (torch.as_tensor(operand, device=CPU).to(dtype) for operand in (dividend, divisor))
        if ((b == 0) | (b == -1)).any():
            target.copy_(_divide_integers(kind, a.long(), b.long()))
            return None
    return operator.on_cpu(outputs, dividend, divisor, **options)


def _divide_integers(kind: str, a: Tensor, b: Tensor) -> Tensor:
    # All bits are set, but only 32 of them if the dividend has no more.
    by_zero = torch.where(a >> 32 == 0, (1 << 32) - 1, -1)
    harmless = b.masked_fill((b == 0) | (b == -1), 1)
    if kind in ("fmod", "remainder"):
        return torch.where(b == 0, by_zero, getattr(torch, kind)(a, harmless))
    rounding = "trunc" if kind == "trunc" else "floor"
    if rounding == "floor":
        by_zero -= (a < 0).long()
    quotient = torch.div(torch.where(b == -1, -a, a), harmless, rounding_mode=rounding)
    return torch.where(b == 0, by_zero, quotient)
