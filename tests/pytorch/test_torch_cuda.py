"""The rest of torch.cuda works with no setting."""

import json

import cupy
import pytest
import torch
from programs import run
from torch.utils.data import DataLoader


def test_a_loader_with_workers_pins_its_batches():
    total = torch.zeros(2, device="cuda")
    rows = torch.arange(40.0).view(20, 2)
    for batch in DataLoader(rows, batch_size=4, shuffle=True, num_workers=2, pin_memory=True):
        assert batch.is_pinned()
        total += batch.cuda(non_blocking=True).sum(0)
    assert total.tolist() == [380, 400]


@pytest.mark.parametrize("to_cupy", [cupy.from_dlpack, cupy.asarray])
@pytest.mark.parametrize("to_torch", [torch.from_dlpack, torch.as_tensor])
def test_cupy_shares_memory_with_tensors(to_cupy, to_torch):
    tensor = torch.arange(6.0, device="cuda").view(2, 3)
    to_cupy(tensor.T)[1] += 10
    assert tensor.tolist() == [[0, 11, 2], [3, 14, 5]]
    array = cupy.arange(6)
    to_torch(array[::2]).neg_()
    assert array.tolist() == [0, 1, -2, 3, -4, 5]


def test_dlpack_makes_the_consumers_stream_wait():
    tensor = torch.zeros(3, device="cuda")
    torch.cuda._sleep(100_000_000)
    tensor += 1
    with cupy.cuda.Stream(non_blocking=True):
        assert cupy.from_dlpack(tensor).tolist() == [1, 1, 1]


def test_sleep_holds_up_its_stream_and_events_time_it():
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    cycles_in_a_millisecond = torch.cuda.get_device_properties(0).clock_rate
    start.record()
    torch.cuda._sleep(50 * cycles_in_a_millisecond)
    end.record()
    end.synchronize()
    assert start.elapsed_time(end) >= 50


def test_snapshots_hold_the_programs_allocations_and_frames():
    torch.cuda.memory._record_memory_history(stacks="python")
    try:
        result = torch.ones(1000, device="cuda") + 1
        trace = torch.cuda.memory._snapshot()["device_traces"][0]
    finally:
        torch.cuda.memory._record_memory_history(None)
    allocations = [entry for entry in trace if entry["action"] == "alloc"]
    assert [entry["size"] for entry in allocations] == [4000, 4000]
    assert allocations[-1]["addr"] == result.data_ptr()
    assert __file__ in [frame["filename"] for frame in allocations[-1]["frames"]]


def test_running_out_of_memory_leaves_the_device_usable():
    x = torch.ones(1 << 20, device="cuda")
    failures = torch.cuda.memory_stats()["num_ooms"]
    with pytest.raises(torch.OutOfMemoryError, match="Tried to allocate 4096.00 GiB"):
        x.expand(1 << 20, -1) + 1
    assert torch.cuda.memory_stats()["num_ooms"] == failures + 1
    assert x.sum().item() == 1 << 20


@pytest.mark.parametrize(
    "options",
    ["expandable_segments:True,pinned_use_cuda_host_register:True", "backend:cudaMallocAsync"],
)
def test_other_allocators_serve_operators_and_graphs_with_no_message(options):
    program = """
        sizes = (1, 7, 3, 9)
        kept = [torch.ones(size << 20, dtype=torch.uint8, device="cuda") for size in sizes]
        del kept[1]
        torch.cuda.empty_cache()
        kept.append(torch.ones(13 << 20, dtype=torch.uint8).pin_memory().cuda(non_blocking=True))
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            kept[0] += kept[0] * 2
        graph.replay()
        print([tensor.sum().item() >> 20 for tensor in kept])
    """
    result = run(program, PYTORCH_CUDA_ALLOC_CONF=options)
    assert (result.stdout, result.stderr) == ("[3, 3, 9, 13]\n", "")


def test_each_device_has_its_generator_and_data_parallel_uses_both():
    program = """
        torch.manual_seed(0)
        first, second = torch.rand(8, 3, device=0), torch.rand(8, 3, device=1)
        assert first.T.half().equal(second.T.to(0, torch.half))
        assert [generator.get_offset() for generator in torch.cuda.default_generators] == [4, 4]
        model = torch.nn.Linear(3, 4).cuda()
        expected = torch.autograd.grad(model(first).square().sum(), model.weight)[0]
        torch.nn.DataParallel(model)(first).square().sum().backward()
        torch.testing.assert_close(model.weight.grad, expected)
        first + second
    """
    errors = run(program, "--devices", "2").stderr
    assert "found at least two devices, cuda:0 and cuda:1" in errors.splitlines()[-1], errors


def test_kernels_of_the_jiterator_really_run():
    source = "template <typename T> T blend(T x, T y, T share) { return x + share * (y - x); }"
    blend = torch.cuda.jiterator._create_jit_fn(source, share=0.0)
    x = torch.arange(3.0, device="cuda")
    assert (blend(x, x * 5, share=0.25) + 1).tolist() == [1, 3, 5]


@pytest.mark.filterwarnings("ignore:The AccumulateGrad")
def test_a_graphed_module_agrees_with_the_eager_one():
    def step(module):
        torch.manual_seed(1)
        result = module(x).clone()
        return result.detach(), torch.autograd.grad(result.square().sum(), x)[0].clone()

    model = torch.nn.Sequential(torch.nn.Linear(3, 9), torch.nn.Dropout()).cuda()
    x = torch.randn(2, 3, device="cuda", requires_grad=True)
    expected = step(model)
    sample = torch.zeros_like(x, requires_grad=True)
    torch.testing.assert_close(step(torch.cuda.make_graphed_callables(model, (sample,))), expected)


def test_the_profiler_records_operators_and_says_that_cupti_cannot_run(tmp_path, capfd):
    x = torch.ones(8, 8, device="cuda")
    with torch.profiler.profile() as profile, torch.cuda.nvtx.range("step"):
        (x @ x).relu()
    profile.export_chrome_trace(str(tmp_path / "trace.json"))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert {"aten::mm", "aten::relu"} <= {event["name"] for event in events}
    messages = [line for line in capfd.readouterr().err.splitlines() if "hostwarp:" in line]
    assert len(messages) == 1 and "CUPTI is not supported" in messages[0]
