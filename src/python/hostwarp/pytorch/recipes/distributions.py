"""Operators that fill a tensor with random numbers: the same ones as on a GPU, to rounding."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from hostwarp.philox import Grid, Philox
from hostwarp.pytorch.draws import cpu_generator, draw, in_memory_order, integers_for, reals_for
from hostwarp.pytorch.generators import draws
from hostwarp.pytorch.operators import Operator

# Takes the target in memory order, a Philox and the operator's parameters, and returns the values.
Distribution = Callable[..., Tensor]

_INT64 = torch.iinfo(torch.int64)
_LEAST_LARGE_RANGE = 1 << 28


def fills(*names: str) -> Callable[[Distribution], Distribution]:
    def note(distribution: Distribution) -> Distribution:
        @draws(*names)
        def compute(_: Operator, __: Any, philox: Philox, /, *args: Any, **___: Any) -> None:
            fill(distribution, args[0], philox, *args[1:])

        return distribution

    return note


def fill(distribution: Distribution, tensor: Tensor, philox: Philox, *parameters: Any) -> Tensor:
    target = in_memory_order(tensor)
    target.copy_(distribution(target, philox, *parameters))
    return tensor


def _by_parts(distribution: Distribution, target: Tensor, *arguments: Any) -> Tensor:
    """For complex numbers."""
    parts = torch.view_as_real(target.resolve_conj())
    return torch.view_as_complex(distribution(parts, *arguments).to(parts.dtype))


@fills("aten::uniform_")
def uniform(target: Tensor, philox: Philox, low: float = 0, high: float = 1) -> Tensor:
    if target.is_complex():
        return _by_parts(uniform, target, philox, low, high)
    values = reals_for(target, philox)
    # What rounds to the upper bound becomes the lower.
    if (low, high) == (0, 1):
        return values.to(target.dtype).frac_()
    bounds = target.new_tensor([low, high])
    low, high = bounds.tolist()
    values = values.mul_((bounds[1] - bounds[0]).item()).add_(low).to(target.dtype)
    return values.masked_fill_(values == high, low)


@fills("aten::normal_")
def normal(target: Tensor, philox: Philox, mean: float = 0, deviation: float = 1) -> Tensor:
    if target.is_complex():
        return _by_parts(normal, target, philox, mean, deviation / math.sqrt(2))
    values = reals_for(target, philox, "normal")
    return values if (mean, deviation) == (0, 1) else values.mul_(deviation).add_(mean)


@fills("aten::log_normal_")
def log_normal(target: Tensor, philox: Philox, mean: float = 1, deviation: float = 2) -> Tensor:
    return normal(target, philox, mean, deviation).exp_()


@fills("aten::exponential_")
def exponential(target: Tensor, philox: Philox, rate: float = 1) -> Tensor:
    if target.dtype == torch.float64 or torch.__version__ < (2, 16):
        values = reals_for(target, philox)
        return values.log_().clamp_(max=-torch.finfo(values.dtype).eps / 2).mul_(-1 / rate)
    # Later versions count from the other end, so that the smallest values are more exact.
    words = draw(philox, "small_integers", target.shape, 0)
    values = words.double().add_(0.5).mul_(-(2**-32)).log1p_().neg_()
    return (values.clamp_(min=2**-24) if target.dtype == torch.float16 else values).div_(rate)


@fills("aten::cauchy_")
def cauchy(target: Tensor, philox: Philox, median: float = 0, scale: float = 1) -> Tensor:
    values = reals_for(target, philox)
    if values.dtype == torch.float32:
        values.clamp_(2**-23, 1 - 2**-23)
    return values.sub_(0.5).mul_(math.pi).tan_().mul_(scale).add_(median)


@fills("aten::geometric_")
def geometric(target: Tensor, philox: Philox, probability: float) -> Tensor:
    return reals_for(target, philox).log_().div_(math.log1p(-probability)).ceil_()


@fills("aten::bernoulli_.float")
def bernoulli(target: Tensor, philox: Philox, probability: float = 0.5) -> Tensor:
    if target.dtype == torch.float64:
        return reals_for(target, philox) < probability
    return draw(philox, "trials", target.shape, probability, room=target)


@fills("aten::random_")
def any_integers(target: Tensor, philox: Philox) -> Tensor:
    return integers_for(target, philox, _largest_integer(target.dtype) + 1, target.itemsize == 8)


@fills("aten::random_.to")
def integers_below(target: Tensor, philox: Philox, high: int) -> Tensor:
    return integers(target, philox, 0, high)


@fills("aten::random_.from")
def integers(target: Tensor, philox: Philox, low: int, high: int | None) -> Tensor:
    if high is None and low == _INT64.min:
        return integers_for(target, philox, 0, from_pairs=True)
    if target.is_floating_point():
        low = _kept_by_rounding(target, low, 1)
        high = high and _kept_by_rounding(target, high, -1)
    if high is None:
        high = min(_largest_integer(target.dtype), _INT64.max) + 1
    return integers_for(target, philox, high - low, high - low >= _LEAST_LARGE_RANGE).add_(low)


def _largest_integer(dtype: torch.dtype) -> int:
    """Up to which the type has them all."""
    if dtype.is_floating_point:
        return int(2 / torch.finfo(dtype).eps)
    return 1 if dtype == torch.bool else int(torch.iinfo(dtype).max)


def _kept_by_rounding(target: Tensor, bound: int, inward: int) -> int:
    """Moves a bound inward if its neighbour would round to a number outside the range."""
    rounded = int(target.new_tensor(bound + inward))
    if rounded < bound if inward > 0 else rounded >= bound:
        spacing = (1 << abs(bound + inward).bit_length()) // _largest_integer(target.dtype)
        return rounded + inward * spacing
    return bound


# ---- Distributions whose parameters are tensors. ----


@draws("aten::bernoulli_.Tensor", "aten::bernoulli.out")
def bernoulli_of_each(_: Operator, __: Any, philox: Philox, *tensors: Tensor, **named: Any) -> None:
    target, chances = tensors if len(tensors) == 2 else (named["out"], tensors[0])
    chances = chances.expand_as(target)
    if not ((chances >= 0) & (chances <= 1)).all():
        raise ValueError("a probability is not between 0 and 1")
    if chances.stride() == target.stride():
        target, chances = in_memory_order(target), in_memory_order(chances)
    values = draw(philox, "uniform_floats", target.shape, grid=Grid(target.numel(), 4))
    target.copy_(values <= chances)


@draws(
    *(
        f"aten::normal.{parameters}{form}"
        for parameters in ("Tensor_float", "float_Tensor", "Tensor_Tensor")
        for form in ("", "_out")
    )
)
def normal_of_each(
    operator: Operator, outputs: Any, philox: Philox, mean: Any, deviation: Any = 1.0, **named: Any
) -> Tensor:
    if outputs is None:  # Older versions wait, and check the deviations as the CPU does.
        named["generator"] = cpu_generator(philox)
        result: Tensor = operator.on_cpu(None, mean, deviation, **named)
    else:
        result = outputs[0] if outputs else named["out"]
    if isinstance(deviation, Tensor):
        if not (deviation >= 0).all():
            raise ValueError("a standard deviation is negative")
        return fill(normal, result, philox).mul_(deviation).add_(mean)
    return fill(normal, result, philox, 0, deviation).add_(mean)


@draws("aten::poisson")
def poisson(_: Operator, __: Any, philox: Philox, means: Tensor, *___: Any) -> Tensor:
    if not (means >= 0).all():
        raise ValueError("a rate is negative")
    return _one_for_each(philox, "poisson_counts", means)


@draws("aten::_standard_gamma")
def gamma(_: Operator, __: Any, philox: Philox, shapes: Tensor, *___: Any) -> Tensor:
    return _one_for_each(philox, "gamma_doubles", shapes).clamp_(min=torch.finfo(shapes.dtype).tiny)


@draws("aten::_sample_dirichlet")
def dirichlet(operator: Operator, _: Any, philox: Philox, shapes: Tensor, *__: Any) -> Tensor:
    parts, limits = gamma(operator, None, philox, shapes), torch.finfo(shapes.dtype)
    return parts.div_(parts.sum(-1, keepdim=True)).clamp_(limits.tiny, 1 - limits.eps)


def _one_for_each(philox: Philox, kind: str, parameters: Tensor) -> Tensor:
    values = parameters.to(torch.float64, memory_format=torch.contiguous_format, copy=True)
    philox.draw(kind, Grid(values.numel()), values.data_ptr(), values.numel())
    return values


@draws("aten::binomial")
def binomial(operator: Operator, outputs: Any, philox: Philox, *args: Any) -> Any:
    """The distribution is right, but the numbers are not the GPU's."""
    return operator.on_cpu(outputs, *args[:2], cpu_generator(philox))
