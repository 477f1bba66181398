"""Stock CuPy's linalg and sparse against NumPy and SciPy."""

import os
import subprocess
import sys

import cupy as cp
import cupyx.scipy.linalg
import cupyx.scipy.sparse
import cupyx.scipy.sparse.linalg
import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from numpy.testing import assert_allclose

rng = np.random.default_rng(1)


def agree(ours, theirs):
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            agree(*pair)
    elif scipy.sparse.issparse(theirs):
        assert ours.format == theirs.format
        agree(ours.toarray(), theirs.toarray())
    else:
        tolerance = 2000 * np.finfo(theirs.dtype).eps if theirs.dtype.kind in "fc" else 0
        assert_allclose(ours.get(), theirs, rtol=0, atol=tolerance * abs(theirs).max())


def rebuilt(u, s, vh):
    return s, u * s[..., None, :] @ vh


def rebuilt_symmetric(w, v):
    return rebuilt(v, w, v.T)


def eigenvalues_and_residual(xp, a):
    w, v = xp.linalg.eig(a)
    return xp.asarray(np.sort(cp.asnumpy(abs(w)))), a @ v - v * w + 1


# Each takes the array module, a tall matrix, and a positive definite one. Both span several panels.
DENSE = {
    "solve": lambda xp, tall, a: xp.linalg.solve(a, tall.T),
    "inv": lambda xp, tall, a: xp.linalg.inv(a[::-1]),
    "slogdet": lambda xp, tall, a: tuple(xp.linalg.slogdet(a[::-1])),
    "cholesky": lambda xp, tall, a: xp.linalg.cholesky(a),
    "qr": lambda xp, tall, a: tuple(xp.linalg.qr(tall)),
    "complete qr of a wide matrix": lambda xp, tall, a: tuple(xp.linalg.qr(tall.T, "complete")),
    "svd": lambda xp, tall, a: rebuilt(*xp.linalg.svd(tall, full_matrices=False)),
    "svd of a batch": lambda xp, tall, a: rebuilt(*xp.linalg.svd(tall.reshape(-1, 5, 5))),
    "pinv": lambda xp, tall, a: xp.linalg.pinv(tall),
    "lstsq": lambda xp, tall, a: xp.linalg.lstsq(tall, tall[::-1, :2], rcond=None)[0],
    "eigh": lambda xp, tall, a: rebuilt_symmetric(*xp.linalg.eigh(a)),
    "eigvalsh of a batch": lambda xp, tall, a: xp.linalg.eigvalsh(tall.reshape(-1, 5, 5), "U"),
    "eig": lambda xp, tall, a: eigenvalues_and_residual(xp, tall[:20, :20]),
    "lu_factor": lambda xp, tall, a: (cupyx.scipy if xp is cp else scipy).linalg.lu_factor(tall),
}


# One type is enough, since the conformance cases have all four, and each costs CuPy new kernels.
@pytest.mark.parametrize("name", DENSE)
def test_linalg(name):
    tall = rng.standard_normal((190, 130))
    a = tall.T @ tall + 100 * np.eye(130)
    agree(DENSE[name](cp, cp.asarray(tall), cp.asarray(a)), DENSE[name](np, tall, a))


def test_failures_are_reported():
    with cupyx.errstate(linalg="raise"):
        for function in (cp.linalg.cholesky, cp.linalg.inv):
            with pytest.raises(np.linalg.LinAlgError):
                function(cp.ones((3, 3)))


def solved(method, a, b):
    x, failure = method(a, b, rtol=1e-14)
    assert failure == 0
    return x


# Each takes the sparse module, a diagonally dominant CSR matrix, and a dense one.
SPARSE = {
    "times a vector": lambda sp, a, b: (a @ b[:, 0], a.T @ b[:, 0], a.tocoo() @ b[:, 0]),
    "times a matrix": lambda sp, a, b: (a @ b, a.T @ b, b.T @ a),
    "product": lambda sp, a, b: a @ a,
    "sum": lambda sp, a, b: a + 2 * a.T.tocsr(),
    "formats": lambda sp, a, b: (a.tocsc(), a.tocoo(), a.T.tocoo().tocsr()),
    "from dense": lambda sp, a, b: sp.csc_matrix(a.toarray()),
    "triangular solve": lambda sp, a, b: sp.linalg.spsolve_triangular(sp.tril(a, format="csr"), b),
    "spsolve": lambda sp, a, b: sp.linalg.spsolve(a, b[:, 0].copy()),
    "gmres": lambda sp, a, b: solved(sp.linalg.gmres, a, b[:, 0].copy()),
}


@pytest.mark.parametrize("name", SPARSE)
def test_sparse(name):
    n = 500
    a = scipy.sparse.random(n, n, 0.02, rng=rng, format="csr") + 20 * scipy.sparse.eye(n)
    b = rng.standard_normal((n, 19))
    ours = SPARSE[name](cupyx.scipy.sparse, cupyx.scipy.sparse.csr_matrix(a), cp.asarray(b))
    agree(ours, SPARSE[name](scipy.sparse, a, b))


FACTORS = """
import cupy as cp, cupyx.scipy.linalg, hashlib, numpy as np
a = cp.asarray(np.random.default_rng(1).random((700, 700)) + 400 * np.eye(700))
for factor in cupyx.scipy.linalg.lu_factor(a)[0], cp.linalg.cholesky(a), *cp.linalg.qr(a):
    print(hashlib.sha256(factor.get().tobytes()).hexdigest())
"""


def test_factors_do_not_depend_on_the_workers():
    one, five = (
        subprocess.check_output(
            [sys.executable, "-c", FACTORS], env=os.environ | {"HOSTWARP_THREADS": workers}
        )
        for workers in ("1", "5")
    )
    assert len(one.split()) == 4
    assert one == five
