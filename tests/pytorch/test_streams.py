"""Operators keep their place in streams and graphs, among the program's own kernels."""

import ctypes
import random
import threading

import pytest
import torch
from programs import run

cudart = ctypes.CDLL("libcudart.so.13")
HostFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class Gate:
    """Holds the current stream up until it is opened."""

    def __init__(self):
        self.opened = threading.Event()
        self.wait = HostFunction(lambda _: self.opened.wait() and None)
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        assert cudart.cudaLaunchHostFunc(stream, self.wait, None) == 0


def test_operators_queue_behind_work_that_waits_for_the_program():
    x = torch.ones(8, device="cuda")
    scale = torch.tensor(3.0)
    gate = Gate()
    y = (x + 1) * scale
    scale.fill_(100)  # A GPU has read it by now.
    assert not torch.cuda.current_stream().query()
    gate.opened.set()
    assert y.tolist() == [6] * 8


def test_a_wait_that_keeps_the_interpreters_lock_lets_a_graph_end():
    x = torch.ones(8, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        x.mul_(2)
    for _ in range(10):
        graph.replay()
        assert ctypes.PyDLL("libcudart.so.13").cudaDeviceSynchronize() == 0
    assert x.tolist() == [1024] * 8


def test_capture_computes_nothing_and_each_replay_does():
    x, total = torch.zeros(4, device="cuda"), torch.zeros((), device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        total += (x.flip(0).cumsum(0) + 1).sum()
    assert total.item() == 0
    x.copy_(torch.tensor([1.0, 2, 3, 4]))
    graph.replay()
    graph.replay()
    assert total.item() == 2 * (4 + 7 + 9 + 10 + 4)


def test_a_captured_training_step_agrees_with_eager_ones():
    def train(captured):
        torch.manual_seed(0)
        model = torch.nn.Sequential(torch.nn.Linear(6, 9), torch.nn.Tanh(), torch.nn.Linear(9, 3))
        model, x = model.cuda(), torch.randn(5, 6).cuda()
        optimizer = torch.optim.Adam(model.parameters(), 0.1, capturable=True)

        def step():
            optimizer.zero_grad()
            model(x).square().mean().backward()
            optimizer.step()

        side = torch.cuda.Stream()
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            step()
        torch.cuda.current_stream().wait_stream(side)
        if captured:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph):
                step()
        for _ in range(3):
            graph.replay() if captured else step()
        return model(x)

    assert torch.equal(train(captured=True), train(captured=False))


def test_a_dropped_graph_frees_its_computations():
    from hostwarp import runtime

    x = torch.ones(4, device="cuda")
    for _ in range(20):
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            x.add_(1)
    assert len(runtime._computations) < 5


@pytest.mark.parametrize("seed", range(4))
def test_random_programs_on_several_streams_agree_with_the_cpu(seed):
    choose = random.Random(seed)
    steps = [
        lambda a, b: a.add_(b, alpha=0.5),
        lambda a, b: a.copy_(b.T),
        lambda a, b: a[1::2].mul_(b[::2].cos()),
        lambda a, b: torch.mm(b.tanh(), b.sin(), out=a),
        lambda a, b: a.copy_(b.half().cumsum(1) % 3),
    ]
    expected = [torch.linspace(-i, 2, 36).view(6, 6) for i in range(3)]
    actual = [tensor.cuda() for tensor in expected]
    streams = [torch.cuda.Stream() for _ in range(3)]
    last = torch.cuda.current_stream()
    for _ in range(12):
        step, (i, j), stream = (
            choose.choice(steps),
            choose.sample(range(3), 2),
            choose.choice(streams),
        )
        step(expected[i], expected[j])
        stream.wait_stream(last)
        with torch.cuda.stream(last := stream):
            step(actual[i], actual[j])
    torch.cuda.synchronize()
    torch.testing.assert_close([tensor.cpu() for tensor in actual], expected)


def test_results_lie_in_memory_that_pytorch_counts():
    x = torch.ones(1 << 18, device="cuda")
    before = torch.cuda.memory_allocated()
    y = x.sin()
    assert torch.cuda.memory_allocated() - before == y.nbytes


def test_numbers_promote_as_on_the_cpu():
    for dtype in (torch.bool, torch.int8, torch.float16):
        for shape in ((), (2,)):
            x = torch.ones(shape, dtype=dtype)
            for use in (lambda t: t * 0.1, lambda t: t + 3, lambda t: torch.remainder(2.5, t + 1)):
                torch.testing.assert_close(use(x.cuda()).cpu(), use(x), rtol=0, atol=0)


def test_a_default_device_and_the_cpus_autocast_do_not_reach_the_kernels():
    with torch.device("cuda"), torch.autocast("cpu"):
        x = torch.full((3, 3), 1.001)
        assert torch.linalg.matrix_power(x, 2)[0, 0].item() == pytest.approx(3.006003)
        assert torch.nonzero(x).is_cuda


def test_waiting_during_a_capture_and_a_bad_index_fail_as_on_a_gpu():
    result = run("""
        x = torch.ones(4, device="cuda")
        for wait in (lambda: x.sum().item(), x.nonzero, lambda: x[x > 0]):
            try:
                with torch.cuda.stream(torch.cuda.Stream()):
                    torch.cuda.CUDAGraph().capture_begin(capture_error_mode="relaxed")
                    wait()
            except RuntimeError as error:
                print(str(error).splitlines()[0], flush=True)
        import os; os._exit(0)
    """)
    assert result.stdout.count("not permitted when stream is capturing") == 3, result.stderr
    result = run("""
        x = torch.ones(4, device="cuda")
        x[torch.tensor([4], device="cuda")]
        print("queued")
        torch.cuda.synchronize()
    """)
    assert result.stdout == "queued\n"
    assert "aten::index.Tensor failed: index 4 is out of bounds" in result.stderr
    assert "device-side assert triggered" in result.stderr


def test_freed_memory_is_an_illegal_address():
    result = run("""
        x = torch.ones(1 << 24, device="cuda")
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            x.add_(1)
        del x
        torch.cuda.empty_cache()
        graph.replay()
        torch.cuda.synchronize()
    """)
    assert "aten::add_.Tensor accessed an illegal address" in result.stderr
    assert result.returncode == 1


FORGETS_TO_WAIT = """
    x = torch.zeros(64, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(20):
            x.add_(1)
    print(x.mul(1)[0].item())
"""


def test_shuffle_shows_a_missing_wait():
    result = run(FORGETS_TO_WAIT, "--shuffle=1")
    assert float(result.stdout) < 20, result.stderr


def test_check_names_the_operators_of_a_race_and_of_an_unwritten_tensor():
    result = run(
        FORGETS_TO_WAIT
        + """
    part = torch.empty(8, 8, device="cuda")
    part[:, ::2] = 1
    part.T[::2].cos()
    part.index_select(1, torch.tensor([0], device="cuda")).sum()
    part.sin()
    """,
        "--check",
    )
    assert result.returncode == 1
    assert "aten::mul.Tensor" in result.stderr and "aten::add_.Tensor" in result.stderr
    assert result.stderr.count("reads memory that was never written") == 1
    assert "aten::sin reads memory that was never written" in result.stderr


def test_a_version_that_is_too_old_gets_one_message_when_it_uses_cuda():
    result = run(
        """
        from hostwarp import pytorch
        torch.__version__ = "2.8.0+cu128"
        pytorch.load()
        print(torch.ones(2).sum().item())
        torch.ones(2, device="cuda")
        """,
        TORCH_DEVICE_BACKEND_AUTOLOAD="0",
    )
    assert result.stdout == "2.0\n"
    said = [line for line in result.stderr.splitlines() if "hostwarp: " in line and "{" not in line]
    assert len(said) == 1 and "PyTorch 2.8.0+cu128: install 2.9 or later" in said[0]
