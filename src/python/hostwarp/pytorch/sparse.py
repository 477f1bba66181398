"""The rule for operators that change a sparse tensor.

How many elements it gets is known only once they are computed, so these wait, as most do on a GPU.
"""

from typing import Any

from torch import Tensor

from hostwarp.pytorch.compound import is_sparse, no_tidier_than, parts_of
from hostwarp.pytorch.cpu_computation import map_values, replace_sparse
from hostwarp.pytorch.host_view import CPU
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import Computation
from hostwarp.pytorch.signature import Args, Kwargs


class SparseOperator(Operator):
    def run(self, args: Args, kwargs: Kwargs, computation: Computation | None = None) -> Any:
        targets = [tensor for tensor in self.signature.written(args, kwargs) if is_sparse(tensor)]
        if targets:
            (target,) = targets
            return self._change(target, args, kwargs, computation)
        return super().run(args, kwargs, computation)

    def _change(
        self, target: Tensor, args: Args, kwargs: Kwargs, computation: Computation | None
    ) -> Any:
        # A rehearsal would give the target other parts, with nothing in them.
        planned, _ = self.rehearse(*_replacing(target, target.clone(), args, kwargs))
        copy = target.to(CPU)
        before = [part.detach() for part in parts_of(copy)]
        self.values_now(target.get_device(), *_replacing(target, copy, args, kwargs), computation)
        if copy.shape == target.shape and all(map(Tensor.is_set_to, parts_of(copy), before)):
            for part, value in zip(parts_of(target), before, strict=True):
                part.copy_(value)
            if target.is_sparse:
                target._coalesced_(copy.is_coalesced())
        else:
            replace_sparse(target, copy)
        return no_tidier_than(planned, target)


def _replacing(old: Tensor, new: Tensor, args: Args, kwargs: Kwargs) -> tuple[Args, Kwargs]:
    def replace(values: Any) -> Any:
        return map_values(lambda value: new if value is old else value, values)

    return replace(args), {name: replace(value) for name, value in kwargs.items()}
