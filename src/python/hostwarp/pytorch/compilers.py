"""Adapts Triton, Inductor and the builder of extensions, which compile the user's own kernels.

What they cache must not pass between Hostwarp and a GPU. A choice that was tuned here would be slow
there, and a GPU's binaries may lack the PTX. So each gets a folder of its own, and keys of its own
for a program that names the folder too late for that.
"""

import contextlib
import os
import time
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch

from hostwarp.imports import Adapter, after_import

_OUR_FOLDER = "hostwarp-cubins"  # As in src/tools/hostwarp/run.cpp.

# Before each timed run, benchmarks flush the GPU's L2 cache by clearing up to 256 MB. On a CPU
# that would take far longer than most kernels.
_FLUSHED_BYTES = 1024
_SECONDS_PER_CANDIDATE = 0.005


def _time_candidate(run: Callable[[], object], quantiles: Sequence[float], **_: Any) -> list[float]:
    """In milliseconds. A slow candidate runs twice, where `do_bench` would run it eight times."""

    def timed() -> float:
        start = time.perf_counter()
        run()
        torch.cuda.synchronize()
        return time.perf_counter() - start

    timed()  # This one compiles.
    times = [timed()]
    while sum(times) < _SECONDS_PER_CANDIDATE:
        times.append(timed())
    times.sort()
    return [1000 * times[round(share * (len(times) - 1))] for share in quantiles]


def _adapt_triton(triton: Any) -> None:
    nvidia = triton.backends.backends["nvidia"]
    # It is in the keys of Triton's binaries and choices, and of Inductor's.
    usual_hash = nvidia.compiler.hash
    nvidia.compiler.hash = lambda backend: usual_hash(backend) + "-hostwarp"
    nvidia.driver.get_benchmarker = lambda _: _time_candidate
    nvidia.driver.get_empty_cache_for_benchmark = lambda _: torch.empty(
        _FLUSHED_BYTES, dtype=torch.int8, device="cuda"
    )


def _adapt_inductor_benchmarks(benchmarking: Any) -> None:
    benchmarking.benchmarker.L2_cache_size = _FLUSHED_BYTES


def _move_cache(variable: str, default: str) -> str:
    folder = os.environ.get(variable) or default
    if os.path.basename(folder) != _OUR_FOLDER:
        folder = os.environ[variable] = os.path.join(folder, _OUR_FOLDER)
    return folder


def _adapt_inductor_cache(folders: Any) -> None:
    _move_cache("TORCHINDUCTOR_CACHE_DIR", folders.default_cache_dir())


def _adapt_inductor_graphs(trees: Any) -> None:
    """They need PyTorch's own pool, which --check turns off. The same kernels run without them."""

    def without_graph(model: Any, *_: Any, device_index: int, **__: Any) -> Any:
        trees.get_manager(device_index)  # The backward pass expects one.
        return model

    if os.environ.get("HOSTWARP_CHECK") and torch.cuda.get_allocator_backend() != "native":
        trees.cudagraphify_impl = without_graph


def _adapt_jiterator() -> None:
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = _move_cache("PYTORCH_KERNEL_CACHE_PATH", os.path.join(caches, "torch", "kernels"))
    with contextlib.suppress(OSError):  # PyTorch then warns, and goes on without a cache.
        os.makedirs(folder, exist_ok=True)


def _adapt_extensions(builder: Any) -> None:
    usual_folder = builder._get_build_directory
    builder._get_build_directory = lambda name, verbose: usual_folder(
        os.path.join(_OUR_FOLDER, name), verbose
    )
    # Where the program names the folder, as setup.py does, ninja rebuilds if a command differs.
    builder.COMMON_NVCC_FLAGS.append("-DHOSTWARP_KEEPS_PTX")


def _tolerant(adapt: Adapter) -> Adapter:
    """A release that we do not know must still import, for a program that stays on the CPU."""

    def try_to_adapt(module: Any) -> None:
        try:
            adapt(module)
        except (AttributeError, KeyError) as error:
            warnings.warn(
                f"hostwarp: {module.__name__} has changed in a way that Hostwarp does not know "
                f"({error}), so do not share its cache with a GPU",
                stacklevel=1,
            )

    return try_to_adapt


def adapt_all() -> None:
    _adapt_jiterator()
    for name, adapt in {
        "torch._inductor.cudagraph_trees": _adapt_inductor_graphs,
        "torch._inductor.runtime.benchmarking": _adapt_inductor_benchmarks,
        "torch._inductor.runtime.cache_dir_utils": _adapt_inductor_cache,
        "torch.utils.cpp_extension": _adapt_extensions,
        "triton": _adapt_triton,
    }.items():
        after_import(name, _tolerant(adapt))
