"""Products of quantised matrices, and grouped products. They are computed from the real values."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.host_view import tensors_in
from hostwarp.pytorch.operators import Operator, leave_work
from hostwarp.pytorch.precision import converted, product_type
from hostwarp.pytorch.recipe import aten, computes, plans
from hostwarp.pytorch.signature import Kwargs

_TENSOR, _ROW, _1X16, _1X32, _1X128, _128X128 = range(6)  # torch.nn.functional.ScalingType
_TILED = 1  # SwizzleType.SWIZZLE_32_4_4
_SCALED = aten("_scaled_mm", "_scaled_mm.out", "_scaled_mm_v2", "_scaled_mm_v2.out")
_FLOAT4 = (0, 0.5, 1, 1.5, 2, 3, 4, 6)


def _values(matrix: Tensor) -> Tensor:
    """Both sides are taken as (outer, inner), where inner is the dimension that is summed."""
    if matrix.dtype != torch.float4_e2m1fn_x2:
        return matrix.float()
    table = torch.tensor([*_FLOAT4, *(-value for value in _FLOAT4)], device=matrix.device)
    pairs = matrix.view(torch.uint8).int()
    return table[torch.stack((pairs & 15, pairs >> 4), 2).flatten(1)]


def _untiled(scales: Tensor, outer: int) -> Tensor:
    """cuBLASLt keeps them in tiles of 128 by 4, in which four runs of 32 rows are interleaved."""
    tiles = scales.reshape(-(-outer // 128), -1, 32, 4, 4)
    return tiles.permute(0, 3, 2, 1, 4).flatten(0, 2).flatten(1)


def _scaled(values: Tensor, scales: Tensor, recipe: int) -> Tensor:
    outer, inner = values.shape
    scales = scales.float()
    if recipe in (_TENSOR, _ROW):
        return values * scales.reshape(-1, 1)
    if recipe in (_1X16, _1X32):
        scales = _untiled(scales, outer)
    elif recipe == _128X128:
        scales = scales.T.repeat_interleave(128, 0)
    block = {_1X16: 16, _1X32: 32}.get(recipe, 128)
    return values * scales[:outer].repeat_interleave(block, 1)[:, :inner]


def _with_recipe(scales: Tensor, outer: int, is_right: bool) -> tuple[Tensor, int]:
    """The first form of _scaled_mm leaves the recipe to be told from the scales."""
    if scales.dtype != torch.float32:
        return scales, _1X32 if scales.dtype == torch.float8_e8m0fnu else _1X16
    if scales.numel() == 1:
        return scales, _TENSOR
    scales = scales.T if is_right else scales
    if len(scales) != outer:
        return scales.T, _128X128
    return scales, _ROW if scales.shape[1] == 1 else _1X128


def _operand(given: Kwargs, side: str, matrix: Tensor) -> Tensor:
    values, scales = _values(matrix), given[f"scale_{side}"]
    if isinstance(scales, Tensor):
        return _scaled(values, *_with_recipe(scales, len(values), side == "b"))
    if any(swizzle > _TILED for swizzle in given[f"swizzle_{side}"]):
        raise NotImplementedError("that swizzle is not supported")
    for level, recipe in zip(scales, given[f"recipe_{side}"], strict=True):
        values = _scaled(values, level, recipe)
    return values


def _deliver(result: Tensor, dtype: torch.dtype, target: Tensor | None) -> Tensor | None:
    if dtype.itemsize == 1:
        result = result.clamp(torch.finfo(dtype).min, torch.finfo(dtype).max)
    if target is None:
        return result.to(dtype)
    store(target, result)
    return None


@plans(*_SCALED)
def plan_scaled_product(operator: Operator, left: Tensor, *args: Any, **kwargs: Any) -> Any:
    """Our cuBLASLt lacks Blackwell's blocks of 16 and 32. PyTorch has checked all else by then."""
    try:
        return operator.original(left, *args, **kwargs)
    except RuntimeError as error:
        given = operator.signature.named((left, *args), kwargs)
        has_small_blocks = tensors_in(given["scale_a"])[0].element_size() == 1
        is_blackwell = torch.cuda.get_device_capability(left.device) >= (10, 0)
        if not (has_small_blocks and is_blackwell and "CUBLAS_STATUS_NOT_SUPPORTED" in str(error)):
            raise
    leave_work()
    shape = len(left), args[0].shape[1]
    return given["out"] if "out" in given else left.new_empty(shape, dtype=given["out_dtype"])


@computes(*_SCALED)
def scaled_product(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    given = operator.signature.named(args, kwargs)
    result = _operand(given, "a", args[0]) @ _operand(given, "b", args[1].T).T
    if given["bias"] is not None:
        result += given["bias"].flatten()
    out = given.get("out")
    dtype = given["out_dtype"] or args[0].dtype if out is None else out.dtype
    return _deliver(result, dtype, out)


@computes(*aten("_scaled_addmm", "_scaled_addmm_", "_scaled_addmm.out"))
def scaled_sum(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    given = operator.signature.named(args, kwargs)
    left, right = _operand(given, "a", args[1]), _operand(given, "b", args[2].T).T
    result = torch.addmm(args[0].float(), left, right, beta=given["beta"], alpha=given["alpha"])
    target = args[0] if operator.name.endswith("_") else given.get("out")
    return _deliver(result, args[0].dtype, target)


def _groups(left: Tensor, right: Tensor, ends: Tensor | None) -> Iterator[tuple[Any, Any, Any]]:
    """Each group's index into the left side, into the transposed right side, and into the result.

    A side with three dimensions has a matrix for each group. One with two is cut at `ends`.
    """
    if ends is None:
        yield from ((group, group, group) for group in range(len(left)))
        return
    limit = left.shape[1] if left.dim() == right.dim() else len(min(left, right, key=Tensor.dim))
    start, everything = 0, slice(None)
    for group, end in enumerate(ends.tolist()):
        if not start <= end <= limit:
            raise IndexError(f"a group goes from {start} to {end}, of {limit}")
        span, start = slice(start, end), end
        if left.dim() == right.dim():
            yield (everything, span), (everything, span), group
        else:
            yield (span, group, span) if left.dim() == 2 else (group, span, (everything, span))


@computes(
    *aten("_grouped_mm", "_grouped_mm.out", "_scaled_grouped_mm"),
    *aten("_scaled_grouped_mm_v2", "_scaled_grouped_mm_v2.out"),
)
def grouped_product(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    given = operator.signature.named(args, kwargs)
    ends, is_scaled = given["offs"], "scale_a" in given
    left, right = converted(product_type(args[0].dtype), args[0], args[1].mT)
    shape = [left.shape[-2], right.shape[-2]]
    if left.dim() == right.dim():
        shape.insert(0, len(left if ends is None else ends))
    if outputs:
        result = outputs[0]
    elif "out" in given:
        result = given["out"].resize_(shape)
    else:  # For most types PyTorch reads the offsets on the host, which ends the rehearsal.
        result = left.new_empty(shape, dtype=given["out_dtype"] or args[0].dtype)
    for in_left, in_right, in_result in _groups(left, right, ends):
        product = left[in_left] @ right[in_right].T
        if is_scaled:
            product *= _group_scales(given["scale_a"], left, in_left, in_result).unsqueeze(1)
            product *= _group_scales(given["scale_b"], right, in_right, in_result)
        result[in_result] = product
    return result if outputs is None else None


def _group_scales(scales: Any, side: Tensor, index: Any, in_result: Any) -> Tensor:
    """One for each row of that side in the group."""
    scales = scales[0] if isinstance(scales, list) else scales
    if scales.dtype != torch.float32:
        raise NotImplementedError("only scales for whole rows are supported")
    return scales.reshape(-1, len(side))[in_result] if isinstance(index, tuple) else scales[index]


# A packed word has the eight values that one lane needs for two tiles of 8 by 16. These are the
# dimensions of the plain matrix, in the order in which packing puts them:
#   rows:     0 tile, 1 row in the tile
#   columns:  2 run of tiles, 3 pair of tiles, 4 tile of the pair, 5 half, 6 lane, 7 neighbour
_PACKED_ORDER = (0, 2, 1, 6, 3, 7, 4, 5)


@computes("aten::_convert_weight_to_int4pack")
def pack_int4(operator: Operator, outputs: list[Tensor], pairs: Tensor, tiles: int) -> Tensor:
    words = outputs[0]
    values = torch.stack((pairs >> 4, pairs & 15), 2).flatten(1)
    values = torch.nn.functional.pad(values, (0, 0, 0, len(words) * 8 - len(values)))
    ordered = (
        values.view(len(words), 8, -1, tiles // 2, 2, 2, 4, 2).permute(_PACKED_ORDER).flatten()
    )
    return (ordered[::2] | ordered[1::2] << 4).view(torch.int32)


@computes("aten::_weight_int4pack_mm")
def multiply_by_int4(
    operator: Operator, outputs: Any, left: Tensor, words: Tensor, group: int, scales: Tensor
) -> Tensor:
    pairs = words.view(torch.uint8)
    ordered = torch.stack((pairs & 15, pairs >> 4), -1).view(*words.shape[:2], 8, 4, -1, 2, 2, 2)
    values = ordered.movedim(tuple(range(8)), _PACKED_ORDER).reshape(len(words) * 8, -1, group)
    scale, zero = scales.float().permute(2, 1, 0).unsqueeze(3)
    weights = ((values - 8.0) * scale + zero).to(left.dtype).flatten(1)
    return torch.matmul(*converted(product_type(left.dtype), left, weights.T))
