"""What the tests that call the driver themselves share."""

from typing import Any

from cuda.bindings import driver


def check(outcome: tuple[Any, ...]) -> Any:
    status, *results = outcome
    assert status == 0, status
    return results[0] if len(results) == 1 else results


def use_primary_context() -> None:
    check(driver.cuInit(0))
    check(driver.cuCtxSetCurrent(check(driver.cuDevicePrimaryCtxRetain(0))))
