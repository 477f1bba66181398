"""Kernels that Triton compiles for sm_80 and sm_90, launched through the driver."""

import numpy as np
import pytest
import triton
import triton.language as tl
from clients import check, use_primary_context
from cuda.bindings import driver
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

POINTERS = {np.dtype(np.float16): "*fp16", np.dtype(np.float32): "*fp32"}
ALIGNED = [["tt.divisibility", 16]]
OPT_IN = driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES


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


@triton.jit
def described_matmul(a, b, c, n, TILE: tl.constexpr, SPECIALIZE: tl.constexpr):
    left = tl.make_tensor_descriptor(a, [n, n], [n, 1], [TILE, 64])
    right = tl.make_tensor_descriptor(b, [n, n], [n, 1], [TILE, 64])
    result = tl.make_tensor_descriptor(c, [n, n], [n, 1], [TILE, TILE])
    row, column = tl.program_id(0) * TILE, tl.program_id(1) * TILE
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in tl.range(0, n, 64, warp_specialize=SPECIALIZE):
        total = tl.dot(left.load([row, k]), right.load([column, k]).T, total)
    result.store([row, column], total)


@triton.jit
def attention(q, k, v, out, n, TILE: tl.constexpr, DESCRIBE: tl.constexpr):
    """Causal, with a running softmax."""
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    features = tl.arange(0, 64)[None, :]
    queries = tl.load(q + rows * 64 + features)
    if DESCRIBE:
        all_keys = tl.make_tensor_descriptor(k, [n, 64], [64, 1], [64, 64])
        all_values = tl.make_tensor_descriptor(v, [n, 64], [64, 1], [64, 64])
    peak = tl.full((TILE, 1), -float("inf"), tl.float32)
    mass = tl.zeros((TILE, 1), tl.float32)
    total = tl.zeros((TILE, 64), tl.float32)
    for start in range(0, (tl.program_id(0) + 1) * TILE, 64):
        seen = start + tl.arange(0, 64)
        if DESCRIBE:
            keys, values = all_keys.load([start, 0]), all_values.load([start, 0])
        else:
            places = seen[:, None] * 64 + features
            keys, values = tl.load(k + places), tl.load(v + places)
        scores = tl.where(seen[None, :] <= rows, tl.dot(queries, keys.T) / 8, -float("inf"))
        higher = tl.maximum(peak, tl.max(scores, 1, keep_dims=True))
        weights, fading = tl.exp(scores - higher), tl.exp(peak - higher)
        mass = mass * fading + tl.sum(weights, 1, keep_dims=True)
        total = tl.dot(weights.to(tl.float16), values, total * fading)
        peak = higher
    tl.store(out + rows * 64 + features, total / mass)


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_HOME", str(tmp_path))
    use_primary_context()


def launch(function, grid, arrays, n, target=90, **constants):
    """The last array gets the result. Returns the PTX."""
    types = [POINTERS[array.dtype] for array in arrays] + ["i32"] + ["constexpr"] * len(constants)
    aligned = {(place,): ALIGNED for place in range(len(arrays) + (n % 16 == 0))}
    signature = dict(zip(function.arg_names, types, strict=True))
    source = ASTSource(function, signature, constants, aligned)
    compiled = triton.compile(source, GPUTarget("cuda", target, 32), {"enable_fp_fusion": True})
    # The device is an H100, which takes older code only as PTX.
    image = compiled.asm["cubin"] if target == 90 else compiled.asm["ptx"].encode() + b"\0"
    module = check(driver.cuModuleLoadData(image))
    kernel = check(driver.cuModuleGetFunction(module, compiled.name.encode()))
    check(driver.cuFuncSetAttribute(kernel, OPT_IN, compiled.metadata.shared))

    pointers = [check(driver.cuMemAlloc(array.nbytes)) for array in arrays]
    for pointer, array in zip(pointers, arrays, strict=True):
        check(driver.cuMemcpyHtoD(pointer, array, array.nbytes))
    # Triton adds two pointers to every kernel. It builds descriptors behind the first.
    scratch = check(driver.cuMemAlloc(1 + compiled.metadata.global_scratch_size * np.prod(grid)))
    words = np.array([*map(int, pointers), n, int(scratch), 0], np.uint64)
    places = words.ctypes.data + words.itemsize * np.arange(words.size, dtype=np.uint64)
    block, shared = (32 * compiled.metadata.num_warps, 1, 1), compiled.metadata.shared
    check(driver.cuLaunchKernel(kernel, *grid, *block, shared, 0, places.ctypes.data, 0))
    check(driver.cuMemcpyDtoH(arrays[-1], pointers[-1], arrays[-1].nbytes))
    return compiled.asm["ptx"]


def test_softmax_with_masks_and_reductions():
    x = np.random.default_rng(1).standard_normal((20, 700), np.float32)
    y = np.zeros_like(x)
    launch(softmax, (20, 1, 1), [x, y], n=700, TILE=1024)
    np.testing.assert_allclose(y, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5)


@pytest.mark.parametrize(("target", "instruction"), [(80, "mma.sync"), (90, "wgmma")])
def test_dot_on_tensor_cores(target, instruction):
    a, b = np.random.default_rng(2).integers(-8, 8, (2, 128, 128)).astype(np.float16)
    c = np.zeros((128, 128), np.float32)
    assert instruction in launch(matmul, (2, 2, 1), [a, b, c], 128, target, TILE=64)
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b.astype(np.float32))


@pytest.mark.parametrize("specialize", [False, True])
def test_descriptors_fill_and_clip_a_ragged_edge(specialize):
    a, b = np.random.default_rng(3).integers(-8, 8, (2, 208, 208)).astype(np.float16)
    c = np.zeros((208, 208), np.float32)
    ptx = launch(described_matmul, (2, 2, 1), [a, b, c], 208, TILE=128, SPECIALIZE=specialize)
    assert "cp.async.bulk.tensor" in ptx
    assert ("setmaxnreg" in ptx) == specialize
    np.testing.assert_array_equal(c, a.astype(np.float32) @ b.astype(np.float32).T)


@pytest.mark.parametrize("describe", [False, True])
def test_fused_attention(describe):
    q, k, v = np.random.default_rng(4).standard_normal((3, 256, 64)).astype(np.float16)
    out = np.zeros((256, 64), np.float32)
    ptx = launch(attention, (4, 1, 1), [q, k, v, out], 256, TILE=64, DESCRIBE=describe)
    assert "wgmma" in ptx
    weights = np.tril(np.exp(q.astype(float) @ k.astype(float).T / 8))
    np.testing.assert_allclose(out, weights @ v / weights.sum(1, keepdims=True), atol=2e-3)
