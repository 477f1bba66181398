"""Convolutions, and cuDNN's grid samplers. PyTorch chooses its back end as it does on a GPU."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch import cudnn
from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.operators import Operator, leave_work
from hostwarp.pytorch.precision import converted, product_type
from hostwarp.pytorch.recipe import aten, by_name, computes, plans, replaces

_Backend = torch._C._ConvBackend
_CUDNN_FORWARD = aten(
    "cudnn_convolution",
    "cudnn_convolution.out",
    "cudnn_convolution_transpose",
    "cudnn_convolution_relu",
    "cudnn_convolution_add_relu",
)
_DEPTHWISE = aten("_conv_depthwise2d", "_conv_depthwise2d.out", "conv_depthwise3d")
_BILINEAR_WITH_ZEROS_AND_CORNERS = (0, 0, True)


def _result_shape(
    input: Tensor,
    weight: Tensor,
    *,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    groups: int,
    output_padding: list[int] | None = None,
    transposed: bool = True,
    **_: Any,
) -> list[int]:
    transposed = transposed and output_padding is not None
    shape = [input.shape[0], weight.shape[1] * groups if transposed else weight.shape[0]]
    for axis, (size, taps) in enumerate(zip(input.shape[2:], weight.shape[2:], strict=True)):
        step, margin, spacing, extra = (
            values[axis % len(values)]
            for values in (stride, padding, dilation, output_padding or [0])
        )
        reach = spacing * (taps - 1) + 1 - 2 * margin
        shape.append(
            (size - 1) * step + reach + extra if transposed else (size - reach) // step + 1
        )
    return shape


def _allocate(shape: Any, input: Tensor, weight: Tensor) -> Tensor:
    """Channels come last if they do in either argument."""
    if len(shape) == 3:
        rows = [*shape[:2], 1, shape[2]]
        return _allocate(rows, input.new_empty(0, 0, 0, 0), weight.unsqueeze(2)).squeeze(2)
    layout = torch._C._conv_determine_backend_memory_format(input, weight, _Backend.Cudnn)
    return torch.empty(shape, dtype=input.dtype, device=input.device, memory_format=layout)


def _launch(input: Tensor) -> None:
    if input.dtype not in cudnn.TYPES:
        raise RuntimeError("GET was unable to find an engine to execute this computation")
    leave_work()


@plans(*_CUDNN_FORWARD)
def plan_forward(
    operator: Operator, input: Tensor, weight: Tensor, *args: Any, **kwargs: Any
) -> Any:
    given = operator.signature.named((input, weight, *args), kwargs)
    if not cudnn.are_alike(input, weight, given.get("bias"), given.get("z"), given.get("out")):
        return operator.original(input, weight, *args, **kwargs)
    del given["weight"]
    shape = _result_shape(input, weight, **given)
    result = kwargs["out"] if kwargs else _allocate(shape, input, weight)
    if result.numel() > 0:
        _launch(input)
    return result


@computes(*_CUDNN_FORWARD, *_DEPTHWISE)
@by_name
def convolve(
    operator: Operator,
    outputs: list[Tensor],
    *,
    self: Tensor,
    weight: Tensor,
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    groups: int | None = None,
    bias: Tensor | None = None,
    output_padding: list[int] | None = None,
    z: Tensor | None = None,
    alpha: float | None = None,
    out: Tensor | None = None,
    **_: Any,
) -> None:
    result = torch.convolution(
        *converted(product_type(self.dtype), self, weight, bias),
        stride,
        padding,
        dilation,
        output_padding is not None,
        output_padding or [0],
        groups or self.shape[1],
    )
    if z is not None:
        result.add_(z, alpha=1 if alpha is None else alpha)
    if operator.name.endswith("_relu"):
        result.relu_()
    store(outputs[0] if out is None else out, result)


@plans("aten::convolution_backward")
def plan_backward(operator: Operator, *args: Any) -> Any:
    grad, input, weight, bias_sizes, *geometry, wanted = args
    backend = torch._C._select_conv_backend(input, weight, None, *geometry, bias_sizes)
    is_cudnns = backend in (_Backend.Cudnn, _Backend.CudnnTranspose)
    if not is_cudnns or not cudnn.are_alike(input, weight, grad):
        return operator.original(*args)
    names = ("stride", "padding", "dilation", "transposed", "output_padding", "groups")
    shape = _result_shape(input, weight, **dict(zip(names, geometry, strict=True)))
    if list(grad.shape) != shape:
        raise RuntimeError(f"Expected grad_output of size {shape}, but got {list(grad.shape)}")
    _launch(input)
    return (
        _allocate(input.shape, input, weight) if wanted[0] else None,
        _allocate(weight.shape, input, weight) if wanted[1] else None,
        grad.new_empty(shape[1]) if wanted[2] else None,
    )


@computes("aten::convolution_backward")
def differentiate(operator: Operator, outputs: list[Tensor | None], *args: Any) -> Any:
    tensors = converted(product_type(args[1].dtype), *args[:3])
    wanted = [output is not None for output in outputs]
    return torch.ops.aten.convolution_backward.default(*tensors, *args[3:-1], wanted)


@plans("aten::cudnn_grid_sampler", "aten::cudnn_grid_sampler_backward")
def plan_sampler(operator: Operator, input: Tensor, grid: Tensor, *grad: Tensor) -> Any:
    fits = input.dim() == grid.dim() == 4 and (grid.shape[0], grid.shape[3]) == (len(input), 2)
    if not fits or not cudnn.are_alike(input, grid, *grad):
        return operator.original(input, grid, *grad)
    leave_work()
    if grad:
        return input.new_empty(input.shape), grid.new_empty(grid.shape)
    return input.new_empty(*input.shape[:2], *grid.shape[1:3])


@computes("aten::cudnn_grid_sampler", "aten::cudnn_grid_sampler_backward")
def sample(operator: Operator, outputs: list[Tensor], *tensors: Tensor) -> Any:
    input, grid, *grad = converted(torch.promote_types(tensors[0].dtype, torch.float32), *tensors)
    if not grad:
        return torch.grid_sampler_2d(input, grid, *_BILINEAR_WITH_ZEROS_AND_CORNERS)
    return torch.ops.aten.grid_sampler_2d_backward(
        *grad, input, grid, *_BILINEAR_WITH_ZEROS_AND_CORNERS, [True, True]
    )


@replaces("aten::cudnn_affine_grid_generator")
def affine_grid(operator: Operator, theta: Tensor, *size: int) -> Tensor:
    return torch.affine_grid_generator(theta, size, True)


@replaces("aten::cudnn_affine_grid_generator_backward")
def affine_grid_backward(operator: Operator, grad: Tensor, *size: int) -> Tensor:
    return torch.ops.aten.affine_grid_generator_backward(grad, size, True).contiguous()
