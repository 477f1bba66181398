"""Operators that save other things for their backward pass on CUDA than on the CPU."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import store, widened
from hostwarp.pytorch.host_view import CPU
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes

_MAX_MODE = 2


@computes("aten::log_sigmoid_backward", "aten::log_sigmoid_backward.grad_input")
def log_sigmoid_backward(
    operator: Operator, outputs: Any, gradient: Tensor, x: Tensor, _buffer: Tensor, **out: Tensor
) -> Any:
    buffer = widened(x).abs().neg().exp()
    return operator.on_cpu.in_wider_types(outputs, gradient, x, buffer, **out)


@computes("aten::_embedding_bag", "aten::_embedding_bag_forward_only")
def embedding_bag(operator: Operator, outputs: list[Tensor], *args: Any) -> None:
    """CUDA always says which bag each index is in, and how many each bag has."""
    given = operator.signature.named(args, {})
    result, bag_of_index, bag_sizes, max_indices = outputs
    indices, starts = given["indices"], given["offsets"][: len(result)].contiguous()
    given |= {"offsets": starts, "include_last_offset": False}
    if result.dtype in (torch.float16, torch.bfloat16):
        # Widening a whole table would take longer than the lookup.
        rows, given["indices"] = indices.unique(return_inverse=True)
        padding = (rows == given["padding_idx"]).nonzero()
        given["padding_idx"] = padding.item() if len(padding) else -1
        given["weight"] = widened(given["weight"].index_select(0, rows))
        given["per_sample_weights"] = widened(given["per_sample_weights"])
    values = torch.ops.aten._embedding_bag(**given)
    store(result, values[0])
    if given["mode"] == _MAX_MODE and len(indices):
        store(max_indices, values[3] if given["indices"] is indices else rows[values[3]])
    bag_sizes.zero_()
    if len(result):
        positions = torch.arange(len(indices), device=CPU)
        bag_of_index.copy_(torch.searchsorted(starts, positions, right=True) - 1)
        is_counted = indices != operator.signature.named(args, {})["padding_idx"]
        bag_sizes.index_add_(0, bag_of_index, is_counted.to(bag_sizes.dtype))
