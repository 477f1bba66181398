"""Sparse, nested and quantised tensors, as the plain tensors that hold their data."""

from typing import Any

import torch
from torch import Tensor

_BY_ROWS = (torch.sparse_csr, torch.sparse_bsr)
_INTEGERS = {torch.quint8: torch.uint8, torch.qint8: torch.int8, torch.qint32: torch.int32}


def is_sparse(tensor: Tensor) -> bool:
    return tensor.layout is not torch.strided


def is_compound(tensor: Tensor) -> bool:
    return tensor.layout is not torch.strided or tensor.is_nested or tensor.is_quantized


def parts_of(tensor: Tensor) -> list[Tensor]:
    if tensor.is_sparse:
        return [tensor._indices(), tensor._values()]
    if tensor.layout in _BY_ROWS:
        return [tensor.crow_indices(), tensor.col_indices(), tensor.values()]
    if is_sparse(tensor):
        return [tensor.ccol_indices(), tensor.row_indices(), tensor.values()]
    if tensor.is_nested:
        return [tensor.values()]
    if not tensor.is_quantized:
        return [tensor]
    integers = torch.empty(0, dtype=_INTEGERS[tensor.dtype], device=tensor.device)
    integers.set_(tensor.untyped_storage(), tensor.storage_offset(), tensor.shape, tensor.stride())
    if tensor.qscheme() == torch.per_tensor_affine:
        return [integers]
    return [integers, tensor.q_per_channel_scales(), tensor.q_per_channel_zero_points()]


def assembled(like: Tensor, parts: list[Tensor]) -> Tensor:
    """A tensor that shares these parts. It reads none of them, since they may not be there yet."""
    aten, first = torch.ops.aten, parts[0]
    if like.is_nested:
        return torch._nested_view_from_buffer(
            first,
            like._nested_tensor_size(),
            like._nested_tensor_strides(),
            like._nested_tensor_storage_offsets(),
        )
    options = {"dtype": like.dtype, "layout": like.layout, "device": first.device}
    whole: Tensor
    if like.is_sparse:
        dimensions = (like.sparse_dim(), like.dense_dim(), like.shape)
        whole = aten._sparse_coo_tensor_with_dims_and_tensors(*dimensions, *parts, **options)
        return whole._coalesced_(like.is_coalesced())
    if is_sparse(like):
        whole = aten._sparse_compressed_tensor_unsafe(*parts, like.shape, **options)
        return whole
    if len(parts) == 1:
        whole = aten._empty_affine_quantized(
            [0], scale=like.q_scale(), zero_point=like.q_zero_point(), **options
        )
    else:
        whole = aten._empty_per_channel_affine_quantized(
            [0], scales=parts[1], zero_points=parts[2], axis=like.q_per_channel_axis(), **options
        )
    return whole.set_(first.untyped_storage(), first.storage_offset(), like.shape, like.stride())


def no_tidier_than(planned: Any, result: Any) -> Any:
    """CUDA leaves some results uncoalesced, such as sums, and `indices()` refuses those."""
    if isinstance(planned, Tensor) and planned.is_sparse and not planned.is_coalesced():
        result._coalesced_(False)
    return result
