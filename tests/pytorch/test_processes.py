"""Tensors and events that torch.multiprocessing sends between processes."""

import pytest
import torch
import torch.multiprocessing as mp
from programs import run
from test_streams import Gate


def serve(requests, replies):
    while (request := requests.get()) is not None:
        function, arguments = request
        replies.put(function(*arguments))
        del request, arguments


@pytest.fixture(scope="module")
def in_child():
    context = mp.get_context("spawn")
    requests, replies = context.SimpleQueue(), context.Queue()
    child = context.Process(target=serve, args=(requests, replies), daemon=True)
    child.start()

    def call(function, *arguments):
        requests.put((function, arguments))
        return replies.get(timeout=300)

    yield call
    requests.put(None)
    child.join()
    assert child.exitcode == 0


def double(tensor):
    seen = tensor.tolist()
    tensor.mul_(2)
    torch.cuda.synchronize()
    return seen


@pytest.mark.parametrize("dtype", [torch.float32, torch.int64, torch.bfloat16])
def test_a_view_is_shared_with_its_strides(in_child, dtype):
    whole = torch.arange(12, device="cuda").to(dtype).view(3, 4)
    assert in_child(double, whole[1:, ::2]) == [[4, 6], [8, 10]]
    assert whole.tolist() == [[0, 1, 2, 3], [8, 5, 12, 7], [16, 9, 20, 11]]


def make(count):
    return torch.arange(count, device="cuda")


def test_a_child_returns_a_tensor_that_it_has_let_go_of(in_child):
    first, second = in_child(make, 1 << 20), in_child(make, 5)
    assert first.sum().item() == (1 << 19) * ((1 << 20) - 1)
    assert second.tolist() == [0, 1, 2, 3, 4]


kept = []  # Letting go of a received tensor waits for its stream.


def add_after(event, tensor):
    kept.append(tensor)
    event.wait()
    tensor.add_(1)
    event.record()


def test_an_event_orders_the_streams_of_both(in_child):
    tensor = torch.ones(4, device="cuda")
    event = torch.cuda.Event(interprocess=True)
    stream = torch.cuda.Stream()
    tensor.mul_(1)  # Loading a kernel waits for the device.
    in_child(add_after, event, tensor)
    event.synchronize()
    with torch.cuda.stream(stream):
        gate = Gate()
        tensor.mul_(10)
        event.record()
    in_child(add_after, event, tensor)
    assert not event.query()
    gate.opened.set()
    event.wait()
    assert tensor.tolist() == [21] * 4


def step(model):
    model(torch.ones(1, 2, device="cuda")).sum().backward()
    torch.optim.SGD(model.parameters(), lr=0.5).step()
    torch.cuda.synchronize()


def test_a_child_trains_its_parents_model(in_child):
    model = torch.nn.Linear(2, 1, bias=False, device="cuda")
    torch.nn.init.ones_(model.weight)
    in_child(step, model)
    assert model.weight.tolist() == [[0.5, 0.5]]


EACH_RANK = """
import torch, torch.multiprocessing as mp

def rank(index, tensors):
    torch.cuda.set_device(index)
    tensors[index].add_(index + 1)
    torch.cuda.synchronize()

if __name__ == "__main__":
    tensors = [torch.ones(2, device=index) for index in range(2)]
    mp.spawn(rank, (tensors,), nprocs=2)
    print([tensor.tolist() for tensor in tensors])
"""


@pytest.mark.parametrize(
    "options, allocator", [([], "expandable_segments:True"), (["--check"], "")]
)
def test_each_rank_changes_a_tensor_on_its_device(tmp_path, options, allocator):
    (tmp_path / "ranks.py").write_text(EACH_RANK)
    source = f"import os, sys; os.execv(sys.executable, [sys.executable, '{tmp_path}/ranks.py'])"
    result = run(source, "--devices", "2", *options, PYTORCH_CUDA_ALLOC_CONF=allocator)
    assert (result.returncode, result.stdout) == (0, "[[2.0, 2.0], [3.0, 3.0]]\n"), result.stderr
