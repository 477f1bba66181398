"""Composite operators that launch a kernel by themselves, past the dispatcher."""

import torch

from hostwarp.pytorch.kernels import has_kernel
from hostwarp.pytorch.recipe import aten, follows_the_rule

_NAMES = aten(
    "floor_divide.Scalar",
    "floor_divide_.Scalar",
    "kaiser_window",
    "kaiser_window.beta",
    "kaiser_window.periodic",
    "ldexp.Tensor",
    "ldexp.out",
    "ldexp_",
    "mode.values",
)

for _name in _NAMES:
    # In a release where one is implicit instead, it is made of others, and autograd looks inside.
    if torch._C._dispatch_has_kernel(_name) and has_kernel(_name, "CompositeExplicitAutograd"):
        follows_the_rule(_name)
