"""Python's ways of starting processes and watching them."""

import multiprocessing
import os
import signal
import subprocess
import sys

import cupy as cp
from clients import run_checked

PYTHON = [sys.executable, "-B"]
WILD_STORE = """
import cupy
source = 'extern "C" __global__ void wild() { *(volatile int*)64 = 1; }'
cupy.RawKernel(source, "wild")((1,), (1,), ())
try:
    cupy.cuda.Device().synchronize()
except cupy.cuda.runtime.CUDARuntimeError as error:
    print(error, flush=True)
"""


def call(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def last_square(count):
    return int(cp.square(cp.asarray(range(count))).get()[-1])


def test_multiprocessing_with_spawn():
    assert last_square(3) == 4
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(last_square, [10, 100]) == [81, 9801]


def test_xdist(tmp_path):
    (tmp_path / "test_each.py").write_text(
        "import cupy\ndef test(): assert cupy.square(cupy.asarray([7])).get() == 49\n"
    )
    result = call(*PYTHON, "-m", "pytest", "-n2", "--dist=each", cwd=tmp_path)
    assert "2 passed" in result.stdout


def test_a_sum_that_cannot_run_on_the_device_raises():
    script = "import cupy; print(cupy.arange(100.0).sum().get())"
    result = call(*PYTHON, "-c", script, env=os.environ | {"HOSTWARP_DEVICE": "sm_80"})
    assert (result.returncode, result.stdout) == (1, "")
    assert "set HOSTWARP_DEVICE=sm_120" in result.stderr


def test_faulthandler_hears_of_the_programs_faults_but_not_a_kernels():
    script = (
        "import cupy, ctypes, faulthandler\n"
        "values = cupy.asarray([1]) + 1\n"
        "faulthandler.enable()\n" + WILD_STORE + "ctypes.string_at(values.data.ptr, 8)"
    )
    result = call(*PYTHON, "-c", script)
    assert result.stdout.startswith("cudaErrorIllegalAddress")
    assert result.returncode == -signal.SIGSEGV
    assert result.stderr.count("Fatal Python error") == 1
    assert "in string_at" in result.stderr


def test_the_checker_keeps_graphs_and_the_users_own_start_up_working(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('customised')")
    script = """
import cupy
values = cupy.ones(100)
values += values * 2
with cupy.cuda.Stream() as stream:
    stream.begin_capture()
    values += values * 2
    graph = stream.end_capture()
    graph.launch()
    graph.launch()
    print(values.sum())
"""
    result = run_checked("-c", script, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (result.returncode, result.stdout) == (0, "customised\n2700.0\n"), result.stderr


def test_the_checker_finds_an_overrun_and_nothing_else():
    script = """
import cupy
values = cupy.sort(cupy.arange(1000) * 7 % 1000)
print(values.sum())
source = 'extern "C" __global__ void past(long* values) { values[1000] = 1; }'
cupy.RawKernel(source, "past")((1,), (1,), (values,))
"""
    result = run_checked("-c", script)
    assert (result.returncode, result.stdout) == (1, "499500\n")
    assert "0 bytes past the end of the 8000-byte device allocation" in result.stderr
    assert "hostwarp: 1 finding\n" in result.stderr


def test_a_finding_in_a_worker_fails_the_checked_run(tmp_path):
    (tmp_path / "test_past.py").write_text("""
import cupy, multiprocessing
def test():
    source = 'extern "C" __global__ void past(long* values) { values[10] = 1; }'
    cupy.RawKernel(source, "past")((1,), (1,), (cupy.empty(10, "int64"),))
    cupy.cuda.Device().synchronize()
if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(1) as pool:
        pool.apply(test)
    print("1 passed")
""")
    for arguments in (["-m", "pytest", "-n1", "-p", "no:hostwarp"], ["test_past.py"]):
        result = run_checked(*arguments, cwd=tmp_path)
        assert "1 passed" in result.stdout
        assert result.returncode == 1
        assert "hostwarp: 1 finding\n  [out-of-bounds] past" in result.stderr
