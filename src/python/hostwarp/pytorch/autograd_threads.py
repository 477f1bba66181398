"""Keeps a program that ends straight after a backward pass from aborting.

The thread that ran the pass wakes the caller first, and frees the pass's Python objects afterwards.
If Python has begun to end by then, that aborts the process. With a GPU the thread wins this race.
Here it has just computed for long, and the system lets the caller go first.
"""

import contextlib
import glob
import time

_LONGEST_WAIT = 1  # Seconds. An interrupted pass may never end.


def _any_is_running() -> bool:
    for path in glob.glob("/proc/self/task/*/stat"):
        # Reading releases the interpreter's lock, so a thread that waits for that counts too.
        with contextlib.suppress(OSError), open(path, "rb") as file:
            name, _, fields = file.read().rpartition(b") ")
            if b"(pt_autograd" in name and not fields.startswith(b"S"):
                return True
    return False


def await_rest() -> None:
    deadline = time.monotonic() + _LONGEST_WAIT
    while _any_is_running() and time.monotonic() < deadline:
        time.sleep(0.001)
