"""CuPy's random numbers, which come from cuRAND's host API, against SciPy's distributions."""

import ctypes

import cupy as cp
import numpy as np
import pytest
from cupy_backends.cuda.libs import curand
from numpy.testing import assert_array_equal
from scipy import stats

COUNT = 100_001
METHODS = ["XORWOW", "MRG32K3A", "MTGP32", "PHILOX4_32_10"]
TYPE_ERROR = 103


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_distributions(method, dtype):
    state = cp.random.RandomState(1, getattr(curand, f"CURAND_RNG_PSEUDO_{method}"))
    for ours, right in [
        (state.random_sample(COUNT, dtype), stats.uniform()),
        (state.normal(2, 3, COUNT, dtype), stats.norm(2, 3)),
        (state.lognormal(1, 0.5, COUNT, dtype), stats.lognorm(0.5, scale=np.e)),
    ]:
        assert ours.dtype == dtype
        assert stats.kstest(ours.get(), right.cdf).pvalue > 1e-3


def test_a_seed_starts_the_same_numbers_again():
    draws = []
    for seed in (5, 6, 5):
        cp.random.seed(seed)
        draws.append(cp.random.rand(5000).get())
    assert_array_equal(draws[0], draws[2])
    assert not np.any(draws[0] == draws[1])


def draw_bits(generator, count):
    output = cp.empty(count, np.uint32)
    curand.generate(generator, output.data.ptr, count)
    return output.get()


def test_mtgp32_ends_its_round_before_a_new_seed():
    """As an H100 does. A round has 256 numbers from each of 192 sequences."""
    old, new, changed = (curand.createGenerator(curand.CURAND_RNG_PSEUDO_MTGP32) for _ in range(3))
    curand.setPseudoRandomGeneratorSeed(new, 7)
    before = draw_bits(changed, 300)
    curand.setPseudoRandomGeneratorSeed(changed, 7)
    ours = np.concatenate([before, draw_bits(changed, 192 * 256)])
    assert_array_equal(ours, np.concatenate([draw_bits(old, 192 * 256), draw_bits(new, 300)]))


def test_sobol_is_scipys():
    dimensions, points = 50, 256
    generator = curand.createGenerator(curand.CURAND_RNG_QUASI_SOBOL32)
    library = ctypes.CDLL("libcurand.so.10")
    handle = ctypes.c_void_p(generator)
    assert library.curandSetQuasiRandomGeneratorDimensions(handle, dimensions) == 0
    ours = draw_bits(generator, dimensions * points).reshape(dimensions, points)
    curand.destroyGenerator(generator)
    right = stats.qmc.Sobol(dimensions, scramble=False).random(points)
    assert_array_equal(ours.T / 2**32, right)


def test_scrambled_sobol_is_refused_by_name(capfd):
    generator = curand.createGenerator(curand.CURAND_RNG_QUASI_SCRAMBLED_SOBOL32)
    with pytest.raises(curand.CURANDError) as refusal:
        draw_bits(generator, 4)
    assert refusal.value.status == TYPE_ERROR
    assert "scrambled Sobol is not supported" in capfd.readouterr().err
