"""Operators that only call a library that we do not replace."""

from typing import Any, NoReturn

from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import aten, replaces


@replaces(*aten("_cslt_compress", "_cslt_sparse_mm", "_cslt_sparse_mm_search"))
def refuse_semi_structured(operator: Operator, *args: Any, **kwargs: Any) -> NoReturn:
    raise NotImplementedError(
        "hostwarp: semi-structured sparse tensors are not supported, since they need cuSPARSELt. "
        "Use the dense tensor, which gives the same results"
    )
