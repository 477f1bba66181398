"""torch.distributed on our NCCL, with a process for each of two ranks."""

import json
import os
import subprocess
import sys

import pytest
import torch
import torch.distributed as dist
from torch import nn

RANKS, STEPS = 2, 3


def new_model(device):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(6, 15), nn.Tanh(), nn.Linear(15, 3)).to(device)


def train(model, device, rank=0, ranks=1):
    """Returns the outputs after training. Each rank has its share of each batch."""
    generator = torch.Generator().manual_seed(1)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.3, momentum=0.9)
    for _ in range(STEPS):
        inputs, targets = (torch.randn(8, size, generator=generator) for size in (6, 3))
        optimizer.zero_grad()
        outputs = model(inputs.chunk(ranks)[rank].to(device))
        nn.functional.mse_loss(outputs, targets.chunk(ranks)[rank].to(device)).backward()
        optimizer.step()
    with torch.no_grad():
        return model(torch.eye(6, device=device)).flatten().tolist()


def ddp(rank, device):
    model = nn.parallel.DistributedDataParallel(new_model(device), device_ids=[rank])
    return train(model, device, rank, RANKS)


def fsdp(rank, device):
    from torch.distributed.fsdp import FullyShardedDataParallel

    return train(FullyShardedDataParallel(new_model(device)), device, rank, RANKS)


def fsdp2(rank, device):
    from torch.distributed.fsdp import fully_shard

    model = new_model(device)
    for module in (model[0], model[2], model):
        fully_shard(module)
    return train(model, device, rank, RANKS)


def collectives(rank, device):
    own = torch.tensor([1.0, 2.0], device=device) + 10 * rank
    mean, exchanged, received = own.bfloat16(), torch.empty_like(own), torch.empty_like(own)
    dist.all_reduce(mean, dist.ReduceOp.AVG, async_op=True).wait()
    dist.all_to_all_single(exchanged, own)
    pair = [dist.P2POp(dist.isend, own, 1 - rank), dist.P2POp(dist.irecv, received, 1 - rank)]
    for work in dist.batch_isend_irecv(pair):
        work.wait()
    names = [None] * RANKS
    dist.all_gather_object(names, "r" * (rank + 1), group=dist.new_group([0, 1]))
    return [mean.tolist(), exchanged.tolist(), received.tolist(), names]


def graph(rank, device):
    total, captured = torch.full((1,), rank + 1.0, device=device), torch.cuda.CUDAGraph()
    with torch.cuda.graph(captured):
        dist.all_reduce(total.add_(1))
    for _ in range(2):
        captured.replay()
    return total.item()


def run_rank(rank, store):
    device = torch.device("cuda", rank)
    torch.cuda.set_device(device)
    dist.init_process_group("nccl", f"file://{store}", rank=rank, world_size=2, device_id=device)
    parts = (ddp, fsdp, fsdp2, collectives, graph)
    print(json.dumps({part.__name__: part(rank, device) for part in parts}))
    dist.destroy_process_group()


@pytest.fixture(scope="module", params=[[], ["--check"]], ids=["plain", "checked"])
def results(request, tmp_path_factory):
    from hostwarp.runtime import PREFIX

    store = tmp_path_factory.mktemp("nccl") / "store"
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    launcher = [f"{PREFIX}/bin/hostwarp", "run", "--devices", str(RANKS), *request.param]
    commands = ([*launcher, sys.executable, __file__, str(rank), store] for rank in range(RANKS))
    ranks = [subprocess.Popen(each, env=environment, stdout=subprocess.PIPE) for each in commands]
    try:
        outputs = [rank.communicate(timeout=600)[0] for rank in ranks]
    finally:
        for rank in ranks:
            rank.kill()
    assert [rank.returncode for rank in ranks] == [0] * RANKS
    return [json.loads(output) for output in outputs]


@pytest.mark.parametrize("wrapper", ["ddp", "fsdp", "fsdp2"])
def test_two_ranks_learn_what_one_does(results, wrapper):
    assert results[0][wrapper] == results[1][wrapper]
    for device in ("cuda", "cpu"):
        assert results[0][wrapper] == pytest.approx(train(new_model(device), device), abs=1e-5)


def test_collectives(results):
    assert results[0]["collectives"] == [[6, 7], [1, 11], [11, 12], ["r", "rr"]]
    assert results[1]["collectives"] == [[6, 7], [2, 12], [1, 2], ["r", "rr"]]


def test_a_graph_replays_an_all_reduce(results):
    assert [result["graph"] for result in results] == [12, 12]


if __name__ == "__main__":
    run_rank(int(sys.argv[1]), sys.argv[2])
