"""torch.compile, whose kernels Inductor writes and Triton compiles."""

import copy
import os
from pathlib import Path

import pytest
import torch
from torch import nn
from torch._dynamo.utils import counters
from torch._inductor import async_compile, cudagraph_trees


@pytest.fixture(autouse=True, scope="module")
def workers():
    """Inductor would compile the first kernels by itself, while its workers start."""
    with torch._inductor.config.patch(compile_threads=2):
        async_compile.AsyncCompile.wait_pool_ready()
        yield


def losses_of(model, run, batches):
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    losses = []
    for batch in batches:
        optimizer.zero_grad()
        loss = run(batch).square().mean()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


@pytest.mark.parametrize("mode", ["default", "reduce-overhead"])
def test_training_agrees_with_the_cpu(mode):
    torch.manual_seed(1)
    torch.compiler.reset()
    model = nn.Sequential(nn.Linear(24, 40), nn.GELU(), nn.LayerNorm(40), nn.LogSoftmax(-1))
    twin, batches = copy.deepcopy(model).cuda(), torch.randn(4, 16, 24)
    found = losses_of(twin, torch.compile(twin, mode=mode, fullgraph=True), batches.cuda())
    assert found == pytest.approx(losses_of(model, model, batches), rel=1e-5)
    assert counters["inductor"]["cudagraph_skips"] == 0
    has_graphs = cudagraph_trees.get_manager(0, create_if_none_exists=False)
    assert bool(has_graphs) == (mode == "reduce-overhead")


def test_tuned_choices_stay_in_a_folder_of_our_own():
    x = torch.arange(50_000.0)
    assert torch.equal(torch.compile(lambda x: x * 2 + 1)(x.cuda()).cpu(), x * 2 + 1)
    ours = Path(os.environ["TORCHINDUCTOR_CACHE_DIR"])
    assert list(ours.glob("*/*.best_config"))
    assert [path.name for path in ours.parent.iterdir()] == ["hostwarp-cubins"]
