"""Under `hostwarp run --check`, fails each test in which the checker finds something."""

from __future__ import annotations  # pytest loads this under any Python.

import os
import warnings
from collections.abc import Generator
from ctypes import c_char_p
from typing import Any

import pytest


class FindingsAsFailures:
    def __init__(self) -> None:
        from hostwarp import runtime

        self._take_reports = runtime.function("take_reports", c_char_p, waits=True)

    def _reports(self) -> str:
        """Waits for the device, so that a kernel is blamed on the test that launched it."""
        return str(self._take_reports().decode(errors="replace"))

    def pytest_collection_finish(self, session: Any) -> None:
        if reports := self._reports():
            text = f"found while the tests were collected:\n{reports}"
            message = warnings.WarningMessage(
                pytest.PytestWarning(text), pytest.PytestWarning, "", 0
            )
            # Past the filters, which could hide it or make it stop the session.
            session.config.hook.pytest_warning_recorded.call_historic(
                kwargs={
                    "warning_message": message,
                    "when": "collect",
                    "nodeid": "",
                    "location": None,
                }
            )

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        reports = self._reports()
        failure = None
        if reports and (call.excinfo is None or call.excinfo.errisinstance(pytest.skip.Exception)):
            # As an exception, so that xfail and other plug-ins treat it like any failure.
            with pytest.raises(pytest.fail.Exception) as failure:
                pytest.fail(reports, pytrace=False)
            call.excinfo = failure
        report = (yield).get_result()
        if reports and call.excinfo is not failure:
            report.sections.append((f"Hostwarp's findings in {call.when}", reports))


def pytest_configure(config: Any) -> None:
    if os.environ.get("HOSTWARP_CHECK"):
        config.pluginmanager.register(FindingsAsFailures(), "hostwarp-findings")
