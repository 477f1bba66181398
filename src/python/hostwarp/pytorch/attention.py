"""Attention on CPU tensors of the shape (batch, heads, positions, features)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from hostwarp.pytorch.precision import converted, product_type, sum_type

_flash = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
_flash_backward = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward

# The GPU's kernels work in base 2, where lower scores overflow. So a query whose keys are all
# masked with `finfo.min` gets zeros, and not their mean.
_LEAST_SCORE = torch.finfo(torch.float32).min * math.log(2)


@dataclass
class Attention:
    query: Tensor
    key: Tensor
    value: Tensor
    scale: float | None = None
    bias: Tensor | None = None
    # How far to either side of the diagonal a query sees. None is no limit.
    window: tuple[int | None, int | None] = (None, None)
    is_bottom_right: bool = False  # Whether the diagonal ends in that corner, or starts top left.
    dropout: float = 0
    kept: Tensor | None = None  # The weights that dropout spares.
    unseeing_logsumexp: float = 0  # That of a query that sees no key.

    def forward(self) -> tuple[Tensor, Tensor]:
        """The result, and the logsumexp of each query's scores."""
        rows = self.query.shape[:3]
        if self._is_empty():
            result = self.query.new_zeros(*rows, self.value.shape[3])
            return result, self.query.new_full(rows, self.unseeing_logsumexp, dtype=torch.float32)
        is_causal, mask = self._mask()
        if self._suits_flash():
            query, key, value = self._operands(product_type(self.query.dtype))
            result, logsumexp = _flash(
                query, key, value, 0, is_causal, attn_mask=mask, scale=self.scale
            )
        else:
            query, key, value = self._operands(sum_type(self.query.dtype))
            scores = self._scores(query, key, mask)
            weights = scores.softmax(3)
            logsumexp = scores.amax(3) - weights.amax(3).log()
            if self.kept is not None:
                weights.mul_(self.kept)
            result = (weights @ value).mul_(self._dropout_scale())
        if mask is not None and (unseeing := mask.amax(3) == -math.inf).any():
            result.masked_fill_(unseeing.unsqueeze(3), 0)
            logsumexp.masked_fill_(unseeing, self.unseeing_logsumexp)
        return result, logsumexp

    def backward(
        self, grad: Tensor, result: Tensor, logsumexp: Tensor, wants_bias: bool
    ) -> list[Tensor]:
        """The gradients of query, key, value and perhaps bias.

        It trusts `result` and `logsumexp`, which ring attention merges from several calls.
        """
        if self._is_empty():
            return [torch.zeros_like(tensor) for tensor in (self.query, self.key, self.value)]
        logsumexp = logsumexp.nan_to_num(nan=math.nan, posinf=0, neginf=0)
        is_fused = self._suits_flash() and not wants_bias
        dtype = (product_type if is_fused else sum_type)(self.query.dtype)
        query, key, value = self._operands(dtype)
        grad, result = converted(dtype, grad, _with_dense_rows(result))
        is_causal, mask = self._mask(may_be_implied=is_fused)
        if is_fused:
            given = (grad, query, key, value, result, logsumexp, 0, is_causal)
            grads = list(_flash_backward(*given, attn_mask=mask, scale=self.scale))
        else:
            weights = self._scores(query, key, mask).sub_(logsumexp.unsqueeze(3)).exp_()
            spared = weights if self.kept is None else weights * self.kept
            scaled = grad * self._dropout_scale()
            score_grad = (scaled @ value.mT).mul_(spared)
            score_grad.addcmul_(weights, (grad * result).sum(3, keepdim=True), value=-1)
            grads = [
                (score_grad @ key).mul_(self._scale()),
                (score_grad.mT @ query).mul_(self._scale()),
            ]
            grads += [spared.mT @ scaled, score_grad]
        for index, shared in ((1, self.key), (2, self.value)):
            if shared.shape[1] != query.shape[1]:
                grads[index] = grads[index].unflatten(1, (shared.shape[1], -1)).sum(2)
        return grads

    def _is_empty(self) -> bool:
        return bool(self.query.numel() == 0 or self.key.numel() == 0)

    def _suits_flash(self) -> bool:
        return self.kept is None and self.value.shape[3] == self.query.shape[3]

    def _scale(self) -> float:
        return 1 / math.sqrt(self.query.shape[3]) if self.scale is None else self.scale

    def _dropout_scale(self) -> float:
        return 1 / (1 - self.dropout) if self.dropout < 1 else 0

    def _operands(self, dtype: torch.dtype) -> list[Tensor]:
        """With a head of keys and values for each head of queries."""
        heads = self.query.shape[1]
        return [
            _with_dense_rows(t)
            if t.shape[1] == heads
            else t.repeat_interleave(heads // t.shape[1], 1)
            for t in converted(dtype, self.query, self.key, self.value)
        ]

    def _scores(self, query: Tensor, key: Tensor, mask: Tensor | None) -> Tensor:
        scores = (query * self._scale()) @ key.mT
        return scores if mask is None else scores.add_(mask)

    def _mask(self, may_be_implied: bool = True) -> tuple[bool, Tensor | None]:
        """Whether the CPU's own causal mask will do, or else what to add to the scores."""
        queries, keys = self.query.shape[2], self.key.shape[2]
        shift = keys - queries if self.is_bottom_right else 0
        left, right = self.window
        mask = None if self.bias is None else _as_mask(self.bias)
        if left is None and (right is None or shift + right >= keys - 1):
            return False, mask
        is_plain = mask is None and (left, right, shift) == (None, 0, 0) and self._scale() > 0
        if is_plain and may_be_implied and self._suits_flash():
            return True, None
        columns, rows = (torch.arange(n, device="cpu", dtype=torch.int32) for n in (keys, queries))
        distance = (columns - (rows + shift).unsqueeze(1))[None, None]
        is_hidden = distance < -(queries + keys if left is None else left)
        is_hidden |= distance > (queries + keys if right is None else right)
        return False, torch.where(is_hidden, -math.inf, 0 if mask is None else mask).float()


def _with_dense_rows(tensor: Tensor) -> Tensor:
    return tensor if tensor.stride(-1) == 1 else tensor.contiguous()


def _as_mask(bias: Tensor) -> Tensor:
    """In four dimensions, of which those that were broadcast have the size 1 again."""
    bias = bias.unsqueeze(1) if bias.dim() == 3 else bias[(None,) * (4 - bias.dim())]
    bias = bias[tuple(slice(1 if stride == 0 else None) for stride in bias.stride()[:3])]
    return torch.threshold(bias.float(), _LEAST_SCORE, -math.inf)
