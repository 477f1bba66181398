"""nn.LSTM, nn.GRU and nn.RNN, as cuDNN runs them: whole, with no backward pass in eval mode."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch import cudnn
from hostwarp.pytorch.operators import Operator, leave_work
from hostwarp.pytorch.precision import converted, sum_type
from hostwarp.pytorch.recipe import by_name, computes, plans, replaces
from hostwarp.pytorch.signature import Kwargs

_MODES = ("rnn_relu", "rnn_tanh", "lstm", "gru")  # In the order of cuDNN's numbers.
_GATES = (1, 1, 4, 3)
_SCATTERED = "RNN module weights are not part of single contiguous chunk of memory."
_LAYERS = [f"aten::{mode}.{form}" for mode in _MODES for form in ("input", "data")]


@replaces(*_LAYERS, *(f"{name}@AutogradCUDA" for name in _LAYERS))
def run_layers(operator: Operator, input: Tensor, *args: Any) -> Any:
    """PyTorch's own asks cuDNN about the weights, past the dispatcher."""
    if not torch.cudnn_is_acceptable(input) or input.dtype not in cudnn.TYPES:
        return operator.original(input, *args)
    given = operator.signature.named((input, *args), {})
    states, weights = given["hx"] if "lstm" in operator.name else [given["hx"]], given["params"]
    if torch.is_autocast_enabled("cuda") and input.dtype != torch.float64:
        input, *states = converted(torch.float16, input, *states)
        flat = torch.cat([weight.half().flatten() for weight in weights])
        parts = flat.split([weight.numel() for weight in weights])
        weights = [part.view_as(weight) for part, weight in zip(parts, weights, strict=True)]
    # Dropout comes between layers, so with it each layer is a call of its own.
    calls = given["num_layers"] if given["train"] and given["dropout"] > 0 else 1
    share, finals = len(weights) // calls, []
    with torch._C._DisableAutocast():
        for index, initial in enumerate(zip(*(s.tensor_split(calls) for s in states), strict=True)):
            input = torch.dropout(input, given["dropout"], True) if index > 0 else input
            own = weights[index * share : (index + 1) * share]
            input, *final = _call_cudnn(
                operator, input, initial, own, given["num_layers"] // calls, given
            )
            finals.append(final[: len(states)])
    return input, *(
        torch.cat(parts) if calls > 1 else parts[0] for parts in zip(*finals, strict=True)
    )


def _call_cudnn(
    operator: Operator,
    input: Tensor,
    states: Any,
    weights: list[Tensor],
    layers: int,
    given: Kwargs,
) -> Any:
    hidden, size = states[0], states[-1].shape[2]
    return torch.ops.aten._cudnn_rnn.default(
        input,
        weights,
        weight_stride0=len(weights) // (layers * (1 + given["bidirectional"])),
        weight_buf=input.new_empty(0),
        hx=hidden,
        cx=states[1] if len(states) > 1 else None,
        mode=_MODES.index(operator.name[len("aten::") :].partition(".")[0]),
        hidden_size=size,
        proj_size=0 if hidden.shape[2] == size else hidden.shape[2],
        num_layers=layers,
        batch_first=given.get("batch_first", False),
        dropout=0,
        train=given["train"],
        bidirectional=given["bidirectional"],
        batch_sizes=given["batch_sizes"].tolist() if "batch_sizes" in given else [],
        dropout_state=None,
    )


@replaces("aten::_cudnn_rnn_flatten_weight")
@by_name
def flatten_weights(
    operator: Operator,
    *,
    weight_arr: list[Tensor],
    weight_stride0: int,
    mode: int,
    hidden_size: int,
    **_: Any,
) -> Tensor:
    """The matrices come first. The biases follow, and have their room even if there are none."""
    matrices = [weight for weight in weight_arr if weight.dim() == 2]
    biases = [weight for weight in weight_arr if weight.dim() != 2]
    room = 2 * _GATES[mode] * hidden_size * (len(weight_arr) // weight_stride0)
    flat = matrices[0].new_zeros(sum(matrix.numel() for matrix in matrices) + room)
    offset = 0
    for weight in (*matrices, *biases):
        weight.set_(flat[offset : offset + weight.numel()].view(weight.shape).copy_(weight))
        offset += weight.numel()
    return flat


def _allocate_sequences(input: Tensor, features: int, given: Kwargs) -> Tensor:
    """Time is outermost in memory, whatever the order of the dimensions."""
    if given["batch_first"] and not given["batch_sizes"]:
        return input.new_empty(input.shape[1], input.shape[0], features).transpose(0, 1)
    return input.new_empty(*input.shape[:-1], features)


@plans("aten::_cudnn_rnn")
def plan_forward(operator: Operator, *args: Any) -> Any:
    given = operator.signature.named(args, {})
    input, hidden, cell = given["input"], given["hx"], given["cx"]
    if not cudnn.are_alike(input, hidden, cell, *given["weight"]) or not all(
        state is None or state.is_contiguous() for state in (hidden, cell)
    ):
        return operator.original(*args[:3], input.new_empty(0), *args[4:])
    if given["train"] and given["dropout"] > 0:
        raise NotImplementedError("hostwarp: a direct call of _cudnn_rnn cannot have dropout")
    if len({weight.untyped_storage()._cdata for weight in given["weight"]}) > 1:
        warnings.warn(_SCATTERED, stacklevel=1)
    leave_work()
    return (
        _allocate_sequences(input, hidden.shape[2] * (1 + given["bidirectional"]), given),
        torch.empty_like(hidden),
        hidden.new_empty(0 if cell is None else cell.shape),
        input.new_empty(0, dtype=torch.uint8),
        input.new_empty(0),
    )


@plans("aten::_cudnn_rnn_backward")
def plan_backward(operator: Operator, *args: Any) -> Any:
    given = operator.signature.named(args, {})
    if not given["train"]:
        raise RuntimeError("cudnn RNN backward can only be called in training mode")
    leave_work()
    return (
        _allocate_sequences(given["input"], given["input"].shape[-1], given),
        *(None if given[name] is None else torch.empty_like(given[name]) for name in ("hx", "cx")),
        [weight.new_empty(weight.shape) for weight in given["weight"] if given["output_mask"][3]],
    )


def _operands(given: Kwargs) -> list[Any]:
    tensors = (given["input"], given["hx"], given["cx"], *given["weight"])
    return converted(sum_type(given["input"].dtype), *tensors)


def _on_cpu(given: Kwargs, input: Tensor, hidden: Tensor, cell: Any, *weights: Tensor) -> Any:
    layers = getattr(torch, _MODES[given["mode"]])
    common = (
        hidden if cell is None else (hidden, cell),
        weights,
        given["weight_stride0"] >= 4,
        given["num_layers"],
        0.0,
        given["train"],
        given["bidirectional"],
    )
    if given["batch_sizes"]:
        return layers(input, torch.tensor(given["batch_sizes"], device="cpu"), *common)
    if not given["proj_size"]:
        return layers(input, *common, given["batch_first"])
    # In any but the packed form, the CPU warns that oneDNN has no projections.
    steps = input.transpose(0, 1) if given["batch_first"] else input
    sizes = torch.full([len(steps)], steps.shape[1], device="cpu")
    packed, *states = layers(steps.flatten(0, 1), sizes, *common)
    result = packed.unflatten(0, steps.shape[:2])
    return result.transpose(0, 1) if given["batch_first"] else result, *states


@computes("aten::_cudnn_rnn")
def forward(operator: Operator, outputs: Any, *args: Any) -> Any:
    given = operator.signature.named(args, {})
    return (*_on_cpu(given, *_operands(given)), None, None, None)[:5]


@computes("aten::_cudnn_rnn_backward")
def backward(operator: Operator, outputs: Any, *args: Any) -> Any:
    """Goes forward again, under the CPU's autograd."""
    given = operator.signature.named(args, {})
    operands = [t if t is None else t.detach().requires_grad_() for t in _operands(given)]
    with _autograd():
        results = _on_cpu(given, *operands)
        grads = [given[name] for name in ("grad_output", "grad_hy", "grad_cy")]
        pairs = [(r, g.to(r.dtype)) for r, g in zip(results, grads, strict=False) if g is not None]
        if pairs:
            torch.autograd.backward(*zip(*pairs, strict=True))
    found = [
        t if t is None else torch.zeros_like(t) if t.grad is None else t.grad for t in operands
    ]
    return *found[:3], found[3:] if outputs[3] else []


@contextlib.contextmanager
def _autograd() -> Iterator[None]:
    """It is off in kernels."""
    with contextlib.ExitStack() as stack:
        for key in (torch.DispatchKey.AutogradFunctionality, torch.DispatchKey.ADInplaceOrView):
            stack.enter_context(torch._C._SetExcludeDispatchKeyGuard(key, False))
        stack.enter_context(torch.enable_grad())
        yield
