"""The fused parts of LSTM and GRU cells. A workspace holds what the backward operator needs."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.precision import converted, sum_type
from hostwarp.pytorch.recipe import computes

_through_sigmoid = torch.ops.aten.sigmoid_backward
_through_tanh = torch.ops.aten.tanh_backward


def _biased(
    from_input: Tensor, from_hidden: Tensor, state: Tensor, *biases: Tensor | None
) -> list[Tensor]:
    tensors = converted(sum_type(state.dtype), from_input, from_hidden, state)
    for index, bias in enumerate(biases):
        if bias is not None:
            tensors[index] = tensors[index] + bias
    return tensors


@computes("aten::_thnn_fused_lstm_cell")
def lstm_cell(operator: Operator, outputs: Any, *args: Any) -> Any:
    from_input, from_hidden, cell = _biased(*args)
    gates = from_input + from_hidden
    admit, forget, candidate, emit = gates.tensor_split(4, 1)
    cell = forget.sigmoid_() * cell + admit.sigmoid_() * candidate.tanh_()
    return emit.sigmoid_() * cell.tanh(), cell, gates


@computes("aten::_thnn_fused_lstm_cell_backward_impl")
def lstm_cell_backward(operator: Operator, outputs: Any, *args: Any) -> Any:
    hidden_grad, cell_grad, before, after, gates = converted(sum_type(args[2].dtype), *args[:5])
    admit, forget, candidate, emit = gates.tensor_split(4, 1)
    if hidden_grad is None:
        hidden_grad = torch.zeros_like(after)
    squashed = after.tanh()
    total = _through_tanh(hidden_grad * emit, squashed) + (0 if cell_grad is None else cell_grad)
    parts = (
        _through_sigmoid(total * candidate, admit),
        _through_sigmoid(total * before, forget),
        _through_tanh(total * admit, candidate),
        _through_sigmoid(hidden_grad * squashed, emit),
    )
    gate_grads = torch.cat(parts, 1)
    return gate_grads, total * forget, gate_grads.sum(0)


@computes("aten::_thnn_fused_gru_cell")
def gru_cell(operator: Operator, outputs: Any, *args: Any) -> Any:
    from_input, from_hidden, hidden = _biased(*args)
    inputs, hiddens = from_input.tensor_split(3, 1), from_hidden.tensor_split(3, 1)
    reset, keep = ((inputs[gate] + hiddens[gate]).sigmoid_() for gate in range(2))
    candidate = (inputs[2] + reset * hiddens[2]).tanh_()
    workspace = torch.cat((reset, keep, candidate, hidden, hiddens[2]), 1)
    return candidate + keep * (hidden - candidate), workspace


@computes("aten::_thnn_fused_gru_cell_backward")
def gru_cell_backward(operator: Operator, outputs: Any, *args: Any) -> Any:
    grad, workspace = converted(sum_type(args[0].dtype), *args[:2])
    reset, keep, candidate, hidden, recalled = workspace.tensor_split(5, 1)
    candidate_grad = _through_tanh(grad * (1 - keep), candidate)
    gate_grads = (
        _through_sigmoid(candidate_grad * recalled, reset),
        _through_sigmoid(grad * (hidden - candidate), keep),
    )
    input_grads = torch.cat((*gate_grads, candidate_grad), 1)
    hidden_grads = torch.cat((*gate_grads, candidate_grad * reset), 1)
    return input_grads, hidden_grads, grad * keep, input_grads.sum(0), hidden_grads.sum(0)
