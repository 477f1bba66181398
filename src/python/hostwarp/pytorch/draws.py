"""Tensors of random numbers on the CPU, laid out as PyTorch's CUDA kernels lay theirs out."""

import functools
import math
from collections.abc import Sequence

import torch
from torch import Tensor

from hostwarp.philox import Grid, Philox
from hostwarp.pytorch.host_view import CPU

_BLOCK_THREADS = 256
_TYPES = {
    "uniform_floats": torch.float32,
    "normal_floats": torch.float32,
    "uniform_doubles": torch.float64,
    "normal_doubles": torch.float64,
    "small_integers": torch.int64,
    "large_integers": torch.int64,
    "trials": torch.bool,
}


@functools.cache
def _resident_threads() -> int:
    device = torch.cuda.get_device_properties(0)
    return int(device.multi_processor_count * device.max_threads_per_multi_processor)


def grid_for(count: int, width: int = 1) -> Grid:
    """A thread for each element while the device has room, so that far all GPUs agree."""
    return Grid(min(-(-count // _BLOCK_THREADS) * _BLOCK_THREADS, _resident_threads()), width)


def offset_after(philox: Philox, count: int, per_block: int) -> Philox:
    """Where the generator stands when `count` values, so many to a block of words, are drawn."""
    blocks = -(-count // (grid_for(count).threads * per_block))
    return Philox(philox.seed, philox.offset + 4 * blocks)


def in_memory_order(tensor: Tensor, like: Tensor | None = None) -> Tensor:
    strides = (tensor if like is None else like).stride()
    return tensor.permute(sorted(range(tensor.dim()), key=lambda dim: -strides[dim]))


def draw(
    philox: Philox,
    kind: str,
    shape: Sequence[int],
    *parameter: float,
    grid: Grid | None = None,
    room: Tensor | None = None,
) -> Tensor:
    """Returns `room`, a tensor of that shape, if it can hold the numbers as they come."""
    if room is None or room.dtype != _TYPES[kind] or not room.is_contiguous() or room.is_neg():
        room = torch.empty(shape, dtype=_TYPES[kind], device=CPU)
    count = math.prod(shape)
    philox.draw(kind, grid or grid_for(count), room.data_ptr(), count, *parameter)
    return room


def reals_for(target: Tensor, philox: Philox, distribution: str = "uniform") -> Tensor:
    """Doubles for doubles, and otherwise floats, perhaps in the target itself."""
    kind = f"{distribution}_{'doubles' if target.dtype == torch.float64 else 'floats'}"
    return draw(philox, kind, target.shape, room=target)


def integers_for(target: Tensor, philox: Philox, count: int, from_pairs: bool) -> Tensor:
    """From 0 to count - 1, in int64, which wraps round. Each is made from one word or a pair."""
    kind = "large_integers" if from_pairs else "small_integers"
    return draw(philox, kind, target.shape, count, room=target)


def keep_mask(philox: Philox, shape: Sequence[int], probability: float) -> Tensor:
    """For a dropout that need not be the GPU's. It takes only one block of each subsequence."""
    return draw(philox, "trials", shape, probability, grid=Grid(math.prod(shape), 4))


def cpu_generator(philox: Philox) -> torch.Generator:
    """For an operator that is left to its CPU kernel."""
    seed = draw(philox, "small_integers", (), 0)
    return torch.Generator(CPU).manual_seed(int(seed))
