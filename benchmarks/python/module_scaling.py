"""Loads ever more copies of a PTX module as one, and launches a kernel that is added to them.

Start it with `hostwarp run`, and give it a file from nvcc.
"""

import math
import multiprocessing
import re
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from cuda.bindings import driver

MEGABYTES = (70, 150, 350, 700)
HEADER = ".version 9.0\n.target sm_90\n.address_size 64\n.visible .entry added() { ret; }\n"


def result_of(returned: tuple[Any, ...]) -> Any:
    if returned[0] != driver.CUresult.CUDA_SUCCESS:
        raise RuntimeError(returned[0].name)
    return returned[-1]


def write_copies(path: Path, text: str, copies: int) -> None:
    body = text.partition(".address_size 64")[2]
    with path.open("w") as file:
        file.write(HEADER)
        for copy in range(copies):
            file.write(re.sub(r"(?<![\w$])(?=_Z|\$str|__unnamed|__internal)", f"c{copy}", body))


def measure(path: Path) -> tuple[float, float, float]:
    result_of(driver.cuInit(0))
    result_of(driver.cuCtxSetCurrent(result_of(driver.cuDevicePrimaryCtxRetain(0))))
    start = time.perf_counter()
    module = result_of(driver.cuModuleLoad(bytes(path)))
    loaded = time.perf_counter()
    kernel = result_of(driver.cuModuleGetFunction(module, b"added"))
    result_of(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0))
    result_of(driver.cuCtxSynchronize())
    peak_kibibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return loaded - start, time.perf_counter() - loaded, peak_kibibytes * 1024 / 1e6


def main() -> None:
    print(f"{'text, MB':>10}{'load, s':>10}{'launch, s':>11}{'peak, MB':>10}")
    # The processes are made first, or the peak of this one would count as theirs.
    spawn = multiprocessing.get_context("spawn")
    processes = [spawn.Pool(1) for _ in MEGABYTES]
    text = Path(sys.argv[1]).read_text()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "module.ptx"
        for megabytes, process in zip(MEGABYTES, processes, strict=True):
            write_copies(path, text, math.ceil(megabytes * 1e6 / len(text)))
            with process:
                load, launch, peak = process.apply(measure, [path])
            print(f"{path.stat().st_size / 1e6:10.0f}{load:10.2f}{launch:11.2f}{peak:10.0f}")


if __name__ == "__main__":
    main()
