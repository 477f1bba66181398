"""What an operator's schema and tags say of its arguments and results."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.host_view import tensors_in
from hostwarp.pytorch.kernels import overload_named
from hostwarp.runtime import Use

Args = tuple[Any, ...] | list[Any]
Kwargs = dict[str, Any]

# Their results can be right although part of an argument was never written.
_SELECTING = {"clone", "copy_", "fill_", "masked_fill", "masked_fill_", "where", "zero_"}
_USING_EVERY_ELEMENT = {"pointwise", "reduction"}
_PRODUCTS = {"bmm", "convolution", "dot", "mm", "mv"}


def _is_written(parameter: Any) -> bool:
    return parameter.alias_info is not None and bool(parameter.alias_info.is_write)


class Signature:
    def __init__(self, name: str) -> None:
        self.overload = overload_named(name)
        schema = self.overload._schema
        self.parameters = schema.arguments
        self.returns = schema.returns
        self.out_names = [p.name for p in self.parameters if p.is_out]
        self._written = [(i, p.name) for i, p in enumerate(self.parameters) if _is_written(p)]
        self._is_new = [result.alias_info is None for result in self.returns]
        packet = schema.name.partition("::")[2]
        self.packet = packet.removesuffix("_")  # The same for all overloads, in place or not.
        tags = {tag.name for tag in self.overload.tags}
        self.is_pointwise = "pointwise" in tags
        is_thorough = packet in _PRODUCTS or bool(tags & _USING_EVERY_ELEMENT)
        self._needs_every_value = is_thorough and packet not in _SELECTING

    @property
    def changes_arguments(self) -> bool:
        return bool(self._written)

    def named(self, args: Args, kwargs: Kwargs) -> Kwargs:
        """Every argument by its name. The dispatcher leaves out those that have their default."""
        defaults = {p.name: p.default_value for p in self.parameters}
        return defaults | dict(zip(defaults, args, strict=False)) | kwargs

    def written(self, args: Args, kwargs: Kwargs) -> list[Tensor]:
        return tensors_in([args[i] if i < len(args) else kwargs.get(n) for i, n in self._written])

    def targets(self, outputs: list[Any] | None, args: Args, kwargs: Kwargs) -> list[Tensor]:
        """Where a computation puts the results, whichever overload this is."""
        return outputs or self.written(args, kwargs)

    def as_list(self, results: Any) -> list[Any]:
        return [results] if len(self.returns) == 1 else list(results or ())

    def new_among(self, results: Any) -> list[Any]:
        """The results that are not arguments."""
        return [r for r, is_new in zip(self.as_list(results), self._is_new, strict=True) if is_new]

    def argument_returned_as(self, index: int, args: Args, kwargs: Kwargs) -> Any:
        """None if that result is new."""
        if self._is_new[index]:
            return None
        names = self.returns[index].alias_info.before_set
        found = next(
            p for p in self.parameters if p.alias_info and p.alias_info.before_set == names
        )
        return self.named(args, kwargs)[found.name]

    def uses(self, args: Args, kwargs: Kwargs) -> Iterator[tuple[Tensor, Use]]:
        given = self.named(args, kwargs)
        for parameter in self.parameters:
            if not _is_written(parameter):
                use = Use.READ if self._needs_every_value else Use.GLANCE
            else:
                use = Use.UPDATE if self._needs_every_value and not parameter.is_out else Use.WRITE
            yield from ((tensor, use) for tensor in tensors_in(given[parameter.name]))

    def out_variant(self) -> "Signature | None":
        """The overload that takes the same arguments, and a tensor for each result."""
        if self._written or not all(isinstance(r.type, torch.TensorType) for r in self.returns):
            return None
        wanted = [(p.name, p.type, p.kwarg_only) for p in self.parameters]
        packet = self.overload.overloadpacket
        for overload in (getattr(packet, name) for name in packet.overloads()):
            parameters = overload._schema.arguments
            inputs = [(p.name, p.type, p.kwarg_only) for p in parameters if not p.is_out]
            if inputs == wanted and len(parameters) == len(wanted) + len(self.returns):
                return Signature(overload.name())
        return None
