"""What the benchmarks beside this file share."""

import statistics
import time
from collections.abc import Callable


def median_seconds(work: Callable[[], object], repetitions: int) -> float:
    times = []
    for _ in range(repetitions):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_heading(peer: str) -> None:
    print(f"{'':18}{peer:>14}{'Hostwarp':>14}{'ratio':>10}")


def print_row(name: str, theirs: float, ours: float) -> None:
    print(f"{name:18}{theirs * 1e3:11.1f} ms{ours * 1e3:11.3f} ms{theirs / ours:10.1f}", flush=True)
