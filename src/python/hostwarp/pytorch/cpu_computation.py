"""Computes an operator's values with its CPU kernel."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.compound import is_compound, is_sparse
from hostwarp.pytorch.host_view import tensors_in
from hostwarp.pytorch.kernels import Kernel, has_kernel
from hostwarp.pytorch.signature import Args, Kwargs, Signature

# The GPU's kernels compute in these types too.
WIDER_TYPES = {
    torch.float8_e4m3fn: torch.float32,
    torch.float8_e5m2: torch.float32,
    torch.float8_e4m3fnuz: torch.float32,
    torch.float8_e5m2fnuz: torch.float32,
    torch.float8_e8m0fnu: torch.float32,
    torch.float16: torch.float32,
    torch.bfloat16: torch.float32,
    torch.complex32: torch.complex64,
    torch.uint16: torch.int32,
    torch.uint32: torch.int64,
}

_COMPOSITE_KEYS = ("CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional")


def has_cpu_kernel(name: str, cpu_key: str = "CPU") -> bool:
    return any(has_kernel(name, key) for key in (cpu_key, *_COMPOSITE_KEYS))


def map_values(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return type(value)(map_values(change, item) for item in value)
    return change(value)


def widened(value: Any) -> Any:
    """Takes a tensor, a type, or anything else."""
    if isinstance(value, Tensor):
        return value.to(WIDER_TYPES[value.dtype]) if value.dtype in WIDER_TYPES else value
    return WIDER_TYPES.get(value, value) if isinstance(value, torch.dtype) else value


def store(output: Any, value: Any) -> None:
    """Copies results into the tensors that CUDA's operator has allocated for them."""
    if isinstance(output, list):
        for part, part_value in zip(output, value, strict=True):
            store(part, part_value)
    elif isinstance(output, Tensor) and value is not output and output.numel() > 0:
        if value is None or value.numel() != output.numel():
            found = "nothing" if value is None else list(value.shape)
            raise NotImplementedError(f"CUDA gives {list(output.shape)} and the CPU {found}")
        if output.is_nested:  # Their own copy_ takes only contiguous ones.
            store(list(output.unbind()), value.unbind())
        elif is_sparse(output):
            replace_sparse(output, value)
        else:
            output.copy_(value.reshape(output.shape))


def replace_sparse(target: Tensor, value: Tensor) -> None:
    if target.is_sparse:
        target.sparse_resize_and_clear_(value.shape, value.sparse_dim(), value.dense_dim())
    else:
        value = value.to(target.device, target.dtype)
        target.resize_as_sparse_(value)
    target.copy_(value)


class CpuComputation:
    """The computation of every operator that has no recipe for one."""

    def __init__(self, name: str, signature: Signature, key: str = "CPU") -> None:
        self._signature = signature
        self._kernel = Kernel(name, key)
        self._out_kernel: Kernel | None = None
        variant = signature.out_variant()
        # Other variants only copy the results of this one.
        if variant and key == "CPU" and has_kernel(variant.overload.name(), "CPU"):
            self._out_kernel = Kernel(variant.overload.name(), "CPU")
            self._out_names = variant.out_names

    def __call__(self, outputs: list[Any] | None, *args: Any, **kwargs: Any) -> Any:
        try:
            if self._out_kernel and outputs and all(map(_is_plain, outputs)):
                return self._write(self._out_kernel, outputs, args, kwargs)
            return self._call(args, kwargs)
        except RuntimeError:
            # CUDA has accepted these arguments. The CPU has fewer types, and may want its results
            # in other ones. If the values are to blame, this fails again.
            return self.in_wider_types(outputs, *args, **kwargs)

    def in_wider_types(self, outputs: list[Any] | None, *args: Any, **kwargs: Any) -> Any:
        wide_args = map_values(widened, args)
        wide_kwargs = {name: map_values(widened, value) for name, value in kwargs.items()}
        results = self._call(wide_args, wide_kwargs)
        written = self._signature.written
        store(written(args, kwargs), written(wide_args, wide_kwargs))
        if outputs is not None:
            return results
        types = [tensor.dtype for tensor in tensors_in(args)]
        narrower = {WIDER_TYPES[given]: given for given in types if given in WIDER_TYPES}
        return map_values(
            lambda r: r.to(narrower.get(r.dtype, r.dtype)) if isinstance(r, Tensor) else r, results
        )

    def _call(self, args: Args, kwargs: Kwargs) -> Any:
        if self._signature.is_pointwise or not self._signature.changes_arguments:
            return self._kernel(*args, **kwargs)
        return _keeping_layouts(self._signature.written(args, kwargs), self._kernel, args, kwargs)

    def _write(self, kernel: Kernel, outputs: list[Any], args: Args, kwargs: Kwargs) -> None:
        given = dict(zip(self._out_names, outputs, strict=True))
        if self._signature.is_pointwise:
            kernel(*args, **kwargs, **given)
        else:
            _keeping_layouts(outputs, kernel, args, kwargs | given)


def _is_plain(output: Tensor | None) -> bool:
    return output is not None and not is_compound(output)


def _keeping_layouts(targets: list[Tensor], kernel: Kernel, args: Args, kwargs: Kwargs) -> Any:
    """Some kernels give the tensors that they write other strides, or other memory."""
    layouts = [(t, t.detach()) for t in targets if t.numel() > 0 and not is_compound(t)]
    try:
        results = kernel(*args, **kwargs)
        for target, before in layouts:
            if not target.is_set_to(before):
                store(before, target.clone())
    finally:
        for target, before in layouts:
            if not target.is_set_to(before):
                target.set_(before)
    return results
