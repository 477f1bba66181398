"""The CTC loss. cuDNN's form gives the gradient along with it."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.operators import Operator, leave_work
from hostwarp.pytorch.recipe import computes, plans, replaces

_CUDNN = ("aten::_cudnn_ctc_loss", "aten::_cudnn_ctc_loss.Tensor")


@replaces("aten::_use_cudnn_ctc_loss.Tensor")
def suits_cudnn(operator: Operator, *args: Any) -> Any:
    """It only copies the lengths to the host, and looks at them."""
    return operator.original(*args)


@plans(*_CUDNN)
def plan(operator: Operator, scores: Tensor, targets: Tensor, *args: Any) -> Any:
    if (scores.dim(), scores.dtype, targets.dtype, args[2]) != (3, torch.float32, torch.int32, 0):
        return operator.original(scores, targets, *args)
    leave_work()
    return scores.new_empty(scores.shape[1]), scores.new_empty(scores.shape)


@computes(*_CUDNN)
def loss_and_gradient(
    operator: Operator, outputs: Any, scores: Tensor, targets: Tensor, *args: Any
) -> Any:
    lengths = [each.tolist() if isinstance(each, Tensor) else each for each in args[:2]]
    given = (scores.log_softmax(2), targets, *lengths)
    loss, paths = torch._ctc_loss(*given)
    gradient = torch.ops.aten._ctc_loss_backward(
        torch.ones_like(loss), *given, loss, paths, 0, True
    )
    return loss.masked_fill(loss.isinf(), 0), gradient  # As cuDNN, if no alignment exists.
