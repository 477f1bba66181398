"""Composite operators that launch a kernel by themselves, past the dispatcher."""

from hostwarp.pytorch.kernels import has_kernel
from hostwarp.pytorch.recipe import aten, follows_the_rule

for _name in aten("ldexp.Tensor", "ldexp.out", "ldexp_"):
    # Where it is implicit instead, it is made of other operators, and autograd looks inside.
    if has_kernel(_name, "CompositeExplicitAutograd"):
        follows_the_rule(_name)
