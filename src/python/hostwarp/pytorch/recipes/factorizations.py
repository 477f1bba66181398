"""Factorisations, where CUDA takes other options than the CPU, or other matrices."""

from typing import Any

import torch
from torch import Tensor

from hostwarp.pytorch.cpu_computation import WIDER_TYPES, store
from hostwarp.pytorch.host_view import CPU
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import computes, overloads, replaces


def _eliminate(matrices: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The results of `lu_factor_ex`."""
    factors, batch, steps = matrices.clone(), matrices.shape[:-2], min(matrices.shape[-2:])
    first_zero = matrices.new_zeros(batch, dtype=torch.int32)
    for k in range(steps):
        pivot = factors[..., k, k]
        first_zero[(pivot == 0) & (first_zero == 0)] = k + 1
        column = factors[..., k + 1 :, k : k + 1].div_(pivot[..., None, None])
        column[pivot == 0] = 0
        factors[..., k + 1 :, k + 1 :] -= column * factors[..., k : k + 1, k + 1 :]
    pivots = torch.arange(1, steps + 1, dtype=torch.int32, device=CPU)
    return factors, pivots.expand(*batch, steps), first_zero


@computes(*overloads("linalg_lu", "linalg_lu_factor_ex"))
def lu(operator: Operator, outputs: Any, matrices: Tensor, **options: Any) -> Any:
    if options.get("pivot", True):
        return operator.on_cpu(outputs, matrices, **options)
    values = _eliminate(matrices)
    if "factor" not in operator.name:
        values = torch.lu_unpack(values[0], values[1], unpack_pivots=False)
    for name, value in zip(operator.signature.out_names, values, strict=False):
        store(options[name].resize_(value.shape) if outputs is None else options[name], value)
    return values


@computes(*overloads("_linalg_svd"))
def svd(
    operator: Operator, outputs: Any, matrices: Tensor, *args: Any, driver: Any = None, **out: Any
) -> Any:
    """cuSOLVER has several drivers, and for small matrices gives NaN where LAPACK refuses."""
    is_bad = ~matrices.isfinite().flatten(-2).all(-1) & (max(matrices.shape[-2:]) <= 32)
    results = operator.on_cpu(None, matrices.masked_fill(is_bad[..., None, None], 0), *args, **out)
    for result in results:
        if result.numel() > 0:
            result[is_bad] = torch.nan
    return *results[:2], results[2].contiguous()


@computes("aten::linalg_lstsq.out")
def least_squares(operator: Operator, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    return operator.on_cpu(outputs, *args, **kwargs | {"driver": "gels"})


@computes(*overloads("_linalg_eigh"))
def eigh(operator: Operator, outputs: Any, matrices: Tensor, *args: Any, **out: Tensor) -> Any:
    """Given a NaN, cuSOLVER says that it failed, where LAPACK may give finite eigenvalues."""
    is_lower = operator.signature.named((matrices, *args), out)["UPLO"].upper() == "L"
    is_bad = (matrices.tril() if is_lower else matrices.triu()).isnan().flatten(-2).any(-1)
    torch.ops.aten._linalg_check_errors(is_bad.int(), "linalg.eigh", is_matrix=matrices.dim() == 2)
    return operator.on_cpu(outputs, matrices, *args, **out)


@computes(*overloads("cholesky_inverse"))
def cholesky_inverse(
    operator: Operator, outputs: Any, factors: Tensor, upper: bool = False, **out: Tensor
) -> Any:
    """CUDA solves for the identity, and does not refuse a zero on the diagonal."""
    if factors.diagonal(0, -2, -1).all():
        return operator.on_cpu(outputs, factors, upper, **out)
    identity = torch.eye(factors.size(-1), dtype=factors.dtype, device=CPU)
    return torch.cholesky_solve(identity.expand_as(factors), factors, upper, **out)


@computes(*overloads("linalg_lu_solve"))
def lu_solve(operator: Operator, outputs: Any, *args: Any, out: Any = None, **options: Any) -> Any:
    """The kernel conjugates its result lazily, which the rehearsal has done to ours already."""
    solution = torch.linalg.lu_solve(*args, **options)
    if out is not None:
        store(out.resize_(solution.shape) if outputs is None else out, solution)
    return solution


@replaces(*overloads("_?linalg_eig(?:vals)?"))
def eig(operator: Operator, matrices: Tensor, **out: Tensor) -> Any:
    """CUDA looks for NaNs before it refuses a narrow type, and that cuts the rehearsal short."""
    if matrices.dtype in WIDER_TYPES and matrices.numel() > 0:
        torch.linalg.eig(torch.ones(1, 1, dtype=matrices.dtype, device=CPU))  # Raises the same.
    return operator.run((matrices,), out)
