"""The check that a sparse tensor is coalesced, which launches a kernel from composite operators."""

from typing import Any

import torch

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import replaces

_VALIDATE = "aten::_validate_sparse_coo_tensor_args"
_CONSTRUCT = (
    "aten::_sparse_coo_tensor_unsafe",
    "aten::sparse_coo_tensor.indices",
    "aten::sparse_coo_tensor.indices_size",
)


@replaces(f"{_VALIDATE}@CompositeImplicitAutograd")
def validate(operator: Operator, *args: Any) -> None:
    given = operator.signature.named(args, {})
    if given["indices"].is_cuda and given["is_coalesced"]:
        operator.original(*(given | {"is_coalesced": None}).values())
        given |= {name: given[name].cpu() for name in ("indices", "values")}
    operator.original(*given.values())


@replaces(*(f"{name}@CompositeImplicitAutograd" for name in _CONSTRUCT))
def construct(operator: Operator, *args: Any, **options: Any) -> Any:
    is_checked = options.get("is_coalesced") and torch._C._check_sparse_tensor_invariants()
    if not is_checked or not args[0].is_cuda:
        return operator.original(*args, **options)
    result = operator.original(*args, **options | {"is_coalesced": None})
    torch._validate_sparse_coo_tensor_args(*args[:2], result.shape, True)
    return result._coalesced_(True)
