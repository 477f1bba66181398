"""Matrix products. Narrow types are summed in float32 and rounded once, as on a GPU."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import store
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.precision import converted, product_type, sum_type
from hostwarp.pytorch.recipe import aten, by_name, computes

_WITH_OUT_DTYPE = ("mm", "bmm", "addmm", "baddbmm")
_PLAIN = (*_WITH_OUT_DTYPE, "addbmm", "addmv")


def _in_type(dtype: torch.dtype, operator: Operator, *args: Any, **kwargs: Any) -> Any:
    """Computes an overload of any kind through the plain one."""
    name = operator.name[len("aten::") :].partition(".")[0].rstrip("_")
    target = kwargs.pop("out", args[0] if operator.name.endswith("_") else None)
    tensors = [arg for arg in args if isinstance(arg, Tensor)]
    result = getattr(torch, name)(*converted(dtype, *tensors), **kwargs)
    return result if target is None else store(target, result)


@computes(*(f"aten::{name}{form}" for name in _PLAIN for form in ("", "_", ".out")))
def multiply(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    dtype = args[-1].dtype
    wide = product_type(dtype)
    # To CUDA, "medium" means TF32 at the worst. oneDNN takes it for bfloat16.
    if wide == torch.float32 and torch._C._get_fp32_precision_getter("mkldnn", "matmul") == "bf16":
        wide = torch.float64
    if wide == dtype:
        return operator.on_cpu(outputs, *args, **kwargs)
    return _in_type(wide, operator, *args, **kwargs)


@computes(*(f"aten::{name}.{form}" for name in _WITH_OUT_DTYPE for form in ("dtype", "dtype_out")))
def multiply_into_type(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    return _in_type(sum_type(args[-1]), operator, *args, **kwargs)


@computes("aten::_addmm_activation", "aten::_addmm_activation.out")
@by_name
def multiply_and_activate(
    operator: Operator, outputs: list[Tensor], *, use_gelu: bool, out: Any = None, **given: Any
) -> None:
    operands = converted(sum_type(given["mat1"].dtype), given["self"], given["mat1"], given["mat2"])
    result = torch.addmm(*operands, beta=given["beta"], alpha=given["alpha"])
    # CUDA's GELU is that of cuBLASLt.
    result = torch.nn.functional.gelu(result, approximate="tanh") if use_gelu else result.relu_()
    store(outputs[0] if out is None else out, result)


@computes(*aten("_int_mm", "_int_mm.out"))
def multiply_integers(
    operator: Operator, outputs: Any, left: Tensor, right: Tensor, out: Tensor | None = None
) -> Any:
    """This is exact, and the CPU's kernel is a plain loop unless it has AVX-512 VNNI."""
    result = (left.double() @ right.double()).long().int()
    return result if out is None else store(out, result)
