"""Stock CuPy against NumPy."""

import cupy as cp
import numpy as np
import pytest
from clients import with_nvcc
from numpy.testing import assert_allclose, assert_array_equal

rng = np.random.default_rng(1)
FLOATS = rng.standard_normal((301, 67)).astype(np.float32)
INTEGERS = rng.integers(-1000, 1000, 20_011, dtype=np.int32)

# Each takes the array module, and the two inputs as arrays of that module.
EXACT = {
    "arithmetic": lambda xp, f, i: (i * 3 - 7) // 5,
    "cast": lambda xp, f, i: f.astype(xp.float16),
    "strided copy": lambda xp, f, i: xp.ascontiguousarray(f.T[::2, 3:]),
    "where": lambda xp, f, i: xp.where(f > 0, f, f[0]),
    "gather": lambda xp, f, i: i[i[:999]],
    "mask": lambda xp, f, i: i[i > 100],
    "concatenate": lambda xp, f, i: xp.concatenate([f, f[:5]]),
    "sum": lambda xp, f, i: i.sum(),
    "max of rows": lambda xp, f, i: f.max(axis=1),
    "argmin of columns": lambda xp, f, i: f.argmin(axis=0),
    "scan": lambda xp, f, i: xp.cumsum(i),
    "sort": lambda xp, f, i: xp.sort(i),
    "argsort": lambda xp, f, i: xp.argsort(f.ravel(), kind="stable"),
    "partition": lambda xp, f, i: xp.sort(xp.partition(i, 50)[:50]),  # It counts on lockstep.
    "bincount": lambda xp, f, i: xp.bincount(i + 1000),
}
CLOSE = {
    "ufuncs": lambda xp, f, i: xp.exp(xp.sin(f)),
    "complex": lambda xp, f, i: abs(f + 2j),
    "mean of columns": lambda xp, f, i: f.mean(axis=0),
}


def on_both(function):
    ours = function(cp, cp.asarray(FLOATS), cp.asarray(INTEGERS))
    return ours.get(), function(np, FLOATS, INTEGERS)


@pytest.mark.parametrize("name", EXACT)
def test_equals_numpy(name):
    assert_array_equal(*on_both(EXACT[name]), strict=True)


@pytest.mark.parametrize("name", CLOSE)
def test_is_close_to_numpy(name):
    assert_allclose(*on_both(CLOSE[name]), rtol=1e-5, atol=1e-6)


def test_scatter_add():
    expected, totals = np.zeros(16, np.int32), cp.zeros(16, cp.int32)
    np.add.at(expected, INTEGERS % 16, INTEGERS)
    cp.add.at(totals, cp.asarray(INTEGERS % 16), cp.asarray(INTEGERS))
    assert_array_equal(totals.get(), expected)


def test_elementwise_and_reduction_kernels():
    gap = cp.ElementwiseKernel("T a, T b", "T c", "c = a > b ? a - b : b - a", "gap")
    squares = cp.ReductionKernel("T x", "int64 y", "(long long)x * x", "a + b", "y = a", "0", "sq")
    values = cp.asarray(INTEGERS)
    assert squares(gap(values, 5)).get() == ((INTEGERS.astype(np.int64) - 5) ** 2).sum()


@pytest.mark.parametrize("backend", ["nvrtc", *with_nvcc("nvcc")])
def test_raw_module_with_a_template_and_a_constant(backend):
    source = """
        __constant__ int offset;
        template <class T> __device__ void reverse(T* values) {
          __shared__ T tile[64];
          tile[threadIdx.x] = values[threadIdx.x];
          __syncthreads();
          values[threadIdx.x] = tile[63 - threadIdx.x] + offset;
        }
        extern "C" __global__ void reverse_ints(int* values) { reverse(values); }"""
    module = cp.RawModule(code=source, backend=backend)
    cp.ndarray(1, cp.int32, module.get_global("offset")).set(np.array([9], np.int32))
    values = cp.asarray(INTEGERS[:64])
    module.get_function("reverse_ints")((1,), (64,), (values,))
    assert_array_equal(values.get(), INTEGERS[63::-1] + 9)


def test_cooperative_raw_kernel_links_the_device_runtime():
    source = """
        #include <cooperative_groups.h>
        extern "C" __global__ void mirror(int* values) {
          auto grid = cooperative_groups::this_grid();
          const int other = values[grid.size() - 1 - grid.thread_rank()];
          grid.sync();
          values[grid.thread_rank()] = other;
        }"""
    values = cp.asarray(INTEGERS[:256])
    cp.RawKernel(source, "mirror", enable_cooperative_groups=True)((4,), (64,), (values,))
    assert_array_equal(values.get(), INTEGERS[255::-1])


def test_a_compile_error_keeps_its_message():
    with pytest.raises(cp.cuda.compiler.CompileException, match="nowhere"):
        cp.RawKernel("__global__ void k() { nowhere(); }", "k").compile()


def test_streams_are_ordered_by_an_event():
    first, second = cp.cuda.Stream(non_blocking=True), cp.cuda.Stream(non_blocking=True)
    with first:
        start = first.record(cp.cuda.Event())
        tripled = cp.asarray(INTEGERS) * 3
    with second:
        second.wait_event(first.record())
        result = tripled - 7
        end = second.record(cp.cuda.Event())
    end.synchronize()
    assert cp.cuda.get_elapsed_time(start, end) > 0
    assert_array_equal(result.get(), INTEGERS * 3 - 7)


@pytest.mark.parametrize("kind", [cp.cuda.MemoryPool, cp.cuda.MemoryAsyncPool])
def test_a_pool_counts_what_is_in_use(kind):
    pool = kind()
    before = pool.used_bytes()
    with cp.cuda.using_allocator(pool.malloc):
        values = cp.asarray(INTEGERS[:1024])
    assert pool.used_bytes() - before == 4096
    assert_array_equal(values.get(), INTEGERS[:1024])
    del values
    assert pool.used_bytes() == before


def test_an_allocation_beyond_the_machine_fails():
    with pytest.raises(cp.cuda.memory.OutOfMemoryError):
        cp.empty(1 << 46, cp.uint8)


def test_strides_that_change_after_they_were_compiled_in():
    host = rng.integers(0, 1000, 1 << 23, dtype=np.int32)
    device = cp.asarray(host)
    for part in np.s_[:, ::2, ::-1, ::1000, 5:]:
        assert_array_equal((device[part] + 1).get(), host[part] + 1)


@pytest.mark.parametrize("shape", [(70, 251, 250), (9, 16, 1 << 15), (3000, 500, 3)])
def test_indices_that_are_split_twice(shape):
    host = rng.integers(0, 1000, shape, dtype=np.int32)
    device = cp.asarray(host)
    assert_array_equal((device - device[::-1, :1]).get(), host - host[::-1, :1])
    assert_array_equal(device.sum(axis=1).get(), host.sum(axis=1))


def test_extremes_with_ties_and_a_nan():
    host = rng.integers(0, 1000, 3_000_017).astype(np.float32)
    assert cp.asarray(host).argmax() == host.argmax()
    assert cp.asarray(host).min() == host.min()
    host[2_000_003] = np.nan
    assert cp.isnan(cp.asarray(host).max())
