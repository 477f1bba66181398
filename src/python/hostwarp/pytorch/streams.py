"""Runs a computation on the CPU in its turn in the current CUDA stream."""

import atexit
import contextlib
import time
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from hostwarp import runtime
from hostwarp.pytorch import autograd_threads
from hostwarp.pytorch.compound import parts_of
from hostwarp.pytorch.host_view import HostView, IllegalAddress
from hostwarp.runtime import Turn, Use

# It takes the arguments through the view, and returns the computation itself.
Preparation = Callable[[HostView], Callable[[], Any]]
Uses = Callable[[], Iterable[tuple[Tensor, Use]]]

_ABOVE_KERNELS = torch.DispatchKeySet(torch.DispatchKey.AutocastCPU)
for _key in ("ADInplaceOrView", "AutogradFunctionality", "AutogradNestedTensor", "AutogradOther"):
    _ABOVE_KERNELS = _ABOVE_KERNELS.add(getattr(torch.DispatchKey, _key))

_devices_with_backlog: set[int] = set()


def run_in_turn(name: bytes, device: int, prepare: Preparation, uses: Uses) -> None:
    """A failure becomes the device's sticky error, as an assertion in a kernel does."""
    stream = torch._C._cuda_getCurrentRawStream(device)
    turn = runtime.await_turn(device, stream, True)
    with torch._C._ExcludeDispatchKeyGuard(_ABOVE_KERNELS):
        computation = _prepare(turn, name, device, stream, prepare, uses)
        if turn != Turn.LATER:
            return _check(_compute_as_kernel(name, device, computation))
    _queue(name, device, stream, _pack(uses), computation)


def sleep(cycles: int) -> None:
    """In place of the kernel of torch.cuda._sleep, with which tests hold a stream up."""
    device = torch.cuda.current_device()
    seconds = max(cycles, 0) / (1000 * torch.cuda.get_device_properties(device).clock_rate)
    stream = torch._C._cuda_getCurrentRawStream(device)
    _queue(b"torch.cuda._sleep", device, stream, [], lambda: time.sleep(seconds))


def _queue(
    name: bytes, device: int, stream: int, operands: list[int], computation: Callable[[], Any]
) -> None:
    _devices_with_backlog.add(device)

    def compute() -> None:
        with torch._C._ExcludeDispatchKeyGuard(_ABOVE_KERNELS):
            _compute_as_kernel(name, device, computation)

    _check(runtime.submit_operator(device, stream, name, operands, compute))


def run_and_wait(name: bytes, device: int, prepare: Preparation, uses: Uses) -> Any:
    """For an operator that synchronises on a GPU too, and so raises its own errors."""
    torch.cuda.current_stream(device).synchronize()
    stream = torch._C._cuda_getCurrentRawStream(device)
    turn = runtime.await_turn(device, stream, False)
    with torch._C._ExcludeDispatchKeyGuard(_ABOVE_KERNELS):
        return _prepare(turn, name, device, stream, prepare, uses)()


def _prepare(
    turn: int, name: bytes, device: int, stream: int, prepare: Preparation, uses: Uses
) -> Callable[[], Any]:
    if turn == Turn.NOW_IF_DECLARED:
        _check(runtime.submit_operator(device, stream, name, _pack(uses), None))
    elif turn > 0:
        _check(turn)
    try:
        return prepare(HostView(device, is_for_later=turn == Turn.LATER))
    except IllegalAddress:  # The runtime finds it too, and explains it.
        _check(runtime.submit_operator(device, stream, name, _pack(uses), None))
        return lambda: None


def _compute_as_kernel(name: bytes, device: int, computation: Callable[[], Any]) -> int:
    try:
        computation()
    except Exception as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        return int(runtime.fail_operator(device, name, cause.encode(errors="replace")))
    return 0


def _pack(uses: Uses) -> list[int]:
    words: list[int] = []
    for tensor, use in uses():
        for part in parts_of(tensor) if tensor.is_cuda else ():
            if part.numel() > 0 and not part._is_zerotensor():
                words += (part.data_ptr(), part.element_size(), use, part.dim())
                words += (*part.shape, *part.stride())
    return words


def _check(error: int) -> None:
    if error:
        cudart = torch.cuda.cudart()
        failure = torch.AcceleratorError(
            f"CUDA error: {cudart.cudaGetErrorString(cudart.cudaError(error))}"
        )
        failure.error_code = error
        raise failure


def _finish() -> None:
    autograd_threads.await_rest()
    for device in _devices_with_backlog:
        # As on a GPU, a program that does not wait hears of no error.
        with contextlib.suppress(RuntimeError):
            torch.cuda.synchronize(device)
    runtime.detach_interpreter()


def start() -> None:
    runtime.attach_interpreter()
    atexit.register(_finish)
