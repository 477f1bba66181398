"""Batch norm: PyTorch's own, cuDNN's, and the steps of SyncBatchNorm.

CUDA keeps the statistics of narrow types in float32. The CPU does so only if the weights are.
"""

from typing import Any

import torch
from torch import Tensor
from torch._prims_common import suggest_memory_format

from hostwarp.pytorch import cudnn
from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.operators import Operator, leave_work
from hostwarp.pytorch.precision import converted, sum_type
from hostwarp.pytorch.recipe import aten, by_name, computes, plans


def _suits_cudnn(input: Tensor, weight: Tensor, *others: Tensor | None) -> bool:
    return (
        2 <= input.dim() <= 5
        and input.dtype in (torch.float16, torch.float32, torch.float64)
        and (weight.dtype, weight.device) == (sum_type(input.dtype), input.device)
        and cudnn.are_alike(weight, *others)
        and all(t is None or t.numel() == input.shape[1] for t in (weight, *others))
    )


def _allocate_like(input: Tensor) -> Tensor:
    return torch.empty_like(input, memory_format=suggest_memory_format(input))


@plans("aten::cudnn_batch_norm", "aten::cudnn_batch_norm.out")
def plan_cudnn_forward(operator: Operator, *args: Any, **outs: Tensor) -> Any:
    input, weight, bias, mean, variance, training = args[:6]
    lacks_something = bias is None or not training and (mean is None or variance is None)
    if lacks_something or not _suits_cudnn(input, weight, bias, mean, variance):
        return operator.original(*args, **outs)
    leave_work()
    if outs:
        return tuple(outs[name] for name in operator.signature.out_names)
    saved = input.shape[1] if training else 0
    reserve = input.new_empty(0, dtype=torch.uint8)
    return _allocate_like(input), weight.new_empty(saved), weight.new_empty(saved), reserve


@plans("aten::cudnn_batch_norm_backward")
def plan_cudnn_backward(operator: Operator, *args: Any) -> Any:
    input, grad, weight, _, _, mean, invstd = args[:7]
    fits = grad.shape == input.shape and mean is not None and invstd is not None
    if not (fits and cudnn.are_alike(input, grad) and _suits_cudnn(input, weight, mean, invstd)):
        return operator.original(*args)
    leave_work()
    return _allocate_like(input), weight.new_empty(weight.shape), weight.new_empty(weight.shape)


def _wide_parameters(input: Tensor, weight: Tensor | None, *others: Tensor | None) -> list[Any]:
    wide = sum_type(input.dtype)
    if weight is None and wide != input.dtype:
        weight = torch.ones(input.shape[1], dtype=wide, device=input.device)
    return converted(wide, weight, *others)


@computes(
    *aten("native_batch_norm", "native_batch_norm.out", "cudnn_batch_norm", "cudnn_batch_norm.out"),
    *aten("_native_batch_norm_legit", "_native_batch_norm_legit.out"),
    *aten("_native_batch_norm_legit.no_stats", "_native_batch_norm_legit.no_stats_out"),
    *aten("_batch_norm_with_update", "_batch_norm_with_update.out"),
)
def normalize(operator: Operator, outputs: list[Tensor], *args: Any, **outs: Tensor) -> None:
    given = operator.signature.named(args, outs)
    input, momentum, epsilon = args[0], *args[-2:]
    training = given.get("training", True)
    running = [given.get("running_mean"), given.get("running_var")]
    result, *saved = (outputs or [outs[name] for name in operator.signature.out_names])[:3]
    parameters = _wide_parameters(input, *args[1:3], *running)
    wide_running = parameters[2:]
    statistics = [input.new_empty(0, dtype=sum_type(input.dtype)) for _ in saved]
    # The kernel takes it that the result is laid out like the input.
    target = result if result.stride() == input.stride() else _allocate_like(input)
    torch.native_batch_norm(
        input, *parameters, training, momentum, epsilon, out=(target, *statistics)
    )
    store(result, target)
    if training:
        store([*saved, *running], [*statistics, *wide_running])
    else:
        store(saved, [wide_running[0], (wide_running[1] + epsilon).rsqrt()])


@computes(*aten("native_batch_norm_backward", "batch_norm_backward", "cudnn_batch_norm_backward"))
def differentiate(operator: Operator, outputs: list[Tensor | None], *args: Any) -> Any:
    given = operator.signature.named(args, {})
    # Unless both are dense and laid out alike, the CPU is slow and rounds its sums to their type.
    layout = suggest_memory_format(given["input"])
    grad, input = (
        tensor.contiguous(memory_format=layout)
        for tensor in (given["grad_out" if "grad_out" in given else "grad_output"], given["input"])
    )
    return torch.ops.aten.native_batch_norm_backward.default(
        grad,
        input,
        *_wide_parameters(input, *args[2:7]),
        given.get("train", given.get("update", True)),
        given.get("eps", given.get("epsilon")),
        [output is not None for output in outputs],
    )


def _per_channel(input: Tensor, *tensors: Tensor | None) -> list[Any]:
    """In the type of sums, and shaped to broadcast over the input."""
    shape = [-1] + [1] * (input.dim() - 2)
    return [t if t is None else t.view(shape) for t in converted(sum_type(input.dtype), *tensors)]


def _all_but_channels(input: Tensor) -> list[int]:
    return [0, *range(2, input.dim())]


def _inverse_deviation(variance: Tensor, epsilon: float) -> Tensor:
    return (variance + epsilon).rsqrt().nan_to_num(nan=torch.nan, posinf=0)


@computes("aten::batch_norm_stats")
def local_statistics(operator: Operator, outputs: Any, input: Tensor, epsilon: float) -> Any:
    wide = input.to(sum_type(input.dtype))
    variance, mean = torch.var_mean(wide, _all_but_channels(input), correction=0)
    return mean, _inverse_deviation(variance, epsilon)


@computes("aten::batch_norm_gather_stats", "aten::batch_norm_gather_stats_with_counts")
def merge_statistics(operator: Operator, outputs: Any, input: Tensor, *args: Any) -> Any:
    means, invstds, running_mean, running_variance, momentum, epsilon, counts = args
    counts = torch.as_tensor(counts, dtype=torch.float64, device=means.device)
    counts = counts.expand(len(means)).unsqueeze(1)
    total = counts.sum()
    mean = (means * counts).sum(0) / total
    squares = ((invstds.double() ** -2 - epsilon + (means - mean) ** 2) * counts).sum(0)
    for running, latest in ((running_mean, mean), (running_variance, squares / (total - 1))):
        if running is not None:
            running.copy_(running.double().lerp(latest, momentum))
    return mean, (squares / total + epsilon).rsqrt()


@computes("aten::batch_norm_elemt", "aten::batch_norm_elemt.out")
def apply_statistics(
    operator: Operator, outputs: list[Tensor], input: Tensor, *args: Any, out: Tensor | None = None
) -> None:
    weight, bias, mean, invstd = _per_channel(input, *args[:4])
    result = (input - mean).mul_(invstd if weight is None else invstd * weight)
    store(outputs[0] if out is None else out, result if bias is None else result.add_(bias))


@computes("aten::batch_norm_backward_reduce")
@by_name
def sum_gradients(
    operator: Operator,
    outputs: Any,
    *,
    grad_out: Tensor,
    input: Tensor,
    mean: Tensor,
    invstd: Tensor,
    **_: Any,
) -> Any:
    (centre,), axes = _per_channel(input, mean), _all_but_channels(input)
    plain = grad_out.sum(axes, dtype=centre.dtype)
    weighted = (input - centre).mul_(grad_out).sum(axes)
    return plain, weighted, weighted * invstd, plain


@computes("aten::batch_norm_backward_elemt")
def apply_gradients(
    operator: Operator, outputs: Any, grad: Tensor, input: Tensor, *args: Any
) -> Tensor:
    mean, invstd, weight, plain, weighted = _per_channel(input, *args[:5])
    total = args[5].sum().item()
    result = (input - mean).mul_(-invstd * invstd * weighted / total).add_(grad).sub_(plain / total)
    return result.mul_(invstd if weight is None else invstd * weight)
