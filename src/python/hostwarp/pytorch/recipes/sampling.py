"""Permutations and samples: the same ones as on a GPU."""

import math
from typing import Any

import torch
from torch import Tensor

from hostwarp.philox import Grid, Philox
from hostwarp.pytorch.draws import draw, offset_after
from hostwarp.pytorch.generators import draws
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipes.distributions import exponential, fill, integers

_SAMPLES_PER_BLOCK = 128


@draws("aten::randperm.generator_out")
def permutation(_: Operator, __: Any, philox: Philox, count: int, out: Tensor, **___: Any) -> None:
    """Sorts by random keys, with enough bits that nine times in ten no two are equal."""
    bits = min(64, math.ceil(math.log2(count - (6 * count**2 + 1) / (12 * math.log(0.9)))))
    key_bits = 32 if bits <= 32 else 64
    limit = 1 << key_bits - 1
    keys = integers(out.new_empty(count, dtype=torch.int64), philox, -limit, limit - 1)
    keys, order = (keys if bits == key_bits else keys & (1 << bits) - 1).sort(stable=True)
    sizes = keys.unique_consecutive(return_counts=True)[1]
    are_ties = sizes > 1
    starts = (sizes.cumsum(0) - sizes)[are_ties]
    for start, size in zip(starts.tolist(), sizes[are_ties].tolist(), strict=True):
        _shuffle(order[start : start + size], offset_after(philox, count, 2), start)
    out.copy_(order)


def _shuffle(values: Tensor, philox: Philox, thread: int) -> None:
    words = draw(philox, "small_integers", [len(values) - 1], 0, grid=Grid(1, first_thread=thread))
    for last, word in zip(range(len(values) - 1, 0, -1), words.tolist(), strict=True):
        other = word % (last + 1)
        values[[last, other]] = values[[other, last]]


@draws("aten::multinomial", "aten::multinomial.out")
def multinomial(
    _: Operator,
    outputs: Any,
    philox: Philox,
    weights: Tensor,
    count: int,
    replacement: bool = False,
    **named: Any,
) -> None:
    least, most = weights.amin(-1), weights.amax(-1)
    if not ((least >= 0) & (most < math.inf)).all():
        raise ValueError("a probability is negative, infinite or not a number")
    if not most.all():
        raise ValueError("the probabilities of a distribution are all 0")
    if replacement and count > 1:
        chosen = _with_replacement(philox, torch.atleast_2d(weights), count)
    else:  # The first to end, of waits whose rates are the weights.
        speeds = weights / fill(exponential, torch.empty_like(weights), philox)
        chosen = speeds.argmax(-1) if count == 1 else speeds.topk(count).indices
    target = outputs[0] if outputs else named["out"]
    target.copy_(chosen.reshape(target.shape))


def _with_replacement(philox: Philox, weights: Tensor, count: int) -> Tensor:
    shape = (len(weights), -(-count // _SAMPLES_PER_BLOCK) * _SAMPLES_PER_BLOCK)
    shares = draw(philox, "uniform_floats", shape, grid=Grid(math.prod(shape)))[:, :count]
    totals = weights.cumsum(1, dtype=torch.float64).contiguous()
    return torch.searchsorted(totals, shares * totals[:, -1:])
