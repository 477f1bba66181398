"""Where CUDA's operators differ from the CPU's, they give a GPU's answer.

The values that are written out here are an H200's, with PyTorch 2.11.
"""

import math

import pytest
import torch
import torch.nn.functional as F
from torch import inf, nan

NARROW = (torch.float16, torch.bfloat16)


def cuda(values, dtype=None):
    return torch.tensor(values, dtype=dtype).cuda()


def ones(*shape, dtype=None):
    return torch.ones(shape, dtype=dtype, device="cuda")


def zeros(*shape, dtype=torch.int64):
    return torch.zeros(shape, dtype=dtype, device="cuda")


def test_integers_divide_by_zero():
    x = cuda([7, -7, 0], torch.int32)
    assert (x // 0).tolist() == [-1, -2, -1]
    assert x.div(x * 0, rounding_mode="trunc").tolist() == [-1, -1, -1]
    assert x.clone().remainder_(cuda([0, 2, 0], torch.int32)).tolist() == [-1, 1, -1]
    assert (cuda([2**32, 5, -5]) // zeros(3)).tolist() == [-1, 2**32 - 1, -2]
    assert cuda([7, 200], torch.uint8).fmod(0).tolist() == [255, 255]
    assert cuda([-(2**63), 6]).div(cuda([-1, -1]), rounding_mode="trunc").tolist() == [-(2**63), -6]


def test_dividing_by_a_number_multiplies_by_its_reciprocal():
    x = torch.arange(256)
    assert not torch.equal(x / 255, x * (1 / 255))
    assert torch.equal((x.cuda() / 255).cpu(), x * (1 / 255))
    assert (cuda([1.0, -1]) / 0).tolist() == [inf, -inf]


@pytest.mark.parametrize(
    "dtype, expected",
    [
        (torch.uint8, [0, 255, 0, 255, 44, 0, 0]),
        (torch.int16, [0, -1, 0, -1, 300, -1, 0]),
        (torch.int32, [0, 2**31 - 1, -(2**31), -1, 300, 2**31 - 1, -(2**31)]),
        (torch.uint32, [0, 2**32 - 1, 0, 0, 300, 3 * 10**9, 0]),
        (torch.int64, [-(2**63), 2**63 - 1, -(2**63), -1, 300, 3 * 10**9, -3 * 10**9]),
    ],
)
def test_conversions_to_integers_saturate(dtype, expected):
    assert cuda([nan, inf, -inf, -1.5, 300, 3e9, -3e9]).to(dtype).tolist() == expected


@pytest.mark.parametrize("dtype, stuck", [(torch.float16, 2048), (torch.bfloat16, 256)])
def test_long_sums_of_narrow_types_round_where_cudas_do(dtype, stuck):
    n, index = 4096, zeros(4096)
    column, rows = ones(n, dtype=dtype), ones(n, 64, dtype=dtype)
    total, totals = zeros(1, dtype=dtype), zeros(1, 64, dtype=dtype)
    table = ones(1, 64, dtype=dtype).requires_grad_()
    F.embedding(index, table).sum().backward()
    assert table.grad[0, 0] == n
    assert total.index_put((index,), column, accumulate=True) == n
    assert totals.index_put((index,), rows, accumulate=True)[0, 0] == stuck
    assert total.scatter_add(0, index, column) == stuck
    assert totals.index_add(0, index, rows)[0, 0] == stuck
    assert rows.cumsum(0)[-1, 0] == stuck
    assert column[0].cumsum(0) == 1


def test_float16_overflows_only_in_its_results():
    many = 100_000
    assert zeros(many, dtype=torch.half).log_softmax(0)[0] == -11.515625
    assert F.nll_loss(ones(many, 2, dtype=torch.half), zeros(many)) == -1
    assert (ones(500, dtype=torch.half) * 1.01).prod() == 128.875
    assert cuda([1.0], torch.half).add(cuda([1e-3], torch.half), alpha=1e5) == 101.0625


@pytest.mark.parametrize("dtype", NARROW)
def test_numbers_keep_their_precision_beside_narrow_tensors(dtype):
    x = torch.linspace(-4, 4, 1000).to(dtype)
    assert torch.equal((x.cuda() + 0.1).cpu(), (x.float() + 0.1).to(dtype))
    expected = x.float().add(x.flip(0), alpha=-0.1).to(dtype)
    moved = [x.cuda()]
    torch._foreach_add_(moved, [x.flip(0).cuda()], alpha=-0.1)
    assert torch.equal(moved[0].cpu(), expected)


@pytest.mark.parametrize("function", [torch.softmax, torch.log_softmax])
def test_softmax_widens_float16(function):
    def results(x):
        y = function(x.requires_grad_(), 0, dtype=torch.float32)
        return y.cpu(), torch.autograd.grad(y[0], x)[0].cpu()

    x = torch.tensor([1.0, 2, -1], dtype=torch.half)
    torch.testing.assert_close(results(x.cuda()), results(x))


def test_ties_come_in_cudas_order():
    def thirds(n):
        return (torch.arange(n) % 3).float().cuda()

    assert thirds(10).argsort().tolist() == [6, 3, 0, 9, 4, 1, 7, 8, 2, 5]
    assert thirds(10).argsort(descending=True).tolist() == [5, 2, 8, 4, 1, 7, 9, 0, 3, 6]
    assert thirds(10).argsort(stable=True).tolist() == [0, 3, 6, 9, 1, 4, 7, 2, 5, 8]
    assert torch.equal(thirds(2000).argsort(), thirds(2000).argsort(stable=True))
    assert ones(100).topk(5).indices.tolist() == [1, 0, 2, 4, 3]
    assert ones(100).topk(40).indices.tolist() == list(range(40))
    x = cuda([1.0, 3, 2, 3, 0, 2, 5, 2, 3, 1])
    assert x.topk(5, sorted=False).indices.tolist() == [1, 3, 6, 8, 2]
    assert x.topk(6, largest=False).indices.tolist() == [4, 9, 0, 5, 2, 7]
    assert cuda([2.0, 1, 2, 2, 3, 2]).median(0).indices == 0


@pytest.mark.parametrize("seed", range(8))
def test_sorted_values_are_the_cpus_and_indices_lead_to_them(seed):
    generator = torch.Generator().manual_seed(seed)
    shape = torch.randint(1, 48, (3,), generator=generator).tolist()
    x = torch.randint(-1, 9, shape, generator=generator).sqrt()  # With ties and NaN.
    dim, largest = seed % 3, seed > 3
    for choose in (
        lambda t: t.sort(dim=dim, descending=largest),
        lambda t: t.topk((shape[dim] + 1) // 2, dim, largest),
    ):
        values, indices = (result.cpu() for result in choose(x.cuda()))
        torch.testing.assert_close(values, choose(x).values, equal_nan=True)
        torch.testing.assert_close(values, x.gather(dim, indices), equal_nan=True)
        assert indices.sort(dim).values.diff(dim=dim).all()


def test_what_only_cuda_takes():
    assert cuda([1, 2, 2, 5]).histc(4).tolist() == [1, 2, 0, 1]
    assert cuda([True, False]).abs().tolist() == [True, False]
    assert ones(3, 3, dtype=torch.bool).trace() == 3
    assert cuda([1, 2], torch.uint32).flip(0).tolist() == [2, 1]
    matrix = cuda([[1.0, 2], [3, 1]])
    factors, pivots = torch.linalg.lu_factor(matrix, pivot=False)
    assert (factors.tolist(), pivots.tolist()) == ([[1, 2], [3, -5]], [1, 2])
    assert torch.linalg.lu(matrix, pivot=False).L.tolist() == [[1, 0], [3, 1]]
    assert torch.linalg.svdvals(matrix, driver="gesvdj")[0].item() == pytest.approx(3.618034)
    assert torch.linalg.svd(matrix * nan).S.isnan().all()
    fit = torch.linalg.lstsq(cuda([[1.0, 2], [3, 1], [1, 1]]), cuda([[1.0], [2], [3]]))
    assert fit.rank.numel() == 0 and fit.residuals.item() == pytest.approx(4.033333)


def test_results_that_the_host_waits_for_have_cudas_strides():
    assert torch.linalg.svd(ones(3, 3, 3)).Vh.stride() == (9, 3, 1)
    assert torch.arange(8).view(2, 2, 2).cuda().unique_consecutive(dim=1).is_contiguous()


def test_a_result_does_not_start_from_what_its_memory_held():
    x, weights = ones(2, 3), ones(4, 2)
    torch.full((4, 3), 7.0, device="cuda")
    assert (torch._compute_linear_combination(x, weights) == 2).all()


def test_a_result_that_is_conjugated_lazily():
    a, b = cuda([[1 + 2j, 1], [3j, 2]]), cuda([[1j, 2], [1, 1 - 1j]])
    torch.testing.assert_close(
        torch.linalg.lu_solve(*torch.linalg.lu_factor(a), b, left=False) @ a, b
    )


@pytest.mark.filterwarnings("error")
def test_a_reduced_loss_warns_of_nothing():
    assert F.mse_loss(ones(4, 3), ones(4, 3) * 3) == 4
    assert F.binary_cross_entropy(ones(4), ones(4)) == 0
    assert F.huber_loss(ones(4), ones(4) * 3) == 1.5
    assert F.smooth_l1_loss(ones(4, 3), ones(4, 3) * 3) == 1.5


def test_singular_and_undefined_matrices():
    singular = cuda([[0.0, 2, 1], [3, 1, 1], [1, 1, 5]])
    factors, _, zero = torch.linalg.lu_factor_ex(singular, pivot=False)
    assert (factors.tolist(), zero) == ([[0, 2, 1], [0, 1, 1], [0, 1, 4]], 1)
    assert not torch.cholesky_inverse(cuda([[0.0, 0], [1, 1]])).isfinite().any()
    with pytest.raises(torch.linalg.LinAlgError, match="failed to converge"):
        torch.linalg.eigh(cuda([[nan, 1], [1, 3]]))


def test_what_only_the_cpu_takes():
    with pytest.raises(RuntimeError, match="not implemented for 'Long'"):
        cuda([[1, 2]]) @ cuda([[1], [2]])
    for mix in (torch.add, torch.dot, lambda a, b: torch.cat([a, b]), lambda a, b: b[a.long()]):
        with pytest.raises(RuntimeError, match="same device"):
            mix(ones(2), torch.ones(2))
    with pytest.raises(TypeError, match="can't convert cuda:0 device type tensor to numpy"):
        ones(2).numpy()


@pytest.mark.filterwarnings("error")
def test_numbers_that_cuda_puts_on_the_device():
    x = cuda([1.0, 2, 3])
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        powers = 2**x
    graph.replay()
    assert powers.tolist() == [2, 4, 8]
    assert torch.isin(2, x) and torch.searchsorted(x, 2.5) == 2 and torch.bucketize(2, x) == 1


def test_a_range_of_floats_steps_in_float32():
    expected = (torch.arange(1000) * torch.tensor(0.1)).bfloat16()
    assert torch.equal(
        torch.arange(0, 100, 0.1, dtype=torch.bfloat16, device="cuda").cpu(), expected
    )
    assert torch.arange(0, 2, True, dtype=torch.float32, device="cuda").tolist() == [0, 1]


def test_complex_nans_are_skipped():
    assert cuda([1 + 2j, complex(1, nan), 3j]).nansum() == 1 + 5j


def test_zeros_that_have_no_memory():
    assert ones(2).copy_(torch._efficientzerotensor(2, device="cuda")).tolist() == [0, 0]


def test_composite_operators_with_kernels_of_their_own():
    assert torch.ldexp(cuda([1.0]), cuda([3])) == 8
    assert torch.ops.aten.floor_divide.Scalar(cuda([5, -3]), 2).tolist() == [2, -2]
    assert torch.mode(cuda([3, 1, 3]), out=(zeros(0), zeros(0))).values == 3
    torch.testing.assert_close(torch.kaiser_window(5, device="cuda").cpu(), torch.kaiser_window(5))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
def test_embedding_bags_keep_what_their_backward_pass_needs(mode, dtype):
    def results(device):
        table = torch.arange(12.0).view(4, 3).to(device, dtype).requires_grad_()
        indices, offsets = (torch.tensor(v, device=device) for v in ([3, 1, 2, 0, 3], [0, 3, 3, 5]))
        bags = F.embedding_bag(
            indices, table, offsets, mode=mode, include_last_offset=True, padding_idx=1
        )
        return bags.cpu(), torch.autograd.grad(bags.square().sum(), table)[0].cpu()

    torch.testing.assert_close(results("cuda"), results("cpu"))


def test_log_sigmoid_needs_no_buffer():
    x = cuda([0.0, -2]).requires_grad_()
    F.logsigmoid(x).sum().backward()
    assert x.grad.tolist() == pytest.approx([0.5, 1 / (1 + math.exp(-2))])


@pytest.mark.parametrize("function", [torch.linalg.eig, torch.linalg.eigvals])
def test_eigenvalues_of_narrow_types_are_refused(function):
    matrix = 2 * torch.eye(2, device="cuda")
    assert torch.linalg.eigvals(matrix).tolist() == [2, 2]
    with pytest.raises(RuntimeError, match="not implemented for 'Half'"):
        function(matrix.half())
