"""Sparse, nested and quantised tensors."""

import pytest
import torch

LAYOUTS = [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc, torch.sparse_bsr, torch.sparse_bsc]


def matrix(seed):
    generator = torch.Generator().manual_seed(seed)
    return torch.randint(-9, 5, (6, 6), generator=generator).relu().float()


def sparse(dense, layout):
    is_blocked = layout in (torch.sparse_bsr, torch.sparse_bsc)
    return dense.cuda().to_sparse(layout=layout, blocksize=(2, 2) if is_blocked else None)


def assert_holds(tensor, expected):
    assert tensor.is_cuda
    torch.testing.assert_close(tensor.to_dense().cpu(), expected)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_each_layout_converts_and_changes_in_place(layout):
    x = sparse(matrix(0), layout)
    values = x.values()
    assert_holds(x.to_sparse().to_sparse_csr(), matrix(0))
    assert_holds(x.neg_().sin(), matrix(0).neg().sin())
    assert values.sum() == -matrix(0).sum()


@pytest.mark.parametrize("layout", LAYOUTS[:2], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_sums_and_products_agree_with_dense_ones(layout, seed):
    a, b = matrix(seed), matrix(seed + 10)
    x, y = sparse(a, layout), sparse(b, layout)
    assert_holds(x + y, a + b)
    assert_holds(b.cuda() + x, a + b)
    assert_holds(x * y, a * b)
    assert_holds(x @ y, a @ b)
    assert_holds(x @ b.cuda(), a @ b)
    assert_holds(x @ b[0].cuda(), a @ b[0])
    assert_holds(x.add_(y), a + b)


@pytest.mark.parametrize("layout", [torch.sparse_csr, torch.sparse_bsr], ids=str)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_products_in_narrow_types(layout, dtype):
    a, b = matrix(0).to(dtype), matrix(1).to(dtype)
    assert_holds(sparse(a, layout) @ b.cuda(), a @ b)


def test_a_product_of_csr_matrices_has_its_rows_in_order():
    product = sparse(matrix(0) + torch.eye(6), torch.sparse_csr) @ sparse(
        matrix(1), torch.sparse_csr
    )
    expected = product.to_dense().to_sparse_csr()
    assert torch.equal(product.col_indices(), expected.col_indices())


@pytest.mark.skipif(torch.__version__ < "2.12", reason="PyTorch 2.11 refuses it")
def test_a_batch_of_csr_matrices_multiplies():
    a = matrix(0).repeat(2, 1, 1)
    assert_holds(torch.bmm(a.cuda().to_sparse_csr(), a.cuda()), a @ a)


def test_a_sum_is_not_coalesced_as_on_a_gpu():
    x = sparse(matrix(0), torch.sparse_coo)
    with pytest.raises(RuntimeError, match="uncoalesced"):
        (x + x).indices()


def test_invariants_are_checked_on_request():
    indices = torch.tensor([[0, 1], [1, 0]], device="cuda")
    values, claim = torch.ones(2, device="cuda", requires_grad=True), {"is_coalesced": True}
    x = torch.sparse_coo_tensor(indices, values, (2, 2), check_invariants=True, **claim)
    assert x.is_coalesced() and x.requires_grad
    with pytest.raises(RuntimeError, match="cannot set is_coalesced to true"):
        torch.sparse_coo_tensor(indices.flip(1), values, check_invariants=True, **claim)
    with pytest.raises(RuntimeError, match="size is inconsistent with indices"):
        torch.sparse_coo_tensor(indices, values, (1, 2), check_invariants=True)


def test_sparse_gradients_train_an_embedding():
    def train(device):
        table = torch.nn.Embedding.from_pretrained(matrix(0), freeze=False, sparse=True).to(device)
        optimizer = torch.optim.SparseAdam(table.parameters(), 0.1)
        for _ in range(2):
            table(torch.tensor([1, 4, 1], device=device)).square().sum().backward()
            optimizer.step()
        return table.weight.detach()

    assert_holds(train("cuda"), train("cpu"))


def test_an_operator_on_plain_tensors_gives_a_sparse_gradient():
    table = matrix(0).cuda().requires_grad_()
    indices = torch.tensor([[1, 4], [4, 4]], device="cuda")
    torch.nn.functional.embedding_bag(indices, table, mode="sum", sparse=True).sum().backward()
    assert table.grad.to_dense()[:, 0].tolist() == [0, 1, 0, 0, 3, 0]


def test_a_blocked_triangular_system_is_solved():
    a = (matrix(0) + torch.eye(6)).triu()
    solution, _ = torch.triangular_solve(a.sum(1, True).cuda(), sparse(a, torch.sparse_bsr))
    assert_holds(solution, torch.ones(6, 1))


def test_each_part_of_a_nested_tensor_takes_its_own_row():
    x = torch.nested.nested_tensor([matrix(0)[:2], matrix(1)], device="cuda")
    assert_holds((x + matrix(2)[:2, None].cuda()).unbind()[1], matrix(1) + matrix(2)[1])


def test_a_sparse_product_is_captured():
    x, y = sparse(matrix(0), torch.sparse_csr), torch.zeros(6, 6, device="cuda")
    graph = torch.cuda.CUDAGraph()
    x @ y
    with torch.cuda.graph(graph):
        product = x @ y
    y.copy_(matrix(1))
    graph.replay()
    assert_holds(product, matrix(0) @ matrix(1))


@pytest.mark.parametrize("layout", [torch.strided, torch.jagged], ids=str)
def test_nested_tensors_agree_with_the_cpus(layout):
    def results(device):
        parts = [matrix(0)[:2], matrix(1)]
        x = torch.nested.nested_tensor(parts, layout=layout, device=device, requires_grad=True)
        weights = matrix(2).to(device)
        y = torch.layer_norm(torch.nn.functional.linear(x, weights), [6], weights[0], weights[1])
        padded = (y.relu() * 2 + x).to_padded_tensor(0.5)
        padded.square().sum().backward()
        return padded.cpu(), x.grad.values().cpu()

    torch.testing.assert_close(results("cuda"), results("cpu"))


def test_quantised_tensors_agree_with_the_cpus():
    def results(device):
        x = matrix(0).to(device) - 1
        whole = torch.quantize_per_tensor(x, 0.125, 10, torch.quint8)
        scales, zeros = torch.full((6,), 0.25, device=device), torch.arange(6, device=device)
        by_rows = torch.quantize_per_channel(x, scales, zeros, 0, torch.qint8)
        found = whole.relu().dequantize(), whole.t().contiguous().int_repr(), by_rows.dequantize()
        return [tensor.cpu() for tensor in found]

    torch.testing.assert_close(results("cuda"), results("cpu"))
