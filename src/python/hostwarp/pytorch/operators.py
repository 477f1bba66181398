"""The rule by which every built-in operator runs on CUDA tensors.

First PyTorch's own CUDA operator is rehearsed: it runs, but the runtime drops its kernels. So the
errors, the results' types and strides, and the use of memory and generators are PyTorch's own. Then
the CPU's kernel computes the values, in device memory.
"""

import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from hostwarp import runtime
from hostwarp.pytorch import streams
from hostwarp.pytorch.compound import is_sparse, no_tidier_than
from hostwarp.pytorch.cpu_computation import CpuComputation, has_cpu_kernel, map_values, store
from hostwarp.pytorch.host_view import CPU, HostView, tensors_in
from hostwarp.pytorch.kernels import Kernel
from hostwarp.pytorch.recipe import Computation, Recipe
from hostwarp.pytorch.signature import Args, Kwargs, Signature
from hostwarp.runtime import Rehearsed, Use


class _Thread(threading.local):
    is_rehearsing = False
    has_left_work = False


_thread = _Thread()


def leave_work() -> None:
    """For a plan that launches no kernel. If a rehearsal drops no work, nothing is computed."""
    _thread.has_left_work = True


class Operator:
    def __init__(self, name: str, key: str, recipe: Recipe) -> None:
        self.name = name
        self.key = key
        self.original = Kernel(name, key)
        self._recipe = recipe
        self._label = name.encode()
        self._plan = functools.partial(recipe.plan, self) if recipe.plan else self.original

    @functools.cached_property
    def signature(self) -> Signature:
        return Signature(self.name)

    @functools.cached_property
    def on_cpu(self) -> CpuComputation:
        cpu_key = self.key.replace("CUDA", "CPU")
        if not has_cpu_kernel(self.name, cpu_key):
            raise NotImplementedError(
                f"hostwarp: {self.name} is not supported: its CUDA kernels have no PTX, and it has "
                "none for the CPU"
            )
        return CpuComputation(self.name, self.signature, cpu_key)

    @functools.cached_property
    def computation(self) -> Computation:
        compute = self._recipe.compute
        return functools.partial(compute, self) if compute else self.on_cpu

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with torch._C.DisableTorchFunction():
            if _thread.is_rehearsing:
                return self._plan(*args, **kwargs)
            if self._recipe.replace:
                return self._recipe.replace(self, *args, **kwargs)
            return self.run(args, kwargs)

    def run(self, args: Args, kwargs: Kwargs, computation: Computation | None = None) -> Any:
        results, rehearsed = self.rehearse(args, kwargs)
        if rehearsed == Rehearsed.NO_WORK:
            return results
        if rehearsed == Rehearsed.CUT_SHORT or any(map(is_sparse, tensors_in(results))):
            return no_tidier_than(results, self.compute_and_wait(args, kwargs, computation))
        self.compute(results, args, kwargs, computation)
        return results

    def rehearse(self, args: Args, kwargs: Kwargs) -> tuple[Any, int]:
        results = None
        try:  # An interrupt can come as soon as the first call returns.
            _thread.is_rehearsing, _thread.has_left_work = True, False
            runtime.begin_rehearsal()
            results = self._plan(*args, **kwargs)
        except RuntimeError:
            if runtime.end_rehearsal() != Rehearsed.CUT_SHORT:
                raise
        finally:
            _thread.is_rehearsing = False
            rehearsed = runtime.end_rehearsal()
        if rehearsed == Rehearsed.NO_WORK and _thread.has_left_work:
            rehearsed = Rehearsed.DROPPED_WORK
        return results, rehearsed

    def compute(
        self, results: Any, args: Args, kwargs: Kwargs, computation: Computation | None = None
    ) -> None:
        """Fills the results of a rehearsal, and the arguments that the operator writes."""
        signature, compute = self.signature, computation or self.computation
        new_results = signature.new_among(results)

        def prepare(view: HostView) -> Callable[[], None]:
            outputs, cpu_args = view(new_results), view(args)
            cpu_kwargs = {name: view(value) for name, value in kwargs.items()}

            def fill() -> None:
                values = compute(outputs, *cpu_args, **cpu_kwargs)
                if values is not None:
                    store(outputs, signature.new_among(values))

            return fill

        def uses() -> Iterator[tuple[Tensor, Use]]:
            yield from signature.uses(args, kwargs)
            yield from ((tensor, Use.WRITE) for tensor in tensors_in(new_results))

        streams.run_in_turn(self._label, _device_of([new_results, args], kwargs), prepare, uses)

    def compute_and_wait(
        self, args: Args, kwargs: Kwargs, computation: Computation | None = None
    ) -> Any:
        """For results whose sizes depend on values, as those of `nonzero` and sparse ones do."""
        signature = self.signature
        device = torch.device("cuda", _device_of(args, kwargs))
        outs = {name: kwargs[name] for name in signature.out_names}

        def on_cpu(out: Tensor) -> Tensor:
            # Kernels for sparse tensors expect their caller to have sized it.
            return out.new_empty(0 if self.key == "CUDA" else out.shape, device=CPU)

        cpu_outs = {name: map_values(on_cpu, value) for name, value in outs.items()}
        values = self.values_now(device.index, args, kwargs | cpu_outs, computation)
        for name, out in outs.items():
            for target, value in zip(tensors_in(out), tensors_in(cpu_outs[name]), strict=True):
                target.resize_(value.shape).copy_(value)
        results = []
        for index, value in enumerate(signature.as_list(values)):
            result = signature.argument_returned_as(index, args, kwargs)
            if result is None:
                result = map_values(lambda v: v.to(device) if isinstance(v, Tensor) else v, value)
            results.append(result)
        return results[0] if len(results) == 1 else tuple(results) or None

    def values_now(
        self, device: int, args: Args, kwargs: Kwargs, computation: Computation | None = None
    ) -> Any:
        """Waits for the stream, and returns the results in the CPU's memory."""
        compute = computation or self.computation

        def prepare(view: HostView) -> Callable[[], Any]:
            cpu_kwargs = {name: view(value) for name, value in kwargs.items()}
            return functools.partial(compute, None, *view(args), **cpu_kwargs)

        return streams.run_and_wait(
            self._label, device, prepare, lambda: self.signature.uses(args, kwargs)
        )


def _device_of(values: Args, kwargs: Kwargs) -> int:
    def first(values: Any) -> int | None:
        for value in values:
            if isinstance(value, Tensor):
                if value.is_cuda:
                    return int(value.get_device())
            elif isinstance(value, (list, tuple)) and (found := first(value)) is not None:
                return found
        return None

    found = first(values)
    if found is None:
        found = first(kwargs.values())
    return int(torch.cuda.current_device()) if found is None else found
