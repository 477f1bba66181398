"""What the suites beside this file share."""

import shutil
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
