"""The fast paths of nn.MultiheadAttention and nn.TransformerEncoder, for nested tensors too."""

from typing import Any

from torch import Tensor

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.precision import sum_type
from hostwarp.pytorch.recipe import aten, computes, replaces

_LAYERS = aten("_native_multi_head_attention", "_transformer_encoder_layer_fwd")
_NESTED = [*_LAYERS, "aten::_nested_tensor_softmax_with_shape"]
_SPLIT = "aten::_transform_bias_rescale_qkv"


@replaces(*_LAYERS, *(f"{name}@NestedTensorCUDA" for name in _NESTED))
def delegate(operator: Operator, *args: Any) -> Any:
    """They are made of other operators, and not of the same ones as on the CPU."""
    return operator.original(*args)


@computes(_SPLIT, f"{_SPLIT}@NestedTensorCUDA")
def split_heads(
    operator: Operator, outputs: list[Tensor], joined: Tensor, bias: Tensor, heads: int
) -> Any:
    """Nested sequences are padded with zeros, to a length that CUDA has chosen."""
    batch, _, length, features = outputs[0].shape
    padded = bias.new_zeros(batch, length, len(bias), dtype=sum_type(bias.dtype))
    for room, sequence in zip(padded, joined.unbind(), strict=True):
        room[: len(sequence)].copy_(sequence).add_(bias)
    query, key, value = padded.view(batch, length, 3, heads, features).permute(2, 0, 3, 1, 4)
    return query * features**-0.5, key, value
