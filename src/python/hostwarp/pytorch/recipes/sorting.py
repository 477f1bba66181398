"""Sorting, with equal elements in the order that CUDA gives them.

PyTorch promises none, but a test that compares indices passes or fails by it.
"""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.host_view import CPU
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import by_name, computes, overloads

_NETWORK = 32  # CUDA sorts so many or fewer in a bitonic network, and more stably.


def _are_equal(a: Tensor, b: Tensor) -> Tensor:
    return (a == b) | (a.isnan() & b.isnan())


def _ties(ordered: Tensor) -> Tensor:
    return _are_equal(ordered[..., 1:], ordered[..., :-1])


def _through_network(ranks: Tensor) -> Tensor:
    """The order in which rows of numbers below _NETWORK leave it."""
    length = ranks.size(-1)
    padded = torch.nn.functional.pad(ranks, (0, _NETWORK - length), value=_NETWORK)
    wires = torch.arange(_NETWORK, device=CPU)
    items = padded * _NETWORK + wires
    for stage in range(1, _NETWORK.bit_length()):
        is_reversed = wires & (1 << stage) != 0
        for distance in (1 << step for step in reversed(range(stage))):
            partners = items[..., wires ^ distance]
            ours, theirs, is_second = items // _NETWORK, partners // _NETWORK, wires & distance != 0
            first, second = theirs.where(is_second, ours), ours.where(is_second, theirs)
            is_in_order = (first < second) | (second == _NETWORK)
            items = partners.where(is_in_order == is_reversed, items)
    return items[..., :length] % _NETWORK


def _order(rows: Tensor, descending: bool, stable: bool) -> Tensor:
    ordered, order = rows.sort(stable=True, descending=descending)
    if stable or rows.size(-1) > _NETWORK or not (ties := _ties(ordered)).any():
        return order
    ranks = torch.nn.functional.pad((~ties).cumsum(-1), (1, 0))
    return _through_network(torch.empty_like(ranks).scatter_(-1, order, ranks))


def _finish(targets: list[Tensor], rows: Tensor, order: Tensor, dim: int) -> None:
    store(targets, [rows.gather(-1, order).movedim(-1, dim), order.movedim(-1, dim)])


def _as_rows(x: Tensor, dim: int) -> Tensor:
    return torch.atleast_1d(x).movedim(dim, -1)


@computes(*overloads("sort"))
@by_name
def sort(operator: Operator, outputs: Any, *, dim: int, descending: bool, **options: Any) -> None:
    rows = _as_rows(options["self"], dim)
    targets = outputs or [options["values"], options["indices"]]
    _finish(targets, rows, _order(rows, descending, options.get("stable", False)), dim)


@computes(*overloads("topk"))
@by_name
def topk(
    operator: Operator, outputs: Any, *, k: int, dim: int, largest: bool, **options: Any
) -> None:
    """CUDA gathers all that beat the last in their own order, then its equals, and then sorts."""
    rows = _as_rows(options["self"], dim)
    best, order = rows.topk(min(k + 1, rows.size(-1)), largest=largest)
    order = order[..., :k]
    if not options["sorted"] or _ties(best).any():
        last = best[..., k - 1 : k]
        is_tied = _are_equal(best[..., :k], last)
        winners = order.masked_fill(is_tied, rows.size(-1)).sort().values
        equals_so_far = _are_equal(rows, last).cumsum(-1).contiguous()
        equals = torch.searchsorted(equals_so_far, is_tied.cumsum(-1).contiguous())
        order = equals.where(is_tied, winners)
        if options["sorted"]:
            order = order.gather(-1, _order(rows.gather(-1, order), largest, stable=False))
    _finish(outputs or [options["values"], options["indices"]], rows, order, dim)


@computes("aten::kthvalue.values", "aten::median.dim_values", "aten::nanmedian.dim_values")
def select(operator: Operator, outputs: Any, *args: Any, **out: Tensor) -> None:
    """Of equal elements, the threads of a warp report the first. Among warps it is a race."""
    given = operator.signature.named(args, out)
    values, indices = operator.on_cpu(outputs, *args, **out)
    rows = _as_rows(given["self"], given["dim"])
    store(indices, _are_equal(rows, values.reshape(*rows.shape[:-1], 1)).byte().argmax(-1))
