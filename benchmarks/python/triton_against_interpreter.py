"""Triton's kernels on Hostwarp against its own interpreter. Start it with `hostwarp run`."""

import multiprocessing
import os
import statistics
from collections.abc import Callable
from typing import NamedTuple

import torch
import triton
import triton.language as tl
from timing import median_seconds, print_heading, print_row

IS_INTERPRETED = os.environ.get("TRITON_INTERPRET") == "1"


def add(out: tl.tensor, x: tl.tensor, y: tl.tensor, n: tl.tensor, TILE: tl.constexpr) -> None:
    places = tl.program_id(0) * TILE + tl.arange(0, TILE)
    inside = places < n
    tl.store(out + places, tl.load(x + places, inside) + tl.load(y + places, inside), inside)


def softmax(out: tl.tensor, x: tl.tensor, n: tl.tensor, TILE: tl.constexpr) -> None:
    columns = tl.arange(0, TILE)
    places = tl.program_id(0) * n + columns
    row = tl.load(x + places, columns < n, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + places, powers / tl.sum(powers, 0), columns < n)


def layer_norm(
    out: tl.tensor,
    x: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
    n: tl.tensor,
    TILE: tl.constexpr,
) -> None:
    columns = tl.arange(0, TILE)
    places, inside = tl.program_id(0) * n + columns, columns < n
    row = tl.load(x + places, inside, 0)
    centred = tl.where(inside, row - tl.sum(row, 0) / n, 0)
    normal = centred / tl.sqrt(tl.sum(centred * centred, 0) / n + 1e-5)
    scaled = normal * tl.load(weight + columns, inside) + tl.load(bias + columns, inside)
    tl.store(out + places, scaled, inside)


def matmul(out: tl.tensor, a: tl.tensor, b: tl.tensor, n: tl.tensor, TILE: tl.constexpr) -> None:
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, n, 32):
        k = start + tl.arange(0, 32)
        left, right = tl.load(a + rows * n + k[None, :]), tl.load(b + k[:, None] * n + columns)
        total = tl.dot(left, right, total)
    tl.store(out + rows * n + columns, total.to(tl.float16))


def attention(
    out: tl.tensor, q: tl.tensor, k: tl.tensor, v: tl.tensor, n: tl.tensor, TILE: tl.constexpr
) -> None:
    """Heads of 64 features, with a running softmax."""
    tile = (tl.program_id(1) * n + tl.arange(0, TILE)[:, None]) * 64 + tl.arange(0, 64)[None, :]
    own = tile + tl.program_id(0) * TILE * 64
    queries = tl.load(q + own)
    peak = tl.full((TILE, 1), -float("inf"), tl.float32)
    mass = tl.zeros((TILE, 1), tl.float32)
    total = tl.zeros((TILE, 64), tl.float32)
    for start in range(0, n, TILE):
        scores = tl.dot(queries, tl.trans(tl.load(k + tile + start * 64))) * 0.125
        higher = tl.maximum(peak, tl.max(scores, 1, keep_dims=True))
        weights, fading = tl.exp(scores - higher), tl.exp(peak - higher)
        mass = mass * fading + tl.sum(weights, 1, keep_dims=True)
        total = tl.dot(weights.to(tl.float16), tl.load(v + tile + start * 64), total * fading)
        peak = higher
    tl.store(out + own, (total / mass).to(tl.float16))


class Workload(NamedTuple):
    kernel: Callable[..., None]
    grid: tuple[int, ...]
    inputs: list[torch.Tensor]
    n: int
    tile: int
    expected: torch.Tensor


def workloads() -> list[Workload]:
    torch.manual_seed(0)
    x, y = torch.randn(2, 1 << 20)
    rows, (weight, bias) = torch.randn(1024, 768), torch.randn(2, 768)
    a, b = torch.randn(2, 512, 512).half()
    q, k, v = torch.randn(3, 4, 512, 64).half()
    normalised = torch.nn.functional.layer_norm(rows, [768], weight, bias)
    attended = (q.float() @ k.float().mT / 8).softmax(-1) @ v.float()
    return [
        Workload(add, (1024,), [x, y], len(x), 1024, x + y),
        Workload(softmax, (1024,), [rows], 768, 1024, rows.softmax(1)),
        Workload(layer_norm, (1024,), [rows, weight, bias], 768, 1024, normalised),
        Workload(matmul, (8, 8), [a, b], 512, 64, (a.float() @ b.float()).half()),
        Workload(attention, (8, 4), [q, k, v], 512, 64, attended.half()),
    ]


def measure(workload: Workload) -> float:
    # The interpreter would copy tensors from the device and back.
    device = "cpu" if IS_INTERPRETED else "cuda"
    tensors = [t.to(device) for t in [torch.zeros_like(workload.expected), *workload.inputs]]
    kernel = triton.jit(workload.kernel)[workload.grid]

    def launch() -> None:
        kernel(*tensors, workload.n, workload.tile)
        if not IS_INTERPRETED:
            torch.cuda.synchronize()

    launch()
    tolerance = 1e-5 if workload.expected.dtype == torch.float32 else 2e-3
    torch.testing.assert_close(tensors[0].cpu(), workload.expected, rtol=tolerance, atol=tolerance)
    return median_seconds(launch, 3 if IS_INTERPRETED else 301)


def measure_all() -> list[float]:
    return [measure(workload) for workload in workloads()]


def main() -> None:
    ours = measure_all()
    os.environ["TRITON_INTERPRET"] = "1"
    with multiprocessing.get_context("spawn").Pool(1) as interpreter:
        theirs = interpreter.apply(measure_all)
    print_heading("interpreter")
    for workload, interpreted, compiled in zip(workloads(), theirs, ours, strict=True):
        print_row(workload.kernel.__name__, interpreted, compiled)
    print_row("geometric mean", statistics.geometric_mean(theirs), statistics.geometric_mean(ours))


if __name__ == "__main__":
    main()
