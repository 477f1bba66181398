"""Puts our operators in place of PyTorch's, for CUDA tensors."""

import os
import re
import warnings
from typing import Any

import torch
from torch._C._dynamo import eval_frame

from hostwarp import runtime
from hostwarp.imports import Adapter, around_import
from hostwarp.pytorch import recipes, streams
from hostwarp.pytorch.cpu_computation import has_cpu_kernel
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import RECIPES, Recipe
from hostwarp.pytorch.sparse import SparseOperator

_NAMESPACES = {"aten", "quantization", "quantized"}
_KEYS = {
    "AutogradCUDA": Operator,  # Only for recipes, of composite operators.
    "CUDA": Operator,
    "CompositeImplicitAutograd": Operator,
    "NestedTensorCUDA": Operator,
    "QuantizedCUDA": Operator,
    "SparseCUDA": SparseOperator,
    "SparseCsrCUDA": SparseOperator,
}

# These launch no kernel, and are too frequent to be rehearsed for nothing.
_NEEDING_NO_KERNEL = {
    "_local_scalar_dense",
    "_reshape_alias",
    "as_strided",
    "empty",
    "empty_strided",
    "is_set_to",
    "record_stream",
    "resize_",
    "set_",
    "unfold",
    "view",
    "view_as_complex",
    "view_as_real",
}

# For the other keys. These build or move a tensor's parts, or draw random numbers for them.
_MADE_OF_PLAIN_OPERATORS = re.compile(
    r"_coalesced_|_nested_tensor_(size|strides|storage_offsets)"
    r"|_sparse_coo_tensor_.*|_to_copy|clone|copy_.*|_?empty.*|native_dropout|normal_|ones_like"
    r"|(sparse_)?resize_.*|zero_|zeros"
)

# The registrations last as long as these do.
_libraries: dict[str, torch.library.Library] = {}


def _is_wanted(name: str, key: str) -> bool:
    namespace, _, rest = name.partition("::")
    packet = rest.partition(".")[0]
    if key == "CUDA":
        return namespace in _NAMESPACES and packet not in _NEEDING_NO_KERNEL
    if key == "AutogradCUDA" or namespace != "aten" or packet in _NEEDING_NO_KERNEL:
        return False
    if not has_cpu_kernel(name, key.replace("CUDA", "CPU")):
        return False  # These call cuSPARSE, or an operator on plain tensors.
    if _MADE_OF_PLAIN_OPERATORS.fullmatch(packet):
        return (packet, key) == ("clone", "QuantizedCUDA")
    result = torch._C._get_schema(f"aten::{packet}", rest.partition(".")[2]).returns[0]
    is_view = result.alias_info is not None and not result.alias_info.is_write
    return not is_view and "Tensor" in str(result.type)


def _operators(key: str, kind: type[Operator]) -> list[Operator]:
    is_composite = key.startswith("Composite")  # Only those that have a recipe.
    registered = [] if is_composite else torch._C._dispatch_get_registrations_for_dispatch_key(key)
    chosen = {name: Recipe() for name in registered if _is_wanted(name, key)}
    for full_name, recipe in RECIPES.items():
        name, _, recipes_key = full_name.partition("@")
        if (recipes_key or "CUDA") == key and torch._C._dispatch_has_kernel(name):
            chosen[name] = recipe
    return [kind(name, key, recipe) for name, recipe in chosen.items()]


def _forgo_faster_routes() -> None:
    """Some operators first try a kernel of Triton's or CuTe's, for a GPU's sake."""
    os.environ.setdefault("TORCH_DISABLE_NATIVE_JIT", "1")
    if hasattr(torch._C, "_set_native_aot_enabled"):
        torch._C._set_native_aot_enabled(False)


def take_over_operators() -> None:
    _forgo_faster_routes()
    recipes.load()
    streams.start()
    torch._C._cuda_sleep = streams.sleep
    # Between the graphs of torch.compile, Dynamo would otherwise trace our code.
    skip = eval_frame._FrameAction.SKIP
    eval_frame.set_code_exec_strategy(
        Operator.__call__.__code__, eval_frame._FrameExecStrategy(skip, skip)
    )
    _register([operator for key, kind in _KEYS.items() for operator in _operators(key, kind)])
    around_import("torchvision.extension", _take_over_torchvision)


def _take_over_torchvision(module: Any, execute: Adapter) -> None:
    """Its kernels have PTX only for the newest GPU, and would choose that for every program."""
    runtime.begin_rehearsal()
    try:
        execute(module)
    finally:
        runtime.end_rehearsal()
    names = torch._C._dispatch_get_registrations_for_dispatch_key("CUDA")
    ours = [name for name in names if name.startswith("torchvision::") and has_cpu_kernel(name)]
    _register([Operator(name, "CUDA", Recipe()) for name in ours])


def _register(operators: list[Operator]) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for operator in operators:
            namespace, _, name = operator.name.partition("::")
            if namespace not in _libraries:
                _libraries[namespace] = torch.library.Library(namespace, "IMPL")
            _libraries[namespace].impl(name, operator, operator.key)
