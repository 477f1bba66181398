"""What the suites beside this file share."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest
from cuda.bindings import driver


def with_nvcc(*values: str) -> list[Any]:
    """Parameters of a test that need the toolkit."""
    skip = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
    return [pytest.param(value, marks=skip) for value in values]


def check(outcome: tuple[Any, ...]) -> Any:
    status, *results = outcome
    assert status == 0, status
    return results[0] if len(results) == 1 else results


def use_primary_context() -> None:
    check(driver.cuInit(0))
    check(driver.cuCtxSetCurrent(check(driver.cuDevicePrimaryCtxRetain(0))))


def run_checked(
    *arguments: str, options: Sequence[str] = (), **settings: Any
) -> subprocess.CompletedProcess[str]:
    """Runs this Python under `hostwarp run --check` and the options."""
    hostwarp = Path(os.environ["LD_LIBRARY_PATH"].split(":")[0]).parent / "bin/hostwarp"
    command = [str(hostwarp), "run", "--check", *options, sys.executable, "-B", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **settings)
