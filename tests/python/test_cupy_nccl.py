"""CuPy's bindings of NCCL, with a rank on each of two devices."""

from clients import run_checked

ALL_REDUCE = """
import cupy
from cupy.cuda import nccl

communicators, arrays = nccl.NcclCommunicator.initAll(2), []
for device in range(2):
    with cupy.cuda.Device(device):
        arrays.append(cupy.asarray([device + 1.0, 5.0]))
nccl.groupStart()
for communicator, array in zip(communicators, arrays):
    communicator.allReduce(array.data.ptr, array.data.ptr, 2, nccl.NCCL_FLOAT64, nccl.NCCL_SUM, 0)
nccl.groupEnd()
print([array.tolist() for array in arrays])
"""


def test_an_all_reduce():
    result = run_checked("-c", ALL_REDUCE, options=["--devices", "2"])
    assert (result.returncode, result.stdout) == (0, "[[3.0, 10.0], [3.0, 10.0]]\n"), result.stderr
