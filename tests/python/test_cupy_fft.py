"""CuPy's Fourier transforms, which call cuFFT, against NumPy's and SciPy's."""

import ctypes

import cupy as cp
import cupyx.scipy.fft
import numpy as np
import pytest
import scipy.fft

# CuPy warns when cuFFT refuses what it tries first.
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

rng = np.random.default_rng(1)


def signal(shape, dtype):
    values = rng.standard_normal(shape)
    is_complex = np.issubdtype(dtype, np.complexfloating)
    return (values + 1j * rng.standard_normal(shape) if is_complex else values).astype(dtype)


def assert_close(ours, right):
    assert (ours.shape, ours.dtype) == (right.shape, right.dtype)
    tolerance = 20 * np.finfo(right.dtype).eps
    assert np.linalg.norm(ours.get() - right) <= tolerance * np.linalg.norm(right)


# Small, prime, and long enough to be split, with an odd and an even number of rows.
@pytest.mark.parametrize("shape", [(1,), (5, 12), (19, 97), (1009,), (3, 17 * 23), (2**17,)])
@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_one_dimension(shape, real):
    values = signal(shape, np.result_type(real, 1j))
    assert_close(cp.fft.fft(cp.asarray(values)), np.fft.fft(values))
    assert_close(cp.fft.ifft(cp.asarray(values)), np.fft.ifft(values))
    values = signal(shape, real)
    spectrum = np.fft.rfft(values)
    assert_close(cp.fft.rfft(cp.asarray(values)), spectrum)
    assert_close(cp.fft.irfft(cp.asarray(spectrum), shape[-1]), values)


@pytest.mark.parametrize("axes", [(1, 2), (0, 1), (0, 1, 2)])
def test_several_dimensions(axes):
    values = signal((6, 35, 40), np.complex64)
    assert_close(cp.fft.fftn(cp.asarray(values), axes=axes), np.fft.fftn(values, axes=axes))
    values = signal((6, 35, 40), np.float32)
    spectrum = np.fft.rfftn(values, axes=axes)
    assert_close(cp.fft.rfftn(cp.asarray(values), axes=axes), spectrum)
    lengths = [values.shape[axis] for axis in axes]
    assert_close(cp.fft.irfftn(cp.asarray(spectrum), lengths, axes), values)


def test_scipy_interface_in_place():
    values = signal((24, 300), np.complex64)
    ours = cp.asarray(values)
    result = cupyx.scipy.fft.fft2(ours, overwrite_x=True)
    assert result.data.ptr == ours.data.ptr
    assert_close(result, scipy.fft.fft2(values))


def test_callbacks_are_refused_by_name(capfd):
    library = ctypes.CDLL("libcufft.so.12")
    plan, complex_to_complex = ctypes.c_int(), 0x29
    assert library.cufftPlan1d(ctypes.byref(plan), 8, complex_to_complex, 1) == 0
    not_implemented = 14
    assert library.cufftXtSetCallback(plan, None, 0, None) == not_implemented
    assert "cufftXtSetCallback is not supported" in capfd.readouterr().err
