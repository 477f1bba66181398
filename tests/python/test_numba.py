"""Stock numba-cuda against NumPy."""

import math

import cupy as cp
import numpy as np
import pytest
from numba import cuda, float32, njit
from numba.cuda import bf16
from numpy.testing import assert_allclose, assert_array_equal

# The grids here are small on purpose.
pytestmark = pytest.mark.filterwarnings("ignore:.*Grid size")

rng = np.random.default_rng(2)
FLOATS = rng.standard_normal((48, 48)).astype(np.float32)
INTEGERS = rng.integers(0, 1000, 4096, dtype=np.int32)


def run(kernel, grid, block, result, *inputs):
    result = cuda.to_device(result)
    kernel[grid, block](result, *map(cuda.to_device, inputs))
    return result.copy_to_host()


@pytest.mark.parametrize("options", [{"lto": False}, {"lto": True}, {"debug": True, "opt": False}])
def test_math_in_each_way_of_linking(options):
    @cuda.jit(**options)
    def wave(result, values):
        i = cuda.grid(1)
        if i < values.size:
            result[i] = math.sin(values[i]) * math.exp(values[i])

    values = FLOATS.ravel().astype(np.float64)
    expected = np.sin(values) * np.exp(values)
    assert_allclose(run(wave, 10, 256, np.zeros_like(values), values), expected, rtol=1e-14)


@pytest.mark.parametrize("lto", [False, True])
def test_a_linked_cuda_function(lto):
    source = 'extern "C" __device__ int triple(int* out, int x) { *out = 3 * x; return 0; }'
    triple = cuda.declare_device("triple", "int32(int32)", link=cuda.CUSource(source))

    @cuda.jit(lto=lto)
    def apply(values):
        values[cuda.grid(1)] = triple(values[cuda.grid(1)])

    assert_array_equal(run(apply, 32, 128, INTEGERS), 3 * INTEGERS)


def test_shared_memory():
    @cuda.jit
    def multiply(product, a, b):
        tile_a = cuda.shared.array((16, 16), float32)
        tile_b = cuda.shared.array((16, 16), float32)
        column, row = cuda.grid(2)
        x, y = cuda.threadIdx.x, cuda.threadIdx.y
        total = float32(0)
        for start in range(0, a.shape[1], 16):
            tile_a[y, x] = a[row, start + x]
            tile_b[y, x] = b[start + y, column]
            cuda.syncthreads()
            for k in range(16):
                total += tile_a[y, k] * tile_b[k, x]
            cuda.syncthreads()
        product[row, column] = total

    product = run(multiply, (3, 3), (16, 16), np.zeros_like(FLOATS), FLOATS, FLOATS)
    assert_allclose(product, FLOATS @ FLOATS, atol=1e-4)


def test_atomics():
    @cuda.jit
    def count(bins, values):
        value = values[cuda.grid(1)]
        cuda.atomic.add(bins, value % 10, 1)
        cuda.atomic.max(bins, 10, value)

    expected = [*np.bincount(INTEGERS % 10), INTEGERS.max()]
    assert_array_equal(run(count, 32, 128, np.zeros(11, np.int32), INTEGERS), expected)


def test_warp_operations():
    @cuda.jit
    def summarize(result, values):
        i = cuda.grid(1)
        total = values[i]
        odd = cuda.ballot_sync(0xFFFFFFFF, total % 2 == 1)
        for distance in (16, 8, 4, 2, 1):
            total += cuda.shfl_down_sync(0xFFFFFFFF, total, distance)
        if cuda.laneid == 0:
            result[0, i // 32] = total
            result[1, i // 32] = cuda.popc(odd)

    warps = INTEGERS.reshape(-1, 32)
    result = run(summarize, 32, 128, np.zeros((2, len(warps)), np.int64), INTEGERS)
    assert_array_equal(result, [warps.sum(axis=1), (warps % 2).sum(axis=1)])


@pytest.mark.parametrize("lto", [False, True])
def test_cooperative_groups(lto):
    @cuda.jit(lto=lto)
    def rotate(values):
        grid, i = cuda.cg.this_grid(), cuda.grid(1)
        for _ in range(5):
            value = values[(i + 100) % values.size]
            grid.sync()
            values[i] = value
            grid.sync()

    assert_array_equal(run(rotate, 8, 64, INTEGERS[:512]), np.roll(INTEGERS[:512], -500))


@cuda.jit
def increment(values):
    values[cuda.grid(1)] += 1


def test_streams_with_pinned_memory():
    host = cuda.pinned_array_like(INTEGERS)
    host[:] = INTEGERS
    streams = [cuda.stream(), cuda.stream()]
    for stream, half in zip(streams, np.split(host, 2), strict=True):
        device = cuda.to_device(half, stream=stream)
        increment[16, 128, stream](device)
        device.copy_to_host(half, stream=stream)
    for stream in streams:
        stream.synchronize()
    assert_array_equal(host, INTEGERS + 1)


def test_cupy_arrays_as_arguments():
    values = cp.asarray(INTEGERS)
    increment[32, 128](values)
    assert_array_equal(values.get(), INTEGERS + 1)


def test_an_exception_in_a_kernel_reaches_python():
    @cuda.jit(debug=True, opt=False)
    def check(values):
        if values[0] >= 0:
            raise ValueError("not negative")

    with pytest.raises(ValueError, match="not negative"):
        run(check, 1, 1, INTEGERS)


def test_llvmlite_compiles_for_the_host_between_kernels():
    once = run(increment, 32, 128, INTEGERS)
    twice = njit(lambda values: values + np.int32(1))(once)
    assert_array_equal(run(increment, 32, 128, twice), INTEGERS + 3)


def test_bfloat16_converts_to_bytes_with_saturation():
    @cuda.jit
    def convert(result, values):
        i = cuda.grid(1)
        result[i] = bf16.bfloat16_to_int8_rz(bf16.bfloat16(values[i]))

    values = np.array([-300, -2.75, 2.75, 300], np.float32)
    assert_array_equal(run(convert, 1, 4, np.zeros(4, np.int8), values), [-128, -2, 2, 127])
