"""Layers agree with the CPU's, eagerly, in graphs and under the checker.

gpu_sample has what a GPU gives in the corners where the two differ.
"""

import copy
import pathlib
import random

import programs
import pytest
import torch
from torch import nn


class Attending(nn.Module):
    def forward(self, x):
        return nn.functional.scaled_dot_product_attention(x, x * 2, x.flip(2), is_causal=True)


def convolution(choose):
    rank, groups = choose([1, 2, 3]), choose([1, 2, 4])
    kind = getattr(nn, f"Conv{choose(['', 'Transpose'])}{rank}d")
    options = {name: choose([1, 2]) for name in ("stride", "dilation", "padding")}
    layer = kind(4, 8, choose([1, 2, 3]), groups=groups, bias=choose([False, True]), **options)
    return layer, (2, 4, *[6] * rank)


def norm(choose):
    affine = choose([False, True])
    layers = (
        nn.BatchNorm2d(4, affine=affine).train(choose([False, True])),
        nn.InstanceNorm2d(4, affine=affine, track_running_stats=True),
        nn.GroupNorm(2, 4, affine=affine),
        nn.LayerNorm([5, 8], elementwise_affine=affine),
        nn.RMSNorm(8, 1e-3, elementwise_affine=affine),
    )
    return choose(layers), (3, 4, 5, 8)


def recurrent(choose):
    options = {name: choose([False, True]) for name in ("bias", "batch_first", "bidirectional")}
    return choose([nn.LSTM, nn.GRU, nn.RNN])(4, 6, choose([1, 2]), **options), (5, 3, 4)


def cell(choose):
    return choose([nn.LSTMCell, nn.GRUCell])(4, 6, choose([False, True])), (3, 4)


def attention(choose):
    return Attending(), (2, 2, choose([3, 8]), 16)


def linear(choose):
    return nn.Linear(16, 8, choose([False, True])), choose([(16,), (3, 16), (2, 3, 16)])


KINDS = [convolution, norm, recurrent, cell, attention, linear]
TOLERANCES = {torch.float64: 1e-9, torch.float32: 1e-4, torch.float16: 5e-3, torch.bfloat16: 4e-2}


def example(kind, seed):
    """A layer and its input, on the GPU."""
    torch.manual_seed(seed)
    choose = random.Random(seed).choice
    layer, shape = kind(choose)
    dtype = list(TOLERANCES)[seed % len(TOLERANCES)]
    x = torch.randn(shape).to("cuda", dtype)
    if choose([False, True]):
        x = x.movedim(min(1, x.dim() - 1), -1).contiguous().movedim(-1, min(1, x.dim() - 1))
    return layer.to("cuda", dtype), x


def step(layer, x):
    x = x.detach().requires_grad_()
    result = layer(x)
    result = result[0] if isinstance(result, tuple) else result
    weights = torch.arange(result.numel(), device=x.device).view(result.shape) % 7 - 3
    grads = torch.autograd.grad(result, [x, *layer.parameters()], weights.to(result.dtype))
    return [result.detach(), *grads, *layer.buffers()]


@pytest.mark.filterwarnings("ignore:RNN module weights")  # PyTorch does not flatten bfloat16.
@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("kind", KINDS)
def test_a_random_layer_agrees_with_the_cpu(kind, seed):
    layer, x = example(kind, seed)
    on_cpu = copy.deepcopy(layer).to("cpu", torch.float64)
    if seed % 3 == 0:
        with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
            results = step(layer, x)
        x.copy_(x.flip(-1))
        graph.replay()
    else:
        results = step(layer, x)
    for found, expected in zip(results, step(on_cpu, x.to("cpu", torch.float64)), strict=True):
        tolerance = TOLERANCES[x.dtype] * max(1, expected.abs().max())
        torch.testing.assert_close(found.cpu().double(), expected.double(), atol=tolerance, rtol=0)


def test_the_checker_finds_nothing_in_them():
    script = f"""
        import sys
        sys.path.append({str(pathlib.Path(__file__).parent)!r})
        from test_networks import KINDS, example, step
        for seed in range(8):
            print([sum(t.sum().item() for t in step(*example(kind, seed))) for kind in KINDS])
    """
    result = programs.run(script, "--check")
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) == 8


def test_dropout_between_recurrent_layers_is_repeatable_and_has_its_gradient():
    layers = nn.LSTM(2, 3, 3, dropout=0.5).double().cuda()
    x = torch.randn(3, 2, 2, dtype=torch.float64, device="cuda", requires_grad=True)

    def run(x, seed=0):
        torch.manual_seed(seed)
        return layers(x)[0]

    assert torch.autograd.gradcheck(run, x, check_batched_grad=False)
    assert not torch.equal(run(x), run(x, 1))


def test_medium_precision_is_no_worse_than_tf32():
    matrix = 1 + torch.eye(128) / 1024  # Exact in TF32, but not in bfloat16.
    expected = matrix @ matrix
    torch.set_float32_matmul_precision("medium")
    try:
        torch.testing.assert_close((matrix.cuda() @ matrix.cuda()).cpu(), expected)
    finally:
        torch.set_float32_matmul_precision("highest")


def test_cudnn_looks_as_it_does_on_a_gpu_but_its_sparse_cousin_is_refused():
    assert torch.backends.cudnn.enabled and torch.backends.cudnn.version() > 90000
    with pytest.raises(NotImplementedError, match="cuSPARSELt"):
        torch._cslt_compress(torch.zeros(64, 64, dtype=torch.float16, device="cuda"))


def test_blackwells_block_scales():
    script = """
        import torch.nn.functional as F
        from torch.testing._internal.common_quantized import _bfloat16_to_float4_e2m1fn_x2 as pack
        from torch.testing._internal.common_quantized import to_blocked

        float8 = torch.float8_e4m3fn
        for block, recipe, scale_type, encode in (
            (32, F.ScalingType.BlockWise1x32, torch.float8_e8m0fnu, lambda t: t.to(float8)),
            (16, F.ScalingType.BlockWise1x16, float8, pack),
        ):
            values = [torch.randint(-4, 5, (rows, 256)).bfloat16() for rows in (160, 48)]
            scales = [2.0 ** torch.randint(-2, 3, (len(v), 256 // block)) for v in values]
            left, right = (v * s.repeat_interleave(block, 1) for v, s in zip(values, scales))
            a, b = (encode(v).cuda() for v in values)
            scale_a, scale_b = (to_blocked(s).to(scale_type).cuda() for s in scales)
            tiled = F.SwizzleType.SWIZZLE_32_4_4
            for result in (
                torch._scaled_mm(a, b.T, scale_a, scale_b, out_dtype=torch.bfloat16),
                F.scaled_mm(a, b.T, scale_a, recipe, scale_b, recipe, tiled, tiled),
            ):
                print(torch.equal(result.cpu(), (left @ right.T).bfloat16()))
    """
    result = programs.run(script, "--device", "sm_120")
    assert result.stdout.split() == ["True"] * 4, result.stderr


def test_a_program_can_end_straight_after_a_backward_pass():
    script = """
        import os
        torch.set_num_threads(1)
        # On one core, the thread that the pass wakes gets ahead of the thread that ran it.
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        x = torch.ones(1024, 1024, device="cuda", requires_grad=True)
        x.register_hook(lambda _: os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0)))
        (x @ x).backward(x.detach())
    """
    result = programs.run(script)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", [convolution, norm, attention, linear])
def test_an_empty_batch_gives_the_weights_no_gradient(kind, seed):
    layer, x = example(kind, seed)
    x = x[:0] if x.dim() > 1 else x.expand(0, -1)
    if isinstance(layer, nn.InstanceNorm2d):  # PyTorch refuses it, on the CPU too.
        layer = nn.RMSNorm(8).to(x)
    result, _, *grads = step(layer, x)[: 2 + len(list(layer.parameters()))]
    assert len(result) == 0 and not any(grad.any() for grad in grads)


def ternary(*shape, dtype=torch.float16):
    return torch.randint(-1, 2, shape).to("cuda", dtype)


def scaled_operands():
    scale = torch.tensor([2.0], device="cuda")
    return *(ternary(2, 16, 32, dtype=torch.float8_e4m3fn)), scale


def batch_norm_operands():
    return ternary(2, 3, 4), *ternary(4, 3, dtype=torch.float32).abs(), True, 0.1, 1e-5


OUT_OVERLOADS = {
    "cudnn_convolution.out": lambda: (*ternary(2, 2, 2, 3, 3), [1, 1], [1, 1], [1, 1], 1, *[0] * 3),
    "_conv_depthwise2d.out": lambda: (
        (ternary(1, 2, 4, 4), ternary(2, 1, 2, 2), [2, 2], ternary(2), [1, 1], [0, 0], [1, 1])
    ),
    "cudnn_batch_norm.out": batch_norm_operands,
    "native_batch_norm.out": batch_norm_operands,
    "batch_norm_elemt.out": lambda: (*batch_norm_operands()[:5], 1e-5),
    "bmm.dtype_out": lambda: (*ternary(2, 3, 4, 4), torch.float32),
    "_int_mm.out": lambda: ternary(2, 24, 24, dtype=torch.int8).unbind(),
    "_scaled_mm.out": lambda: ((o := scaled_operands())[0], o[1].T, o[2], o[2]),
    "_grouped_mm.out": lambda: ternary(2, 3, 8, 8, dtype=torch.bfloat16).unbind(),
}


@pytest.mark.parametrize("name", OUT_OVERLOADS)
def test_an_out_overload_agrees_with_the_plain_one(name):
    packet, overload = name.split(".")
    packet, operands = getattr(torch.ops.aten, packet), OUT_OVERLOADS[name]()
    expected = packet(*operands)
    expected = expected if isinstance(expected, tuple) else (expected,)
    overload = getattr(packet, overload)
    names = [parameter.name for parameter in overload._schema.arguments if parameter.is_out]
    outs = [torch.full_like(tensor, 99) for tensor in expected]
    overload(*operands, **dict(zip(names, outs, strict=True)))
    torch.testing.assert_close(outs, list(expected), atol=0, rtol=0)


def test_a_scaled_product_can_be_added():
    left, right, scale = scaled_operands()
    total, whole = ternary(16, 16), nn.functional.ScalingType.TensorWise
    expected = 3 * total + 4 * left.half() @ right.half().T
    operands = total, left, right.T, scale, whole, scale, whole
    assert torch.equal(nn.functional.scaled_addmm(*operands, beta=3), expected)
    assert torch.equal(nn.functional.scaled_addmm_(*operands, beta=3), expected)


def test_batch_norm_sums_in_float32_whatever_the_layouts():
    layer = nn.BatchNorm2d(2).cuda()
    x = ternary(1, 2, 7, 43, dtype=torch.bfloat16).to(memory_format=torch.channels_last)
    layer(x).backward(torch.ones(x.shape).to(x))
    assert layer.bias.grad.tolist() == [301, 301]
