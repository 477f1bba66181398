"""Reads the arguments of CUDA's three kinds of fused attention, on the CPU."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from torch import Tensor

from hostwarp.philox import Grid, Philox
from hostwarp.pytorch.attention import Attention
from hostwarp.pytorch.draws import draw, keep_mask
from hostwarp.pytorch.signature import Kwargs

ONE_SUBSEQUENCE = Grid(threads=1, width=4)
_ALL = slice(None)
_WEIGHTS_AT_ONCE = 1 << 22  # With dropout they are all in memory, as they never are on a GPU.


class Part(NamedTuple):
    """Some of a batch of equal lengths, or one of several sequences that lie end to end."""

    batch: slice
    queries: slice = _ALL
    keys: slice = _ALL


class Call:
    """Takes the arguments by their names. Forward and backward operators use the same ones."""

    def __init__(self, given: Kwargs) -> None:
        self.given = given
        self.query_starts = given.get("cum_seq_q", given.get("cu_seqlens_q"))
        self.key_starts = given.get("cum_seq_k", given.get("cu_seqlens_k"))
        self.key_counts = given.get("seqused_k", given.get("seqlen_k"))
        self.dropout = given.get("dropout_p", 0)

    def options(self, part: Part) -> dict[str, Any]:
        """The fields of an Attention in which the kinds differ."""
        raise NotImplementedError

    def by_heads(self, tensor: Tensor) -> Tensor:
        """A view as (batch, heads, positions, features)."""
        return (tensor if tensor.dim() == 4 else tensor.unsqueeze(0)).transpose(1, 2)

    def logsumexp_of(self, part: Part, logsumexp: Tensor) -> Tensor:
        """A view as (batch, heads, positions)."""
        is_batch = self.query_starts is None
        return logsumexp[part.batch] if is_batch else logsumexp[None, :, part.queries]

    def kept(self, part: Part, philox: Philox, shape: tuple[int, ...]) -> Tensor:
        """The weights that dropout spares."""
        own = Philox(philox.seed ^ (part.batch.start << 32), philox.offset)
        return keep_mask(own, shape, 1 - self.dropout)

    def bias_of(self, part: Part, bias: Tensor | None) -> Tensor | None:
        return bias if bias is None or bias.dim() == 2 or len(bias) == 1 else bias[part.batch]

    def queries_of(self, part: Part, tensor: Tensor) -> Tensor:
        return self._cut(tensor, part.batch, part.queries)

    def keys_of(self, part: Part, tensor: Tensor) -> Tensor:
        pages = self.given.get("block_table")
        if pages is not None:
            count = math.ceil(part.keys.stop / tensor.shape[1])
            tensor = tensor.index_select(0, pages[part.batch.start, :count]).flatten(0, 1)
        return self._cut(tensor, part.batch, part.keys)

    def _cut(self, tensor: Tensor, batch: slice, positions: slice) -> Tensor:
        whole = self.by_heads(tensor)
        return whole[batch] if self.query_starts is None else whole[:, :, positions]

    def attentions(self, philox: Philox | None) -> Iterator[tuple[Part, Attention]]:
        for part in self._parts():
            query = self.queries_of(part, self.given["query"])
            key, value = (self.keys_of(part, self.given[name]) for name in ("key", "value"))
            attention = Attention(query, key, value, self.given["scale"], **self.options(part))
            if philox is not None:
                attention.dropout = self.dropout
                attention.kept = self.kept(part, philox, (*query.shape[:3], key.shape[2]))
            yield part, attention

    def _parts(self) -> Iterator[Part]:
        if self.query_starts is None:
            query, key = (self.by_heads(self.given[name]).shape for name in ("query", "key"))
            each = max(1, query[1] * query[2] * key[2])
            step = max(1, _WEIGHTS_AT_ONCE // each if self.dropout > 0 else query[0])
            yield from (Part(slice(first, first + step)) for first in range(0, query[0], step))
            return
        is_paged = self.given.get("block_table") is not None
        starts = self.query_starts.tolist()
        key_starts = [0] * len(starts) if self.key_starts is None else self.key_starts.tolist()
        for index in range(len(starts) - 1):
            first, end = key_starts[index : index + 2]
            count = end - first if self.key_counts is None else int(self.key_counts[index])
            first = 0 if is_paged else first
            part = Part(
                slice(index, index + 1),
                slice(*starts[index : index + 2]),
                slice(first, first + count),
            )
            self._require_in_bounds(part, is_paged)
            yield part

    def _require_in_bounds(self, part: Part, is_paged: bool) -> None:
        """A GPU would read beyond the tensors, or leave the last results unwritten."""
        queries, keys = (self.given[name].shape[-3] for name in ("query", "key"))
        if is_paged:
            keys *= self.given["block_table"].shape[1]
        for name, span, size in (("queries", part.queries, queries), ("keys", part.keys, keys)):
            if not 0 <= span.start <= span.stop <= size:
                raise IndexError(
                    f"a sequence has the {name} {span.start} to {span.stop}, of {size}"
                )
        longest = self.given.get("max_q", self.given.get("max_seqlen_q"))
        if part.queries.stop - part.queries.start > longest:
            raise IndexError(f"a sequence has more queries than the stated maximum of {longest}")


class FlashCall(Call):
    def options(self, part: Part) -> dict[str, Any]:
        longest = self.given["key"].shape[1] if self.query_starts is None else self.given["max_k"]
        left, right = (
            size if size is not None and 0 <= size < longest else None
            for size in (self.given["window_size_left"], self.given["window_size_right"])
        )
        return {
            "window": (left, 0 if self.given["is_causal"] else right),
            "is_bottom_right": True,
            "unseeing_logsumexp": math.inf,
        }


class EfficientCall(Call):
    _NO_MASK, _TOP_LEFT, _BOTTOM_RIGHT = range(3)

    def options(self, part: Part) -> dict[str, Any]:
        kind, size = self.given["custom_mask_type"], self.given["window_size"]
        return {
            "bias": self.bias_of(part, self.given["bias"]),
            "window": (size - 1 if size else None, None if kind == self._NO_MASK else 0),
            "is_bottom_right": kind == self._BOTTOM_RIGHT,
        }

    def kept(self, part: Part, philox: Philox, shape: tuple[int, ...]) -> Tensor:
        """The same as on a GPU, where the weights take the numbers of one subsequence in turn."""
        if self.query_starts is not None:
            return super().kept(part, philox, shape)
        blocks, spare = divmod(part.batch.start * math.prod(shape[1:]), 4)
        start = Philox(philox.seed, philox.offset + 4 * blocks)
        numbers = draw(start, "uniform_floats", [spare + math.prod(shape)], grid=ONE_SUBSEQUENCE)
        return numbers[spare:].view(shape) > self.dropout

    def logsumexp_of(self, part: Part, logsumexp: Tensor) -> Tensor:
        """Each sequence has a row of its own, padded to a multiple of 32."""
        return logsumexp[part.batch, :, : self.queries_of(part, self.given["query"]).shape[2]]


class CudnnCall(Call):
    def options(self, part: Part) -> dict[str, Any]:
        return {
            "bias": self.bias_of(part, self.given.get("attn_bias")),
            "window": (None, 0 if self.given["is_causal"] else None),
            "is_bottom_right": self.key_counts is not None,
            "unseeing_logsumexp": -math.inf,
        }

    def by_heads(self, tensor: Tensor) -> Tensor:
        return tensor if self.query_starts is None else super().by_heads(tensor)

    def logsumexp_of(self, part: Part, logsumexp: Tensor) -> Tensor:
        if logsumexp.dim() == self.given["query"].dim():
            return self.queries_of(part, logsumexp)[..., 0]
        return super().logsumexp_of(part, logsumexp)
