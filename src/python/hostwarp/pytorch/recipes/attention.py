"""Flash, memory-efficient and cuDNN attention. PyTorch chooses among them as it does on a GPU."""

import functools
import math
from typing import Any

import torch
from torch import Tensor

from hostwarp.philox import Philox
from hostwarp.pytorch import cudnn
from hostwarp.pytorch.attention_calls import (
    ONE_SUBSEQUENCE,
    Call,
    CudnnCall,
    EfficientCall,
    FlashCall,
)
from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.draws import draw
from hostwarp.pytorch.generators import run_drawing
from hostwarp.pytorch.operators import Operator, leave_work
from hostwarp.pytorch.recipe import aten, by_name, computes, plans, replaces

_CUDNN_FORWARD = aten("_cudnn_attention_forward", "_cudnn_attention_forward_no_dropout_inplace")
_FLASH_FORWARD = aten("_flash_attention_forward", "_flash_attention_forward_no_dropout_inplace")
_CALLS = {"flash": FlashCall, "efficient": EfficientCall, "cudnn": CudnnCall}


def _call_of(operator: Operator, args: Any, kwargs: Any) -> Call:
    return _CALLS[operator.name.split("_")[1]](operator.signature.named(args, kwargs))


@replaces(
    *(
        f"aten::_scaled_dot_product_{kind}_attention{direction}"
        for kind in _CALLS
        for direction in ("", "_backward")
    )
)
def delegate(operator: Operator, *args: Any, **kwargs: Any) -> Any:
    """These only transpose their arguments for the operators below."""
    return operator.original(*args, **kwargs)


@replaces(*_FLASH_FORWARD, *_CUDNN_FORWARD, "aten::_efficient_attention_forward")
def attend(operator: Operator, *args: Any, **kwargs: Any) -> Any:
    given = operator.signature.named(args, kwargs)
    if given.get("dropout_p", 0) == 0:
        return operator.run(args, kwargs)
    if given.get("return_debug_mask") and operator.name in _FLASH_FORWARD:
        raise NotImplementedError("hostwarp: flash attention's debug mask is not supported")
    return run_drawing(operator, args, kwargs, functools.partial(_forward, operator))


@computes(*_FLASH_FORWARD, *_CUDNN_FORWARD, "aten::_efficient_attention_forward")
def without_dropout(operator: Operator, outputs: list[Any], *args: Any, **kwargs: Any) -> None:
    _forward(operator, outputs, None, *args, **kwargs)


def _forward(
    operator: Operator, outputs: list[Any], philox: Philox | None, *args: Any, **kwargs: Any
) -> None:
    call = _call_of(operator, args, kwargs)
    result, logsumexp, *rest = [args[0], *outputs] if "out" in call.given else outputs
    has_logsumexp = logsumexp is not None and logsumexp.numel() > 0
    if has_logsumexp and isinstance(call, EfficientCall):
        logsumexp.fill_(math.inf)
    for part, attention in call.attentions(philox):
        values, sums = attention.forward()
        call.queries_of(part, result).copy_(values)
        if has_logsumexp:
            call.logsumexp_of(part, logsumexp).copy_(sums)
    if isinstance(call, CudnnCall) and rest:
        store(rest[:2], [call.query_starts, call.key_starts])
    if philox is not None:
        words = torch.tensor([philox.seed, philox.offset], dtype=torch.uint64, device="cpu")
        places = {FlashCall: rest[0], EfficientCall: rest[:2], CudnnCall: rest[4:6]}[type(call)]
        for place, word in zip(places, words.view(torch.int64), strict=True):
            place.view(torch.int64).copy_(word)


@computes(*(f"aten::_{kind}_attention_backward" for kind in _CALLS))
def differentiate(operator: Operator, outputs: list[Any], *args: Any, **kwargs: Any) -> None:
    call = _call_of(operator, args, kwargs)
    given, philox = call.given, None
    if call.dropout > 0:
        words = given.get("rng_state", (given.get("philox_seed"), given.get("philox_offset")))
        philox = Philox(*(word.item() % 2**64 for word in words))
    wants_bias = given.get("bias_requires_grad", False)
    for part, attention in call.attentions(philox):
        grad, result = (call.queries_of(part, tensor) for tensor in (args[0], given["out"]))
        grads = attention.backward(
            grad, result, call.logsumexp_of(part, given["logsumexp"]), wants_bias
        )
        call.queries_of(part, outputs[0]).copy_(grads[0])
        call.keys_of(part, outputs[1]).copy_(grads[1])
        call.keys_of(part, outputs[2]).copy_(grads[2])
        if wants_bias and outputs[3].numel() > 0:
            outputs[3][part.batch].copy_(grads[3])


@computes("aten::_fill_mem_eff_dropout_mask_")
def show_dropout(
    operator: Operator, outputs: Any, numbers: Tensor, dropout: float, seed: int, offset: int
) -> None:
    philox = Philox(seed % 2**64, offset)
    numbers.copy_(draw(philox, "uniform_floats", numbers.shape, grid=ONE_SUBSEQUENCE))


def _require_cudnn_operands(query: Tensor, key: Tensor, value: Tensor, *others: Any) -> None:
    if query.dtype not in (torch.float16, torch.bfloat16) or not cudnn.are_alike(query, key, value):
        raise RuntimeError("cuDNN attention takes float16 or bfloat16 tensors of one device")
    if any(other is not None and other.device != query.device for other in others):
        raise RuntimeError("Expected all tensors to be on the same device")


def _advance_generator(like: Tensor, queries: int, keys: int) -> None:
    """By one number for each weight, as memory-efficient attention does, in a capture too."""
    query, key = (like.new_empty(8).expand(1, size, 1, 8) for size in (queries, keys))
    torch.ops.aten._efficient_attention_forward(query, key, key, *[None] * 5, 0.5, 0)


@plans(*_CUDNN_FORWARD)
@by_name
def plan_cudnn_forward(
    operator: Operator,
    *,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    cum_seq_q: Tensor | None,
    cum_seq_k: Tensor | None,
    max_q: int,
    max_k: int,
    attn_bias: Tensor | None = None,
    compute_log_sumexp: bool = True,
    dropout_p: float = 0,
    out: Tensor | None = None,
    **others: Any,
) -> Any:
    _require_cudnn_operands(query, key, value, attn_bias, cum_seq_q, cum_seq_k, out)
    leave_work()
    heads = query.shape[1]
    batch = len(query) if cum_seq_q is None else len(cum_seq_q) - 1
    # Versions that know pages of keys agree with flash attention on the layout for sequences.
    is_like_flash = cum_seq_q is not None and "block_table" in others
    rows = (heads, len(query)) if is_like_flash else (*query.shape[:-1], 1)
    logsumexp = query.new_empty(rows, dtype=torch.float32) if compute_log_sumexp else None
    if out is not None:
        return logsumexp
    if dropout_p > 0:
        _advance_generator(query, batch * heads * max_q, max_k)
    order = sorted(range(query.dim()), key=lambda axis: -(query.stride(axis) or math.inf))
    shape = (*query.shape[:-1], value.shape[-1])
    result = torch.empty_permuted(shape, order, dtype=query.dtype, device=query.device)
    seed, offset = (query.new_empty((), dtype=torch.int64) for _ in range(2))
    starts = (each if each is None else torch.empty_like(each) for each in (cum_seq_q, cum_seq_k))
    return result, logsumexp, *starts, max_q, max_k, seed, offset, None


@plans("aten::_cudnn_attention_backward")
def plan_cudnn_backward(operator: Operator, grad: Tensor, *args: Any, **_: Any) -> Any:
    _require_cudnn_operands(*args[:5], grad)
    leave_work()
    return tuple(torch.empty_like(tensor) for tensor in args[:3])
