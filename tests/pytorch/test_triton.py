"""Triton's kernels, through its own launcher and autotuner."""

import ctypes
import os
import textwrap

import pytest
import torch
import triton
import triton.language as tl
from programs import run, run_without_hostwarp
from triton.tools.tensor_descriptor import TensorDescriptor


def randn(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(1)).to("cuda", dtype)


@triton.jit
def add_to(total, x, n, TILE: tl.constexpr):
    places = tl.program_id(0) * TILE + tl.arange(0, TILE)
    tl.atomic_add(total, tl.sum(tl.load(x + places, places < n, 0)))


def test_the_device_is_the_default_one():
    assert triton.runtime.driver.active.get_current_target().arch == 90


def test_the_autotuner_runs_every_candidate_and_flushes_no_large_buffer():
    tiles = [triton.Config({"TILE": tile}) for tile in (64, 512)]
    tuned = triton.autotune(tiles, key=["n"], reset_to_zero=["total"])(add_to)
    x, total = torch.arange(1000, device="cuda"), torch.zeros((), dtype=torch.int64, device="cuda")
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()

    def launch():
        tuned[lambda chosen: (triton.cdiv(1000, chosen["TILE"]),)](total, x, 1000)

    launch()
    assert total.item() == 499500
    assert [0 < times[0] < float("inf") for times in tuned.configs_timings.values()] == [True] * 2
    assert triton.testing.do_bench(launch, warmup=1, rep=1) > 0
    assert torch.cuda.max_memory_allocated() - before < 1 << 20


def test_a_binary_without_line_information_keeps_its_ptx(monkeypatch):
    monkeypatch.setenv("TRITON_DISABLE_LINE_INFO", "1")
    total = torch.zeros((), device="cuda")
    add_to[(1,)](total, torch.ones(20, device="cuda"), 20, TILE=32)
    assert total.item() == 20


def test_a_gpu_does_not_find_our_choices_in_a_folder_that_the_program_names():
    asks_for_key = """
        import triton
        target = triton.backends.compiler.GPUTarget("cuda", 90, 32)
        print(triton.compiler.make_backend(target).hash(), end="")
    """
    target = triton.runtime.driver.active.get_current_target()
    theirs = run_without_hostwarp("-c", textwrap.dedent(asks_for_key)).stdout
    assert "release" in theirs
    assert theirs != triton.compiler.make_backend(target).hash()


def test_cublaslt_is_found_through_cublas_as_triton_looks_for_it():
    assert ctypes.CDLL("libcublas.so").cublasLtMatmul


def test_a_cpu_tensor_is_refused():
    with pytest.raises(ValueError, match="cpu tensor"):
        add_to[(1,)](torch.zeros(()), torch.ones(20), 20, TILE=32)


def test_descriptors_that_the_host_makes():
    @triton.jit
    def square(source, target):
        tile = source.load([0, 0])
        target.store([0, 0], tl.dot(tile, tile))

    x = (randn(48, 48) * 3).round().half()
    y = torch.empty(48, 48, device="cuda")
    square[(1,)](*(TensorDescriptor.from_tensor(tensor, [64, 64]) for tensor in (x, y)))
    assert torch.equal(y.cpu(), x.cpu().float() @ x.cpu().float())


def test_beside_cupy_whose_own_kernels_choose_the_device():
    source = """
        import cupy
        from test_triton import add_to

        total, x = torch.zeros((), device="cuda"), cupy.sort(cupy.asarray([4, 1, 2], "float32"))
        add_to[(1,)](total, torch.from_dlpack(x), 2, TILE=32)
        print(torch.cuda.get_device_capability(), total.item())
    """
    folders = f"{os.environ['PYTHONPATH']}:{os.path.dirname(__file__)}"
    assert run(source, PYTHONPATH=folders).stdout == "(12, 0) 3.0\n"
