"""Each back end of attention agrees with the definition, worked out in float64 on the CPU."""

import itertools
import random

import pytest
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.attention.bias import causal_lower_right
from torch.nn.attention.varlen import varlen_attn, varlen_attn_out

FUSED = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.CUDNN_ATTENTION]
TOLERANCES = {torch.float32: 1e-4, torch.float16: 1e-2, torch.bfloat16: 6e-2}


def definition(query, key, value, mask=None, factors=1):
    key, value = (t.repeat_interleave(query.shape[-3] // t.shape[-3], -3) for t in (key, value))
    scores = query @ key.mT / query.shape[-1] ** 0.5
    if mask is not None:
        scores = scores.where(mask, -torch.inf) if mask.dtype == torch.bool else scores + mask
    return (torch._safe_softmax(scores, -1) * factors) @ value


def assert_agree(on_cuda, on_cpu, *inputs):
    """In their results and their gradients."""
    tolerance, found = TOLERANCES[inputs[0].dtype], []
    for function, place in ((on_cuda, "cuda"), (on_cpu, torch.float64)):
        leaves = [tensor.detach().to(place).requires_grad_() for tensor in inputs]
        result = function(*leaves)
        grad = torch.arange(result.numel()).view(result.shape).sin().to(result)
        found.append(
            [t.cpu().double() for t in (result, *torch.autograd.grad(result, leaves, grad))]
        )
    torch.testing.assert_close(*found, atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("backend", [*FUSED, SDPBackend.MATH], ids=lambda backend: backend.name)
def test_random_shapes_and_masks(backend, seed):
    choose = random.Random(seed).choice
    torch.manual_seed(seed)
    is_flash, is_efficient = (backend == kind for kind in FUSED[:2])
    dtype = choose([torch.float16, torch.bfloat16] + [torch.float32] * is_efficient)
    kind = choose(["none", "causal"] + ["bool", "float"] * (not is_flash))
    queries, keys = choose([2, 7, 40]), choose([3, 16, 70])
    keys = queries if is_flash and kind == "causal" else keys
    key_heads = 4 if is_efficient else choose([1, 2, 4])
    features = 16 if is_flash else choose([8, 16])
    shapes = (queries, 4, 16), (keys, key_heads, 16), (keys, key_heads, features)
    inputs = [torch.randn(2, *shape).to(dtype).transpose(1, 2) for shape in shapes]
    mask = {
        "bool": torch.rand(2, 1, queries, keys) > 0.4,
        "float": torch.randn(queries, keys).to(dtype),
        "causal": torch.ones(queries, keys, dtype=torch.bool).tril(),
    }.get(kind)

    def on_cuda(*tensors):
        given = mask.cuda() if kind in ("bool", "float") else None
        with sdpa_kernel(backend):
            return F.scaled_dot_product_attention(
                *tensors, given, is_causal=kind == "causal", enable_gqa=key_heads != 4
            )

    assert_agree(on_cuda, lambda *tensors: definition(*tensors, mask), *inputs)


def test_a_broadcast_bias_gets_its_gradient():
    shapes = (2, 3, 5, 8), (2, 3, 9, 8), (2, 3, 9, 8), (3, 5, 9)
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        assert_agree(F.scaled_dot_product_attention, definition, *map(torch.randn, shapes))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_a_causal_mask_can_end_at_the_last_key(dtype):
    assert_agree(
        lambda *tensors: F.scaled_dot_product_attention(*tensors, causal_lower_right(3, 8)),
        lambda *tensors: definition(*tensors, torch.ones(3, 8, dtype=torch.bool).tril(5)),
        *(torch.randn(2, 2, length, 16).to(dtype) for length in (3, 8, 8)),
    )


@pytest.mark.parametrize("is_captured", [False, True])
@pytest.mark.parametrize("backend", FUSED, ids=lambda backend: backend.name)
def test_dropout_is_the_same_forward_and_backward_and_new_each_time(backend, is_captured):
    query, key, grad = torch.randn(3, 2, 2, 64, 64).half()
    value = torch.eye(64).half().repeat(2, 2, 1, 1)  # So the result shows the weights.
    leaves = [tensor.cuda().requires_grad_() for tensor in (query, key, value)]
    cuda_grad = grad.cuda()

    def step():
        with sdpa_kernel(backend):
            result = F.scaled_dot_product_attention(*leaves, dropout_p=0.25)
        return result, *torch.autograd.grad(result, leaves, cuda_grad)

    if is_captured:
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            captured = step()

    def run(seed=None):
        if seed is not None:
            torch.manual_seed(seed)
        results = graph.replay() or captured if is_captured else step()
        return [tensor.cpu().double() for tensor in results]

    first, second, again = run(1), run(), run(1)
    kept = second[0] != 0
    assert kept.double().mean() == pytest.approx(0.75, abs=0.02)
    assert torch.equal(first[0], again[0]) and not torch.equal(first[0] != 0, kept)
    exact = [tensor.double().requires_grad_() for tensor in (query, key, value)]
    result = definition(*exact, factors=kept / 0.75)
    expected = [result, *torch.autograd.grad(result, exact, grad.double())]
    torch.testing.assert_close(second, expected, atol=2e-3, rtol=1e-2)


@pytest.mark.parametrize("window", [(-1, -1), (-1, 0), (2, 1)])
def test_sequences_of_different_lengths(window):
    lengths = [3, 1, 9]
    starts = torch.tensor([0, *itertools.accumulate(lengths)], dtype=torch.int32, device="cuda")
    mask = torch.block_diag(*(torch.ones(n, n, dtype=torch.bool) for n in lengths))
    left, right = (99 if side < 0 else side for side in window)
    assert_agree(
        lambda *tensors: varlen_attn(*tensors, starts, starts, 9, 9, window_size=window),
        lambda *tensors: definition(
            *(t.transpose(0, 1) for t in tensors), mask.triu(-left).tril(right)
        ).transpose(0, 1),
        *torch.randn(3, 13, 2, 16).half(),
    )


@pytest.mark.parametrize("backend", FUSED[::2], ids=lambda backend: backend.name)
def test_keys_in_pages(backend):
    query, (keys, values) = torch.randn(4, 2, 16).half(), torch.randn(2, 3, 256, 2, 16).half()
    starts, counts, pages = (
        torch.tensor(numbers, dtype=torch.int32, device="cuda")
        for numbers in ([0, 2, 4], [260, 5], [[2, 0], [1, 1]])
    )
    with sdpa_kernel(backend):
        given = query.cuda(), keys.cuda(), values.cuda(), starts, starts, 2, 260
        result = varlen_attn(*given, seqused_k=counts, block_table=pages)
        again = varlen_attn_out(result * 0, *given, seqused_k=counts, block_table=pages)
    assert torch.equal(again, result)
    for rows, order, count in ((slice(0, 2), [2, 0], 260), (slice(2, 4), [1], 5)):
        own = query[rows], *(pool[order].flatten(0, 1)[:count] for pool in (keys, values))
        expected = definition(*(t.double().transpose(0, 1) for t in own)).transpose(0, 1)
        torch.testing.assert_close(result[rows].cpu().double(), expected, atol=2e-3, rtol=0)


def test_dropout_in_a_batch_too_large_to_take_at_once():
    shape = (3, 1, 1001, 2201)
    inputs = [torch.randn(3, 1, length, 8) for length in (1001, 2201, 2201)]
    numbers = torch.empty(shape, device="cuda")
    kept = torch._fill_mem_eff_dropout_mask_(numbers, 0.5, seed=5, offset=0).cpu() > 0.5

    def on_cuda(*tensors):
        torch.cuda.manual_seed(5)
        return F.scaled_dot_product_attention(*tensors, dropout_p=0.5)

    bias = torch.randn(3, 1, 1, 2201)
    assert_agree(on_cuda, lambda *tensors: definition(*tensors, factors=kept * 2), *inputs, bias)
