"""Puts our operators in place of PyTorch's, for CUDA tensors."""

import warnings

import torch
from torch._C._dynamo import eval_frame

from hostwarp.pytorch import recipes, streams
from hostwarp.pytorch.operators import Operator
from hostwarp.pytorch.recipe import RECIPES, Recipe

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

# The registrations last as long as these do.
_libraries: dict[str, torch.library.Library] = {}


def _names() -> set[str]:
    names = {
        name
        for name in torch._C._dispatch_get_registrations_for_dispatch_key("CUDA")
        if name.startswith("aten::") and name[6:].partition(".")[0] not in _NEEDING_NO_KERNEL
    }
    return names | {name for name in RECIPES if torch._C._dispatch_has_kernel(name)}


def take_over_operators() -> None:
    recipes.load()
    streams.start()
    # Between the graphs of torch.compile, Dynamo would otherwise trace our code.
    skip = eval_frame._FrameAction.SKIP
    eval_frame.set_code_exec_strategy(
        Operator.__call__.__code__, eval_frame._FrameExecStrategy(skip, skip)
    )
    operators = [Operator(name, "CUDA", RECIPES.get(name) or Recipe()) for name in _names()]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for operator in operators:
            namespace, _, name = operator.name.partition("::")
            if namespace not in _libraries:
                _libraries[namespace] = torch.library.Library(namespace, "IMPL")
            _libraries[namespace].impl(name, operator, "CUDA")
