"""Kernels that Triton compiles for sm_80, launched through the driver."""

import numpy as np
import pytest
import triton
import triton.language as tl
from clients import check, use_primary_context
from cuda.bindings import driver
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

POINTERS = {np.dtype(np.float16): "*fp16", np.dtype(np.float32): "*fp32"}
SCRATCH_POINTERS = 2  # Triton adds them to every kernel.


@triton.jit
def softmax(x, y, n, TILE: tl.constexpr):
    columns = tl.arange(0, TILE)
    places = tl.program_id(0) * n + columns
    row = tl.load(x + places, mask=columns < n, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(y + places, powers / tl.sum(powers, 0), mask=columns < n)


@triton.jit
def matmul(a, b, c, n, TILE: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, 32):
        k = start + tl.arange(0, 32)
        total += tl.dot(tl.load(a + rows * n + k[None, :]), tl.load(b + k[:, None] * n + columns))
    tl.store(c + rows * n + columns, total)


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_HOME", str(tmp_path))
    use_primary_context()


def launch(function, grid, arrays, n, tile):
    """The last array gets the result."""
    types = [POINTERS[array.dtype] for array in arrays] + ["i32", "constexpr"]
    source = ASTSource(function, dict(zip(function.arg_names, types, strict=True)), {"TILE": tile})
    compiled = triton.compile(source, GPUTarget("cuda", 80, 32), {"enable_fp_fusion": True})
    module = check(driver.cuModuleLoadData(compiled.asm["cubin"]))
    kernel = check(driver.cuModuleGetFunction(module, compiled.name.encode()))

    pointers = [check(driver.cuMemAlloc(array.nbytes)) for array in arrays]
    for pointer, array in zip(pointers, arrays, strict=True):
        check(driver.cuMemcpyHtoD(pointer, array, array.nbytes))
    words = np.array([*map(int, pointers), n] + [0] * SCRATCH_POINTERS, np.uint64)
    places = words.ctypes.data + words.itemsize * np.arange(words.size, dtype=np.uint64)
    block, shared = (32 * compiled.metadata.num_warps, 1, 1), compiled.metadata.shared
    check(driver.cuLaunchKernel(kernel, *grid, *block, shared, 0, places.ctypes.data, 0))
    check(driver.cuMemcpyDtoH(arrays[-1], pointers[-1], arrays[-1].nbytes))


def test_softmax_with_masks_and_reductions():
    x = np.random.default_rng(1).standard_normal((20, 700), np.float32)
    y = np.zeros_like(x)
    launch(softmax, (20, 1, 1), [x, y], n=700, tile=1024)
    np.testing.assert_allclose(y, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)


def test_dot_on_tensor_cores():
    a, b = np.random.default_rng(2).integers(-8, 8, (2, 128, 128)).astype(np.float16)
    c = np.zeros((128, 128), np.float32)
    launch(matmul, (2, 2, 1), [a, b, c], n=128, tile=64)
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b.astype(np.float32))
