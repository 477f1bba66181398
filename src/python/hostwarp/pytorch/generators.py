"""Gives a random operator's computation the seed and offset that its kernel would have had."""

import ctypes
import functools
import os
import threading
from collections.abc import Callable
from ctypes import c_uint32, c_uint64, c_void_p
from typing import Any

import torch

from hostwarp import runtime
from hostwarp.philox import Philox
from hostwarp.pytorch.host_view import tensors_in
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import Step, replaces
from hostwarp.pytorch.signature import Args, Kwargs
from hostwarp.runtime import Rehearsed

# No other thread may advance a generator between our look at it and the rehearsal.
_reserving = threading.RLock()


def draws(*names: str) -> Callable[[Step], Step]:
    """As `computes`, but it is given a Philox after the outputs."""

    def note(step: Step) -> Step:
        @replaces(*names)
        def run(operator: Operator, /, *args: Any, **kwargs: Any) -> Any:
            return run_drawing(operator, args, kwargs, functools.partial(step, operator))

        return step

    return note


def run_drawing(
    operator: Operator, args: Args, kwargs: Kwargs, computation: Callable[..., Any]
) -> Any:
    """As Operator.run. The rehearsal advances the generator, so graphs and saved states work."""
    tensors = tensors_in([args, list(kwargs.values())])
    device = next((tensor.device for tensor in tensors if tensor.is_cuda), None)
    generator = next((a for a in (*args, *kwargs.values()) if isinstance(a, torch.Generator)), None)
    if device is None or (generator is not None and generator.device.type != "cuda"):
        return operator.run(args, kwargs)  # PyTorch refuses it, unless there is nothing to draw.
    generator = generator or torch.cuda.default_generators[device.index]

    with _reserving:
        position = _Position(generator, device.index)
        results, rehearsed = operator.rehearse(args, kwargs)
        if rehearsed == Rehearsed.CUT_SHORT:
            results = operator.compute_and_wait(args, kwargs, position.passed_to(computation))
            # If the rehearsal ended before it drew, take one number for each result.
            if position.is_current():
                torch.empty_like(tensors_in(results)[0]).uniform_(generator=generator)
    if rehearsed == Rehearsed.DROPPED_WORK:
        operator.compute(results, args, kwargs, position.passed_to(computation))
    return results


class _Position:
    """A graph keeps the seed and its first offset in device memory, and sets them to replay."""

    def __init__(self, generator: torch.Generator, device: int) -> None:
        self._generator, self._device = generator, device
        self._is_captured = torch._C._cuda_isCurrentStreamCapturing()
        if not self._is_captured:
            self._seed, self._offset = generator.initial_seed(), generator.get_offset()
        elif hasattr(generator, "philox_state"):
            self._offset = int(generator.philox_state(0)[2])
        else:
            self._offset = int(generator.get_state().view(torch.int64)[-1])

    def is_current(self) -> bool:
        return bool(self._generator.get_offset() == self._offset)

    def passed_to(self, computation: Callable[..., Any]) -> Callable[..., Any]:
        addresses = _addresses_in_graph(self._generator) if self._is_captured else None

        def compute(outputs: Any, /, *args: Any, **kwargs: Any) -> Any:
            seed, first = map(self._load, addresses) if addresses else (self._seed, 0)
            return computation(outputs, Philox(seed, first + self._offset), *args, **kwargs)

        return compute

    def _load(self, address: int) -> int:
        return c_uint64.from_address(runtime.locate(self._device, address, 8)).value


class _PhiloxCudaState(ctypes.Structure):
    _fields_ = (("seed", c_uint64), ("offset", c_uint64), ("rest", c_uint32 * 4))


def _addresses_in_graph(generator: torch.Generator) -> tuple[int, int]:
    if hasattr(generator, "philox_state"):
        seed, offset, _ = generator.philox_state(0)
        return seed.data_ptr(), offset.data_ptr()
    # Older versions offer that only to C++ extensions. It throws for a generator that the graph
    # does not know, but the rehearsal has already found that this one is known.
    library = ctypes.PyDLL(os.path.join(os.path.dirname(torch.__file__), "lib", "libtorch_cuda.so"))
    reserve = library["_ZN2at17CUDAGeneratorImpl17philox_cuda_stateEm"]
    reserve.restype, reserve.argtypes = _PhiloxCudaState, (c_void_p, c_uint64)
    state = reserve(generator._cdata, 0)
    return state.seed, state.offset
