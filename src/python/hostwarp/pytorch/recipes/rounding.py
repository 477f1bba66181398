"""Operators whose CPU kernels round at other steps than CUDA's, above all in 16-bit types."""

import math
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.host_view import CPU, tensors_in
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes, overloads

_NARROW = (torch.float16, torch.bfloat16)
_WARP = 32

# CUDA computes these in float32 and rounds once. The CPU rounds its factors or its partial sums.
_ROUNDED_ONCE = overloads(
    "_foreach_(?:add|addcdiv|addcmul|div|lerp|mul|sub)",
    "_slow_conv2d_(?:forward|backward)|slow_conv_(?:dilated|transpose)[23]d",
    "_weight_norm_interface(?:_backward)?",
    "batch_norm_update_stats|native_group_norm|native_layer_norm(?:_backward)?",
    "_?upsample_(?:linear1|bilinear2|bicubic2|trilinear3)d(?:_aa)?(?:_backward)?",
    "_?adaptive_avg_pool3d|fractional_max_pool[23]d",
    "embedding_dense_backward",
    "logit|xlogy",
    "nll_loss(?:2d)?_forward",
    "prod",
    "rsqrt",
)


@computes(*_ROUNDED_ONCE)
def in_float32(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    is_narrow = any(tensor.dtype in _NARROW for tensor in tensors_in(args))
    compute = operator.on_cpu.in_wider_types if is_narrow else operator.on_cpu
    return compute(outputs, *args, **kwargs)


@computes(*overloads("grid_sampler_[23]d(?:_backward)?"))
def sample_grid(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    """For CUDA, a coordinate that is not finite lies far outside. The CPU gives NaN."""
    at, far = 2 if "backward" in operator.name else 1, 3e4
    grid = args[at].nan_to_num(-far, far, -far)
    return in_float32(operator, outputs, *args[:at], grid, *args[at + 1 :], **kwargs)


@computes(*overloads("add", "sub"))
def add(operator: Operator, outputs: Any, a: Any, b: Any, **options: Any) -> Any:
    if "alpha" in options or not isinstance(a, Tensor) or not isinstance(b, Tensor):
        return in_float32(operator, outputs, a, b, **options)
    return operator.on_cpu(outputs, a, b, **options)


@computes(*overloads("_softmax", "_log_softmax"))
def softmax(
    operator: Operator, outputs: Any, x: Tensor, dim: int, _widens: bool, **out: Any
) -> Any:
    """Only CUDA has a kernel whose result is wider than its argument."""
    return in_float32(operator, outputs, x, dim, False, **out)


@computes("aten::arange.start_out")
def arange(
    operator: Operator, outputs: Any, start: Any, end: Any, step: Any = 1, *, out: Tensor
) -> Any:
    if not out.is_floating_point():
        return operator.on_cpu(outputs, start, end, step, out=out)
    dtype = torch.promote_types(out.dtype, torch.float32)
    counts = torch.arange(out.numel(), device=CPU).to(dtype)
    out.copy_(counts.new_tensor(start).add(counts, alpha=float(step)).view(out.shape))
    return None


@computes(*overloads("cumprod", "cumsum"))
def scan(operator: Operator, outputs: Any, x: Tensor, dim: int, **options: Any) -> Any:
    """Across rows, CUDA keeps the running result in the tensor's own type."""
    (target,) = operator.signature.targets(outputs, (x, dim), options)
    if (
        target.dtype not in _NARROW
        or x.dim() < 2
        or dim in (-1, x.dim() - 1)
        or x.numel() <= x.size(dim)
    ):
        return operator.on_cpu(outputs, x, dim, **options)
    combine = Tensor.add_ if operator.signature.packet == "cumsum" else Tensor.mul_
    rows = target.copy_(x).unbind(dim)
    for earlier, row in zip(rows, rows[1:], strict=False):
        combine(row, earlier)
    return None


@computes("aten::_index_put_impl_")
def index_put(operator: Operator, outputs: Any, x: Tensor, indices: Any, *args: Any) -> Any:
    """Where slices are short, CUDA adds those of each index up in float32."""
    accumulates = len(args) > 1 and args[1]
    if accumulates and x.dtype in _NARROW:
        is_indexed: list[bool] = []
        for index in indices:
            is_mask = index is not None and index.dtype in (torch.bool, torch.uint8)
            is_indexed += [index is not None] * (index.dim() if is_mask else 1)
        others = (size for dim, size in enumerate(x.shape) if not any(is_indexed[dim : dim + 1]))
        if math.prod(others) <= _WARP:
            return operator.on_cpu.in_wider_types(outputs, x, indices, *args)
    return operator.on_cpu(outputs, x, indices, *args)


@computes(*overloads("index_add", "scatter_add"))
def add_atomically(
    operator: Operator,
    outputs: Any,
    x: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    **options: Any,
) -> Any:
    """CUDA rounds after each addition, so that a count in bfloat16 stops at 256."""
    rounds = x.dtype in _NARROW and not torch.are_deterministic_algorithms_enabled()
    if not rounds or 0 in (x.dim(), index.dim(), index.numel()) or index.min() < 0:
        return operator.on_cpu(outputs, x, dim, index, source, **options)
    (target,) = operator.signature.targets(outputs, (x, dim, index, source), options)
    places: list[Tensor | None] = [None] * x.dim()
    if operator.signature.packet == "scatter_add":
        source = source[tuple(map(slice, index.shape))]
        ranges = [torch.arange(size, device=CPU) for size in index.shape]
        places = list(torch.meshgrid(ranges, indexing="ij"))
    else:
        source = source * options.get("alpha", 1)
    places[dim] = index
    torch.ops.aten.index_put_(target.copy_(x), places, source, True)
    return None
