"""What operator_table.py compares for one operator.

The table makes its samples on the device. Each is copied to the CPU with its strides, and the two
results must have the same types and shapes, and values within `torch.testing`'s default tolerance
or the table's own for that operator on CUDA. A check is one of:

    forward    the results
    backward   the gradients of all arguments, for random gradients of the results
    inplace    the in-place variant's results
    out        the results that `out=` receives
    extremes   the results for the table's longer list of inputs, with infinities and the like
    sparse     the results for each sparse layout that the operator takes
    errors     the table's bad inputs raise the errors that it names for CUDA

A sample gets one of these verdicts, or else is a failure:

    agree      as above
    wide       it agrees with the CPU's result in float32, as a GPU's narrow types may
    coarse     it agrees with that only to the type's tolerance (1.6% for bfloat16) of the largest
               element, as where CUDA rounds between two kernels and a sum then cancels
    ties       it sorts or selects, and agrees once the input's equal elements are made to differ
    shapes     only types and shapes were compared, since the CPU's own values vary by seed or run
    refused    both raise an error
    no CUDA    PyTorch has no such operator for CUDA, on a GPU either
    no CPU     it ran, but the CPU refuses these arguments and the table has no reference
"""

import collections
import itertools
import random
import re
import unittest
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

import torch
from torch.testing._internal import common_methods_invocations as tables
from torch.testing._internal.common_device_type import toleranceOverride
from torch.utils._pytree import tree_leaves, tree_map

Types = dict[torch.dtype, torch.dtype]
Tolerance = dict[str, float]

LAYOUTS = [torch.sparse_coo, torch.sparse_csr, torch.sparse_csc, torch.sparse_bsr, torch.sparse_bsc]
WIDER = {torch.bfloat16: torch.float32, torch.half: torch.float32, torch.chalf: torch.cfloat}

warnings.simplefilter("ignore")


def table(name: str) -> dict[str, Any]:
    if name == "foreach":
        kinds = ("unary", "binary", "pointwise", "reduce", "other")
        operators = [op for kind in kinds for op in getattr(tables, f"foreach_{kind}_op_db")]
    else:
        operators = getattr(tables, name)
    return {operator.full_name: operator for operator in operators}


def applies(operator: Any, dtype: torch.dtype, check: str) -> bool:
    if dtype not in operator.supported_dtypes("cuda"):
        return False
    if check == "backward":
        return dtype in operator.supported_backward_dtypes("cuda") and bool(
            operator.supports_autograd
        )
    conditions = {
        "inplace": operator.inplace_variant,
        "out": operator.supports_out,
        "extremes": operator.reference_inputs_func,
        "sparse": any(map(operator.supports_sparse_layout, LAYOUTS)),
        "errors": operator.error_inputs_func and dtype == torch.float32,
    }
    return bool(conditions.get(check, True))


def is_device_usable() -> bool:
    try:
        torch.cuda.synchronize()
    except RuntimeError:
        return False
    return True


def samples_of(operator: Any, dtype: torch.dtype, check: str) -> Any:
    if check == "errors":
        return operator.error_inputs("cuda")
    if check == "extremes":
        return operator.reference_inputs("cuda", dtype)
    if check == "sparse":
        layouts = filter(operator.supports_sparse_layout, LAYOUTS)
        return [sample for layout in layouts for sample in sparse_samples(operator, dtype, layout)]
    samples = operator.sample_inputs("cuda", dtype, requires_grad=check == "backward")
    return (s for s in samples if check != "inplace" or not s.broadcasts_input)


def sparse_samples(operator: Any, dtype: torch.dtype, layout: torch.layout) -> Iterator[Any]:
    try:
        yield from operator.sample_inputs_sparse(layout, "cuda", dtype)
    except (NotImplementedError, unittest.SkipTest):
        blocks = (1, 1) if layout in (torch.sparse_bsr, torch.sparse_bsc) else None
        for sample in operator.sample_inputs("cuda", dtype):
            if isinstance(sample.input, torch.Tensor) and sample.input.dim() == 2:
                sample.input = sample.input.to_sparse(layout=layout, blocksize=blocks)
                yield sample


def run(
    operator: Any, dtype: torch.dtype, check: str, most: int | None, seed: int
) -> tuple[dict[str, int], list[str]]:
    """Returns how many samples had each verdict, and the failures."""
    counts, failures = collections.Counter[str](), []
    try:
        samples = list(enumerate(samples_of(operator, dtype, check)))
    except Exception as error:
        return counts, [f"making the samples: {describe(error)}"]
    if most and len(samples) > most:
        samples = random.Random(seed).sample(samples, most)
    for index, sample in samples:
        try:
            judge = judge_error if check == "errors" else judge_results
            counts[judge(operator, dtype, check, sample)] += 1
        except Exception as error:
            counts["failed"] += 1
            failures.append(f"sample {index}: {describe(error)}")
            if not is_device_usable():
                break
    return counts, failures


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:240]}"


def judge_error(operator: Any, dtype: torch.dtype, check: str, bad: Any) -> str:
    sample = bad.sample_input
    case = torch.testing._internal.common_utils.TestCase()
    with case.assertRaisesRegex(bad.error_type, bad.error_regex):
        operator(sample.input, *sample.args, **sample.kwargs)
    return "refused"


def judge_results(operator: Any, dtype: torch.dtype, check: str, sample: Any) -> str:
    def on_cpu(types: Types) -> list[Any]:
        arguments = tree_map(lambda value: copy_to_cpu(value, types), before)
        return evaluate(operator, check, sample, *arguments)

    given = (sample.input, sample.args, sample.kwargs)
    before = tree_map(lambda value: copy_to_cpu(value, {}), given)
    try:
        with warnings.catch_warnings():
            if check != "out":
                warnings.filterwarnings("error", "An output with one or more elements was resized")
            actual = evaluate(operator, check, sample, *given)
    except Exception as error:
        if isinstance(error, NotImplementedError) and str(error).startswith("Could not run"):
            return "no CUDA"
        if is_device_usable() and raises(lambda: on_cpu({})):
            return "refused"
        raise
    actual = tree_map(lambda value: copy_to_cpu(value, {}), actual)
    tolerance = tolerance_of(operator, dtype)
    types: Types = {}
    try:
        expected = reference = on_cpu(types)
    except Exception:
        if raises(lambda: on_cpu(WIDER)):
            return judge_by_reference(operator, actual, before, tolerance)
        expected = narrowed(reference := on_cpu(types := WIDER), actual)
    if not raises(lambda: compare(actual, expected, tolerance)):
        return "agree"
    if dtype in WIDER and not raises(
        lambda: compare(actual, narrowed(on_cpu(WIDER), actual), tolerance)
    ):
        return "wide"
    if "empty" in operator.name or varies(lambda: on_cpu(types), reference):
        assert tree_map(outline, actual) == tree_map(outline, expected)
        return "shapes"
    if dtype in WIDER and not raises(lambda: compare_coarsely(actual, on_cpu(WIDER), dtype)):
        return "coarse"
    if re.search("sort|topk|kthvalue|median|quantile", operator.name) and untie(sample.input):
        judge_results(operator, dtype, check, sample)
        return "ties"
    compare(actual, expected, tolerance)
    return "agree"


def untie(tensor: torch.Tensor) -> bool:
    """Returns whether it had equal elements, and has none now."""
    count = tensor.numel()
    order = torch.randperm(count, generator=torch.Generator().manual_seed(0))
    is_narrow = tensor.dtype in WIDER
    values = (order + 0x2000).short().view(tensor.dtype) if is_narrow else order.to(tensor.dtype)
    if len(tensor.detach().cpu().unique()) == count or len(values.unique()) < count:
        return False
    tensor.detach().copy_(values.view(tensor.shape))
    return True


def varies(evaluation: Callable[[], list[Any]], first: list[Any]) -> bool:
    """The table seeds its random operators itself."""
    seeds = itertools.count(1)
    with mock.patch(
        "torch.manual_seed", lambda _: torch.default_generator.manual_seed(next(seeds))
    ):
        return any(raises(lambda: compare(evaluation(), first, {})) for _ in range(8))


def judge_by_reference(
    operator: Any, actual: list[Any], arguments: Any, tolerance: Tolerance
) -> str:
    if not operator.name.startswith("jiterator"):
        return "no CPU"
    first, args, kwargs = tree_map(lambda value: copy_to_cpu(value, WIDER), arguments)
    expected = tree_leaves(operator.ref(first, *args, **kwargs))
    compare(actual, narrowed([torch.as_tensor(value) for value in expected], actual), tolerance)
    return "agree"


def raises(call: Callable[[], object]) -> bool:
    try:
        call()
    except Exception:
        return True
    return False


def evaluate(
    operator: Any, check: str, sample: Any, first: Any, args: Any, kwargs: Any
) -> list[Any]:
    if check == "inplace":
        first = tree_map(torch.clone, first)
        operator.inplace_variant(first, *args, **kwargs)
        return list(tree_leaves(first))
    results = operator(first, *args, **kwargs)
    if check == "out":
        out = tree_map(torch.zeros_like, results)
        operator(first, *args, **kwargs, out=tuple(out) if isinstance(out, tuple) else out)
        return list(tree_leaves(out))
    if check != "backward":
        return list(tree_leaves(results))
    outputs = differentiable(sample.output_process_fn_grad(results))
    inputs = differentiable((first, args, kwargs))
    if not outputs or not inputs:
        return []
    generator = torch.Generator().manual_seed(0)
    weights = [
        torch.randint(-8, 9, output.shape, generator=generator)
        .div(8)
        .to(output.device, output.dtype)
        for output in outputs
    ]
    weights = [
        weight if output.layout == torch.strided else weight.sparse_mask(output.detach())
        for weight, output in zip(weights, outputs, strict=True)
    ]
    return list(torch.autograd.grad(outputs, inputs, weights, allow_unused=True))


def differentiable(values: Any) -> list[torch.Tensor]:
    return [v for v in tree_leaves(values) if isinstance(v, torch.Tensor) and v.requires_grad]


def copy_to_cpu(value: Any, types: Types) -> Any:
    if isinstance(value, (str, torch.device)) and str(value).startswith("cuda"):
        return "cpu"
    if isinstance(value, torch.dtype):
        return types.get(value, value)
    if not isinstance(value, torch.Tensor):
        return value
    dtype, plain = types.get(value.dtype, value.dtype), value.detach()
    if value.layout != torch.strided or value.is_conj() or value.is_neg():
        copy = plain.to("cpu", copy=True).to(dtype)
    else:
        whole = plain.as_strided([plain.untyped_storage().nbytes() // plain.itemsize], [1], 0)
        copy = whole.to("cpu", copy=True).to(dtype)
        copy = copy.as_strided(plain.shape, plain.stride(), plain.storage_offset())
    return copy.requires_grad_(value.requires_grad)


def outline(value: Any) -> Any:
    return (value.shape, value.dtype) if isinstance(value, torch.Tensor) else type(value)


def tolerance_of(operator: Any, dtype: torch.dtype) -> Tolerance:
    """The widest that the table grants to any test of this operator on CUDA."""
    default = torch.testing._comparison.default_tolerances(dtype)
    granted = [
        decorator.d[dtype]
        for info in operator.decorators
        if getattr(info, "device_type", None) in (None, "cuda") and getattr(info, "active_if", True)
        for decorator in getattr(info, "decorators", [info])
        if isinstance(decorator, toleranceOverride) and dtype in decorator.d
    ]
    if not granted:
        return {}
    return {
        "rtol": max(default[0], *(tolerance.rtol for tolerance in granted)),
        "atol": max(default[1], *(tolerance.atol for tolerance in granted)),
    }


def compare(actual: list[Any], expected: list[Any], tolerance: Tolerance) -> None:
    assert len(actual) == len(expected), "the number of results differs"
    for ours, theirs in zip(tree_leaves(actual), tree_leaves(expected), strict=True):
        if not isinstance(ours, torch.Tensor):
            assert ours == theirs or ours != ours and theirs != theirs, f"{ours} is not {theirs}"
            continue
        assert ours.layout == theirs.layout, f"{ours.layout} is not {theirs.layout}"
        inexact = ours.is_floating_point() or ours.is_complex()
        ours, theirs = ours.detach().to_dense(), theirs.detach().to_dense()
        torch.testing.assert_close(ours, theirs, equal_nan=True, **(tolerance if inexact else {}))


def narrowed(wide: list[Any], like: list[Any]) -> list[Any]:
    return [
        value.to(model.dtype) if getattr(model, "dtype", None) in WIDER else value
        for value, model in zip(wide, like, strict=True)
    ]


def compare_coarsely(actual: list[Any], wide: list[Any], dtype: torch.dtype) -> None:
    rtol, _ = torch.testing._comparison.default_tolerances(dtype)
    for ours, theirs in zip(actual, narrowed(wide, actual), strict=True):
        is_narrow = getattr(ours, "dtype", None) in WIDER and ours.numel() > 0
        largest = theirs.to_dense().abs().nan_to_num(0, 0).max().item() if is_narrow else 0
        compare([ours], [theirs], {"rtol": rtol, "atol": rtol * largest} if is_narrow else {})
