"""Random operators draw from the CUDA generator. gpu_sample/random.txt checks their numbers."""

import concurrent.futures
import random

import pytest
import scipy.stats
import torch
import torch.nn.functional as F
from programs import run
from torch.utils.checkpoint import checkpoint


def ones(*shape):
    return torch.ones(shape, device="cuda")


# Each takes a generator, which may be None.
DRAWS = {
    "rand": lambda g: torch.rand(99, generator=g, device="cuda"),
    "randn": lambda g: torch.randn(70001, generator=g, device="cuda", dtype=torch.float16),
    "randint": lambda g: torch.randint(999, (99,), generator=g, device="cuda"),
    "randperm": lambda g: torch.randperm(99, generator=g, device="cuda"),
    "normal": lambda g: torch.normal(ones(99), 2.0, generator=g),
    "exponential": lambda g: ones(99).exponential_(generator=g),
    "bernoulli": lambda g: torch.bernoulli(ones(99) / 2, generator=g),
    "multinomial": lambda g: torch.multinomial(ones(99), 9, generator=g),
    "with replacement": lambda g: torch.multinomial(ones(99), 9, True, generator=g),
    "dropout": lambda g: torch._fused_dropout(ones(99), 0.5, g)[0],
    "rrelu": lambda g: torch.rrelu(-ones(99), training=True, generator=g),
    "poisson": lambda g: torch.poisson(ones(99), g),
    "gamma": lambda g: torch._standard_gamma(ones(99), g),
    "dirichlet": lambda g: torch._sample_dirichlet(ones(99), g),
    "binomial": lambda g: torch.binomial(ones(99) * 9, ones(99) / 2, g),
}
WAITING_DRAWS = {"deviations": lambda g: torch.normal(0.0, ones(99), generator=g)}


@pytest.mark.parametrize("name", DRAWS | WAITING_DRAWS)
def test_only_the_chosen_generator_decides_and_advances(name):
    draw = (DRAWS | WAITING_DRAWS)[name]
    torch.manual_seed(5)
    on_cpu, saved = torch.get_rng_state(), torch.cuda.get_rng_state()
    first, second = draw(None), draw(None)
    assert not first.equal(second)
    torch.cuda.set_rng_state(saved)
    own = torch.Generator("cuda").manual_seed(5)
    assert draw(own).equal(first) and draw(own).equal(second)
    assert torch.cuda.get_rng_state().equal(saved)
    assert draw(None).equal(first)
    assert torch.get_rng_state().equal(on_cpu)


@pytest.mark.parametrize("has_own_generator", [False, True])
def test_each_replay_gives_what_eager_calls_would(has_own_generator):
    generator = torch.Generator("cuda") if has_own_generator else None
    graph = torch.cuda.CUDAGraph()
    if generator:
        graph.register_generator_state(generator)
    with torch.cuda.graph(graph):
        results = [draw(generator) for draw in DRAWS.values()]
    state = generator or torch.cuda.default_generators[0]
    for seed in (1, 2**63 + 9):
        state.manual_seed(seed)
        expected = [[draw(generator) for draw in DRAWS.values()] for _ in range(2)]
        end = state.get_offset()
        state.manual_seed(seed)
        for eager in expected:
            graph.replay()
            torch.testing.assert_close(results, eager, rtol=0, atol=0)
        assert state.get_offset() == end


@pytest.mark.parametrize("reentrant", [False, True])
def test_checkpointing_repeats_dropout(reentrant):
    x = ones(500).requires_grad_()
    y = checkpoint(lambda x: F.dropout(x, 0.3) * x, x, use_reentrant=reentrant)
    F.dropout(x)
    y.sum().backward()
    torch.testing.assert_close(x.grad, 2 * y)


def test_threads_never_draw_the_same_numbers():
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        drawn = pool.map(lambda _: tuple(torch.rand(4, device="cuda").tolist()), range(200))
        assert len(set(drawn)) == 200


def test_every_operator_with_a_generator_has_a_recipe():
    from hostwarp.pytorch.kernels import overload_named
    from hostwarp.pytorch.recipe import RECIPES

    names = torch._C._dispatch_get_registrations_for_dispatch_key("CUDA")
    schemas = {name: overload_named(name)._schema for name in names if name.startswith("aten::")}
    seeded = {name for name, schema in schemas.items() if "Generator" in str(schema)}
    assert len(seeded) > 20 and seeded <= RECIPES.keys()


COUNT = 300_001  # Every thread takes several turns.
DISTRIBUTIONS = {
    "uniform": (lambda t: t.uniform_(-1, 3), scipy.stats.uniform(-1, 4)),
    "normal": (lambda t: t.normal_(2, 3), scipy.stats.norm(2, 3)),
    "log-normal": (lambda t: t.log_normal_(0, 0.5), scipy.stats.lognorm(0.5)),
    "exponential": (lambda t: t.exponential_(4), scipy.stats.expon(scale=1 / 4)),
    "cauchy": (lambda t: t.cauchy_(1, 2), scipy.stats.cauchy(1, 2)),
    "gamma": (lambda t: torch._standard_gamma(t.fill_(0.7)), scipy.stats.gamma(0.7)),
    "geometric": (lambda t: t.geometric_(0.1), scipy.stats.geom(0.1)),
    "integers": (lambda t: t.random_(-5, 90), scipy.stats.randint(-5, 90)),
    "bernoulli": (lambda t: t.bernoulli_(0.3), scipy.stats.bernoulli(0.3)),
    "poisson": (lambda t: torch.poisson(t.fill_(70)), scipy.stats.poisson(70)),
    "binomial": (lambda t: torch.binomial(t.fill_(30), t / 100), scipy.stats.binom(30, 0.3)),
    "dropout": (lambda t: F.dropout(t[1:].fill_(1), 0.2) > 0, scipy.stats.bernoulli(0.8)),
    "multinomial": (lambda t: t[:9].fill_(1).multinomial(COUNT, True), scipy.stats.randint(0, 9)),
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_large_samples_have_their_distribution(name, dtype):
    draw, expected = DISTRIBUTIONS[name]
    torch.manual_seed(0)
    sample = draw(torch.empty(COUNT, dtype=dtype, device="cuda")).cpu().double()
    for point in expected.ppf([0.01, 0.2, 0.5, 0.8, 0.99]):
        assert (sample <= point).double().mean() == pytest.approx(expected.cdf(point), abs=0.004)


def test_elements_go_to_threads_as_in_a_grid_stride_loop():
    """Against Philox as its paper gives it, at sizes where GPUs differ."""

    def word(seed, thread, index):
        block, key = [index // 4, 0, thread, 0], [seed % 2**32, seed >> 32]
        for _ in range(10):
            first, second = (
                divmod(0xD2511F53 * block[0], 2**32),
                divmod(0xCD9E8D57 * block[2], 2**32),
            )
            block = [
                second[0] ^ block[1] ^ key[0],
                second[1],
                first[0] ^ block[3] ^ key[1],
                first[1],
            ]
            key = [(key[0] + 0x9E3779B9) % 2**32, (key[1] + 0xBB67AE85) % 2**32]
        return block[index % 4]

    device = torch.cuda.get_device_properties(0)
    threads = device.multi_processor_count * device.max_threads_per_multi_processor
    chance = random.Random(0)
    for _ in range(8):
        seed, count = chance.getrandbits(64), chance.randrange(threads, 10 * threads) // 8 * 8
        for width, dtype in ((1, None), (4, torch.float32), (8, torch.float16)):
            torch.manual_seed(seed)
            if dtype:
                kept = F.dropout(ones(count).to(dtype), 0.5).cpu() > 0
            else:
                kept = torch.rand(count, device="cuda").cpu() < 0.5
            for i in [count - 1, *chance.sample(range(count), 20)]:
                turn, thread = divmod(i // width, threads)
                assert kept[i] == (word(seed, thread, turn * width + i % width) < 2**31)


def test_a_negative_deviation_fails():
    result = run("torch.normal(0.0, -torch.ones(3, device='cuda')).cpu()")
    assert result.returncode != 0
    assert "a standard deviation is negative" in result.stderr or "std >= 0.0" in result.stderr
