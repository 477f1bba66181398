"""Extensions that nvcc builds, here with machine code alone."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from programs import run_without_hostwarp
from torch.utils import cpp_extension

COUNT = """
#include <ATen/core/Tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

__global__ void tally(at::PackedTensorAccessor32<int, 1> bins, const int64_t* values) {
  CUDA_KERNEL_ASSERT(values[threadIdx.x] < bins.size(0));
  atomicAdd(&bins[values[threadIdx.x]], 1);
}

at::Tensor twiceTheCounts(const at::Tensor& values) {
  at::Tensor bins = at::zeros({4}, values.options().dtype(at::kInt));
  tally<<<1, values.numel(), 0, c10::cuda::getCurrentCUDAStream()>>>(
      bins.packed_accessor32<int, 1>(), values.data_ptr<int64_t>());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return bins.mul(2);
}

TORCH_LIBRARY(counting, library) { library.def("twice_the_counts", twiceTheCounts); }
"""

MARK = """
__global__ void mark(int* place) { *place = 7; }
extern "C" int launch(int* place) {
  mark<<<1, 1>>>(place);
  return cudaDeviceSynchronize();
}
"""

SETUP = """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name="mark", ext_modules=[CUDAExtension("mark", ["mark.cu"])],
      cmdclass={"build_ext": BuildExtension})
"""


@pytest.fixture(autouse=True)
def surroundings(monkeypatch):
    monkeypatch.setenv("TORCH_CUDA_ARCH_LIST", "9.0")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)  # For ninja.


def test_a_kernel_among_pytorchs_operators():
    path = cpp_extension.load_inline(
        "counting", [], [COUNT], is_python_module=False, no_implicit_headers=True
    )
    assert Path(path).parents[1] == Path(os.environ["TORCH_EXTENSIONS_DIR"], "hostwarp-cubins")
    count, values = torch.ops.counting.twice_the_counts, torch.tensor([0, 1, 1, 3], device="cuda")
    assert count(values).tolist() == [2, 4, 0, 2]

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        bins = count(values)
    values.fill_(2)
    graph.replay()
    assert bins.tolist() == [0, 0, 8, 0]


def test_setup_py_rebuilds_what_was_built_for_a_gpu(tmp_path):
    (tmp_path / "mark.cu").write_text(MARK)
    (tmp_path / "setup.py").write_text(SETUP)
    build = ["setup.py", "build_ext", "--inplace"]
    run_without_hostwarp(*build, cwd=tmp_path)
    subprocess.run([sys.executable, *build], cwd=tmp_path, check=True)

    place = torch.zeros((), dtype=torch.int32, device="cuda")
    library = ctypes.CDLL(next(tmp_path.glob("mark*.so")))
    assert library.launch(ctypes.c_void_p(place.data_ptr())) == 0
    assert place.item() == 7
