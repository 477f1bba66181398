"""CuPy on Hostwarp against NumPy, on 100 million floats. Start it with `hostwarp run`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import numpy
from timing import median_seconds, print_heading, print_row

COUNT = 100_000_000

# Each takes the array module, and two arrays of that module.
Operation = Callable[[Any, Any, Any], Any]
OPERATIONS: dict[str, Operation] = {
    "x + y": lambda xp, x, y: x + y,
    "2 * x + y": lambda xp, x, y: 2 * x + y,
    "add(x, y, out=x)": lambda xp, x, y: xp.add(x, y, out=x),
    "exp(y)": lambda xp, x, y: xp.exp(y),
    "y.sum()": lambda xp, x, y: y.sum(),
    "y.max()": lambda xp, x, y: y.max(),
    "y.argmax()": lambda xp, x, y: y.argmax(),
    "sums of rows": lambda xp, x, y: y.reshape(10_000, -1).sum(axis=1),
    "sums of columns": lambda xp, x, y: y.reshape(10_000, -1).sum(axis=0),
}


def on_device(operation: Operation, *arrays: Any) -> Any:
    result = operation(cupy, *arrays)
    cupy.cuda.Device().synchronize()
    return result


def main() -> None:
    host = numpy.random.default_rng(0).random((2, COUNT), numpy.float32)
    device = cupy.asarray(host)
    print_heading("NumPy")
    for name, operation in OPERATIONS.items():
        theirs, ours = partial(operation, numpy, *host), partial(on_device, operation, *device)
        if not numpy.allclose(ours().get(), theirs(), rtol=1e-4):
            raise SystemExit(f"{name} differs from NumPy")
        print_row(name, median_seconds(theirs, 5), median_seconds(ours, 5))


if __name__ == "__main__":
    main()
