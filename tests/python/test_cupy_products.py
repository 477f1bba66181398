"""CuPy's matrix products, which call cuBLAS, against NumPy."""

import os
import subprocess
import sys

import cupy as cp
import numpy as np
import pytest
from cupy import cublas
from numpy.testing import assert_allclose, assert_array_equal

BLAS_TYPES = [np.float32, np.float64, np.complex64, np.complex128]


def integers(rng, shape, dtype):
    """Small ones, so that sums are exact in any order."""
    values = rng.integers(-2, 3, shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * rng.integers(-2, 3, shape)
    return values.astype(dtype)


# The shapes of the two inputs, and what to do with them.
PRODUCTS = {
    "matrices": ((37, 20), (20, 53), lambda xp, a, b: a @ b),
    "transposed": ((20, 37), (53, 20), lambda xp, a, b: a.T @ b.T),
    "matrix and vector": ((37, 20), 20, lambda xp, a, b: a @ b),
    "batch": ((3, 7, 20), (3, 20, 5), lambda xp, a, b: a @ b),
    "broadcast batch": ((2, 1, 7, 20), (3, 20, 5), lambda xp, a, b: a @ b),
    "tensordot": ((4, 5, 6), (6, 3, 4), lambda xp, a, b: xp.tensordot(a, b, ([0, 2], [2, 0]))),
    "einsum": ((3, 4, 5), (3, 6, 5), lambda xp, a, b: xp.einsum("bik,bjk->bji", a, b)),
}


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.complex128])
@pytest.mark.parametrize("name", PRODUCTS)
def test_product_equals_numpy(name, dtype):
    rng = np.random.default_rng(1)
    first, second, product = PRODUCTS[name]
    a, b = integers(rng, first, dtype), integers(rng, second, dtype)
    ours = product(cp, cp.asarray(a), cp.asarray(b)).get()
    assert_array_equal(ours, product(np, a, b), strict=True)


@pytest.mark.parametrize("dtype", [np.float16, *BLAS_TYPES])
def test_products_of_any_shape(dtype):
    """The sizes lie on both sides of where a product is cut into tiles, and its sums into runs."""
    rng = np.random.default_rng(2)
    for _ in range(12):
        m, n, k = rng.permutation(
            [rng.choice(sizes) for sizes in ([1, 2, 33], [17, 300], [99, 1100])]
        )
        a, b = integers(rng, (m, k), dtype), integers(rng, (k, n), dtype)
        ours = cp.asarray(a, order=rng.choice(["C", "F"])) @ cp.asarray(
            b, order=rng.choice(["C", "F"])
        )
        assert_array_equal(ours.get(), (a.astype(complex) @ b), f"{m} x {n} x {k}")


@pytest.mark.parametrize("dtype", BLAS_TYPES)
def test_cublas_module(dtype):
    rng = np.random.default_rng(3)
    a, x, y = integers(rng, (70, 90), dtype), integers(rng, 90, dtype), integers(rng, 70, dtype)
    matrix, long, short = cp.asarray(a, order="F"), cp.asarray(x), cp.asarray(y)
    assert_allclose(cublas.nrm2(long).get(), np.linalg.norm(x), rtol=1e-6)
    assert cublas.iamax(long).get() == np.argmax(abs(x.real) + abs(x.imag)) + 1
    assert_array_equal(cublas.geam("T", "T", 2, matrix, -3, matrix).get(), -a.T)
    assert_array_equal(cublas.dgmm("R", matrix, long).get(), a * x)
    cublas.gemv("H", 2, matrix, short, -1, long)
    assert_array_equal(long.get(), 2 * a.conj().T @ y - x)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize("side", [0, 1])
def test_a_large_triangular_solve_undoes_a_product(dtype, side):
    rng = np.random.default_rng(4)
    triangle = np.tril(integers(rng, (200, 200), dtype)) + 100 * np.eye(200)
    x = integers(rng, (150, 200) if side else (200, 150), dtype)
    a, b = (cp.asarray(v, order="F") for v in (triangle, x @ triangle if side else triangle @ x))
    trsm, one = (
        getattr(cp.cuda.cublas, "dtrsm" if dtype == np.float64 else "ztrsm"),
        np.ones(1, dtype),
    )
    handle = cp.cuda.device.get_cublas_handle()
    trsm(handle, side, 0, 0, 0, *b.shape, one.ctypes.data, a.data.ptr, 200, b.data.ptr, len(b))
    assert_allclose(b.get(), x, atol=1e-12)


def test_sums_do_not_depend_on_the_number_of_workers():
    program = """
import hashlib, cupy, cupy.cublas, numpy
a = cupy.asarray(numpy.random.default_rng(5).random((700, 700), numpy.float32))
results = (a @ a, a @ a[0], cupy.cublas.asum(a.ravel()))
print(hashlib.sha256(b"".join(result.get().tobytes() for result in results)).hexdigest())
"""
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"HOSTWARP_THREADS": workers}
        )
        for workers in ("1", "5")
    }
    assert len(digests) == 1
