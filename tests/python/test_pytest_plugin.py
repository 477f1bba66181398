"""The plug-in that turns findings into failures."""

import re
from xml.etree import ElementTree

import pytest
from clients import run_checked

SUITE = """
import unittest
import cupy, pytest

SOURCE = '''extern "C" __global__ void NAME(long* values, int index) {
  for (int turn = 0; turn < 2000; ++turn) atomicAdd((int*)values, 1);
  values[index] = 1;
}'''
values = cupy.zeros(10, "int64")

def store(index, name="store"):
    "Does not wait."
    cupy.RawKernel(SOURCE.replace("NAME", name), name)((1,), (1,), (values, cupy.int32(index)))

store(10, "on_import")

@pytest.fixture
def overruns_at_the_end():
    yield
    store(10)

def test_first(): store(9)
def test_overrun(): store(10)
def test_next(): store(9)
def test_same_overrun(): store(10)
def test_teardown(overruns_at_the_end): pass
def test_fails_anyway(): store(10); assert 1 == 2
def test_skips(): store(10); pytest.skip()
@pytest.mark.xfail(strict=True)
def test_expected(): store(10)
def test_suppressed(): store(10, "known")

class Case(unittest.TestCase):
    def test_unittest(self): store(10)
    def test_last(self): store(9)
"""


@pytest.mark.parametrize("options", [[], ["-n2"]])
def test_the_very_test_fails(tmp_path, options):
    (tmp_path / "test_suite.py").write_text(SUITE)
    (tmp_path / "known.txt").write_text("out-of-bounds known\n")
    arguments = ["-m", "pytest", "--junitxml=results.xml", "--show-capture=no", *options]
    result = run_checked(*arguments, options=["--suppressions", "known.txt"], cwd=tmp_path)
    cases = list(ElementTree.parse(tmp_path / "results.xml").iter("testcase"))
    assert {case.get("name"): [part.tag for part in case] for case in cases} == {
        "test_first": [],
        "test_overrun": ["failure"],
        "test_next": [],
        "test_same_overrun": ["failure"],
        "test_teardown": ["error"],
        "test_fails_anyway": ["failure"],
        "test_skips": ["failure"],
        "test_expected": ["skipped"],
        "test_suppressed": [],
        "test_unittest": ["failure"],
        "test_last": [],
    }, result.stdout
    texts = {case.get("name"): "".join(case.itertext()) for case in cases}
    for name in ("test_overrun", "test_same_overrun", "test_teardown", "test_unittest"):
        assert "write of 8 bytes in store, block [0,0,0]" in texts[name]
    assert "assert 1 == 2" in texts["test_fails_anyway"]
    assert re.search(r"tests were collected:\n.*\n.*bytes in on_import", result.stdout)
    assert result.returncode == 1


def test_a_test_that_fails_anyway_shows_the_report_too(tmp_path):
    (tmp_path / "test_suite.py").write_text(SUITE)
    result = run_checked("-m", "pytest", "-k", "anyway", cwd=tmp_path)
    assert re.search(r"Hostwarp's findings in call -+\nhostwarp: \[out-of-bounds\]", result.stdout)
