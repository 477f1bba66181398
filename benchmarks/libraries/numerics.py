"""The replacement libraries against the faster of NumPy and SciPy, on the same cores.

usage: numerics.py BUILD [ROW[:SIZE]]...

Run it with a Python that has both, such as build/python-clients/bin/python, on an idle machine.
A row has a function here and one in numerics.cu.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

# It would hold their OpenBLAS to the kernels of another CPU, so it must go before they load.
os.environ.pop("OPENBLAS_CORETYPE", None)

import numpy as np
import scipy.fft
from scipy.linalg import get_blas_funcs, get_lapack_funcs
from scipy.sparse import csr_array

Call = Callable[[], object]
SIZES = (4, 64, 128, 256, 512, 1024, 2048, 4096)
LIBRARIES = ["-lcublas", "-lcufft", "-lcusolver", "-lcusparse"]
ROUNDS = 3


def random_matrix(size: int, dtype: type) -> np.ndarray:
    return np.random.default_rng(size).uniform(-1, 1, (size, size)).astype(dtype, order="F")


def gemm(dtype: type, size: int) -> list[Call]:
    a, b, c = (random_matrix(size, dtype) for _ in range(3))
    scipy_gemm = get_blas_funcs("gemm", dtype=dtype)
    return [partial(np.matmul, a, b, c), partial(scipy_gemm, 1, a, b, 0, c, overwrite_c=True)]


def lu(dtype: type, size: int) -> list[Call]:
    a = random_matrix(size, dtype)
    return [partial(np.linalg.slogdet, a), partial(get_lapack_funcs("getrf", dtype=dtype), a)]


def spmv(size: int) -> list[Call]:
    a, places = random_matrix(size, np.float64), np.arange(size) % 16
    return [partial(csr_array(a * np.equal.outer(places, places)).__matmul__, a[:, 0])]


def fft(name: str, dtype: type, size: int) -> list[Call]:
    """Of the rows of a square, or of the whole of it."""
    values = np.ascontiguousarray(random_matrix(size, dtype))
    numpy_fft, scipy_fft = getattr(np.fft, name), getattr(scipy.fft, name)
    result = np.empty_like(numpy_fft(values))
    workers = len(os.sched_getaffinity(0))
    return [
        partial(numpy_fft, values, out=result),
        partial(scipy_fft, values),
        partial(scipy_fft, values, workers=workers),
    ]


# Each gives the peers' ways to do the work. They have no fast product of halves, so use floats.
ROWS: dict[str, Callable[[int], list[Call]]] = {
    "sgemm": partial(gemm, np.float32),
    "dgemm": partial(gemm, np.float64),
    "hgemm": partial(gemm, np.float32),
    "sgetrf": partial(lu, np.float32),
    "dgetrf": partial(lu, np.float64),
    "dspmv": spmv,
    "cfft": partial(fft, "fft", np.complex64),
    "zfft": partial(fft, "fft", np.complex128),
    "rfft": partial(fft, "rfft", np.float32),
    "cfft2": partial(fft, "fft2", np.complex64),
    "zfft2": partial(fft, "fft2", np.complex128),
    "rfft2": partial(fft, "rfft2", np.float32),
}


def peer_seconds(call: Call) -> float:
    def seconds_each(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        return (time.perf_counter() - start) / calls

    best, spent = seconds_each(1), 0.0
    while spent < 0.1:
        calls = 1 + int(0.01 / best)
        each = seconds_each(calls)
        best, spent = min(best, each), spent + each * calls
    time.sleep(0.15)  # OpenBLAS's threads spin for a while, and would slow whoever is next.
    return best


def main() -> None:
    build, *wanted = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_suffix(".cu"), Path(folder, "numerics")
        compiler = Path(build, "bin", "hostwarp-cc")
        subprocess.run([compiler, "-O2", source, *LIBRARIES, "-o", program], check=True)
        print(f"{'':16}{'peer':>14}{'Hostwarp':>14}{'ratio':>8}")
        for row, _, given in (text.partition(":") for text in wanted or ROWS):
            for size in [int(given)] if given else SIZES:
                peers, ours = ROWS[row](size), []
                theirs: list[float] = []
                for _ in range(ROUNDS):
                    theirs += map(peer_seconds, peers)
                    ours.append(float(subprocess.check_output([program, row, str(size)])))
                times = f"{min(theirs) * 1e6:11.1f} us{min(ours) * 1e6:11.1f} us"
                print(f"{row:10}{size:6}{times}{min(theirs) / min(ours):8.2f}", flush=True)


if __name__ == "__main__":
    main()
