"""PyTorch's products round as those on a GPU's tensor cores do."""

import pytest
import torch
import triton
import triton.language as tl


@triton.jit
def product(a, b, c, m, n, k):
    rows = tl.program_id(0) * 32 + tl.arange(0, 32)[:, None]
    columns = tl.program_id(1) * 32 + tl.arange(0, 32)[None, :]
    sums = tl.zeros((32, 32), tl.float32)
    for first in range(0, k, 32):
        steps = first + tl.arange(0, 32)
        left = tl.load(a + rows * k + steps[None, :], (rows < m) & (steps[None, :] < k), 0)
        right = tl.load(b + steps[:, None] * n + columns, (steps[:, None] < k) & (columns < n), 0)
        sums = tl.dot(left, right, sums)
    tl.store(c + rows * n + columns, sums.to(c.dtype.element_ty), (rows < m) & (columns < n))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_16_bit_products_have_the_bits_of_a_kernels(dtype):
    torch.manual_seed(0)
    for m, n, k in [(301, 259, 299), (17, 3, 5), (2, 70, 33)]:
        a = torch.randn(m, k, device="cuda", dtype=dtype)
        b = torch.randn(k, n, device="cuda", dtype=dtype)
        expected = a.new_empty(m, n)
        product[triton.cdiv(m, 32), triton.cdiv(n, 32)](a, b, expected, m, n, k)
        assert torch.equal(a @ b, expected)
        out = a.new_empty(n, m).T
        assert torch.equal(torch.mm(a.T.contiguous().T, b, out=out), expected)


def test_tf32_rounds_to_nearest_even_where_it_was_allowed():
    unit = 2.0**-10
    a = 1 + unit * torch.tensor([[0.5, 1.5], [0.75, 0.25]], device="cuda")
    rounded = (1 + unit * torch.tensor([[0.0, 2.0], [1.0, 0.0]])).tolist()
    identity = torch.eye(2, device="cuda")
    assert torch.equal(a @ identity, a)

    torch.backends.cuda.matmul.allow_tf32 = True
    try:
        assert torch.equal(a[:1] @ identity, a[:1])
        assert torch.addmm(a, identity, a, beta=0).tolist() == rounded
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            result = a @ identity
    finally:
        torch.backends.cuda.matmul.allow_tf32 = False
    graph.replay()
    assert result.tolist() == rounded
