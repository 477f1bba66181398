"""Numba's kernels on Hostwarp against its own simulator. Start it with `hostwarp run`."""

import multiprocessing
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy
from numba import cuda, float32
from timing import median_seconds, print_heading, print_row

TILE = 16


def saxpy(result: Any, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < result.size:
        result[i] = 2 * x[i] + y[i]


def histogram(bins: Any, values: Any) -> None:
    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(bins, values[i], 1)


def tiled_matmul(product: Any, a: Any, b: Any) -> None:
    tile_a = cuda.shared.array((TILE, TILE), float32)
    tile_b = cuda.shared.array((TILE, TILE), float32)
    column, row = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = float32(0)
    for start in range(0, a.shape[1], TILE):
        tile_a[y, x] = a[row, start + x]
        tile_b[y, x] = b[start + y, column]
        cuda.syncthreads()
        for k in range(TILE):
            total += tile_a[y, k] * tile_b[k, x]
        cuda.syncthreads()
    product[row, column] = total


class Workload(NamedTuple):
    kernel: Callable[..., None]
    shape: tuple[Any, Any]
    inputs: list[Any]
    expected: Any


def workloads() -> list[Workload]:
    random = numpy.random.default_rng(0)
    x, y = random.random((2, 1 << 16), numpy.float32)
    values = random.integers(0, 256, 1 << 16)
    a, b = random.random((2, 64, 64), numpy.float32)
    return [
        Workload(saxpy, (256, 256), [x, y], 2 * x + y),
        Workload(histogram, (128, 256), [values], numpy.bincount(values)),
        Workload(tiled_matmul, ((4, 4), (TILE, TILE)), [a, b], a @ b),
    ]


def measure(workload: Workload) -> float:
    kernel = cuda.jit(workload.kernel)[workload.shape]
    arrays = [cuda.to_device(a) for a in [numpy.zeros_like(workload.expected), *workload.inputs]]

    def launch() -> None:
        kernel(*arrays)
        cuda.synchronize()

    first = median_seconds(launch, 1)
    numpy.testing.assert_allclose(arrays[0].copy_to_host(), workload.expected, rtol=1e-5)
    # The simulator compiles nothing, and is too slow to repeat.
    return first if os.environ.get("NUMBA_ENABLE_CUDASIM") else median_seconds(launch, 101)


def main() -> None:
    ours = [measure(workload) for workload in workloads()]
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    print_heading("simulator")
    with multiprocessing.get_context("spawn").Pool(1) as simulator:
        for workload, seconds in zip(workloads(), ours, strict=True):
            print_row(workload.kernel.__name__, simulator.apply(measure, [workload]), seconds)


if __name__ == "__main__":
    main()
