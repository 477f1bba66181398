"""The cases in gpu_sample/ give what they gave on a GPU: values, types, strides and errors.

The recordings are from PyTorch 2.11 on an H200. A comment above a case can say that Hostwarp
`differs:`, and then it must still differ, or that PyTorch has `changed:` it since, and then only
2.11 is compared.
"""

import itertools
import json
import math
import pathlib
import subprocess
import sys

import pytest
import torch

FOLDER = pathlib.Path(__file__).parent / "gpu_sample"
# Relative to the largest value in the tensor. Other types must agree exactly.
TOLERANCES = {
    "float64": 1e-12,
    "float32": 1e-5,
    "complex64": 1e-5,
    "float16": 1e-3,
    "complex32": 2e-3,
    "bfloat16": 8e-3,
}


def results_in(folder):
    lines = [line for path in sorted(folder.glob("*.jsonl")) for line in path.open()]
    return dict(map(json.loads, lines))


def cases():
    lines = [
        line for path in sorted(FOLDER.glob("*.txt")) for line in path.read_text().splitlines()
    ]
    for comment, case in itertools.pairwise(["", *lines]):
        if comment.startswith("# differs:"):
            yield pytest.param(case, marks=pytest.mark.xfail(reason=comment, strict=True))
        elif comment.startswith("# changed:") and not torch.__version__.startswith("2.11."):
            continue
        elif not case.startswith("#"):
            yield case


RECORDED = results_in(FOLDER)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    subprocess.run([sys.executable, FOLDER / "record.py", folder], check=True)
    return results_in(folder)


def with_close_values(expected):
    """The recording, with each tensor's values made to equal any that differ only by rounding."""
    if isinstance(expected, list):
        return [with_close_values(item) for item in expected]
    if not isinstance(expected, dict) or expected.get("type") not in TOLERANCES:
        return expected
    largest = max(map(abs, filter(math.isfinite, expected["values"])), default=0)
    tolerance = largest * TOLERANCES[expected["type"]]
    return expected | {"values": pytest.approx(expected["values"], abs=tolerance, nan_ok=True)}


def test_every_recorded_case_is_run(results):
    assert results.keys() == RECORDED.keys()


@pytest.mark.parametrize("case", list(cases()))
def test_case(case, results):
    assert results[case] == with_close_values(RECORDED[case])
