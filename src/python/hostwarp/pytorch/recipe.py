"""How an operator departs from the rule in operators.py. The package `recipes` holds them all.

Each function below takes the Operator first. Names are those of the dispatcher, as "aten::add.out";
one that the installed PyTorch lacks is ignored. A recipe is for plain CUDA tensors, unless its name
has another dispatch key, as "aten::bmm.out@SparseCsrCUDA".
"""

import functools
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import torch

# Called as computation(outputs, *args, **kwargs), on CPU tensors, perhaps later, many times and on
# another thread. `outputs` has the results that are not arguments, or is None if the rehearsal was
# cut short. It fills them and returns None, or returns what the operator does, to be copied.
Computation = Callable[..., Any]

Step = TypeVar("Step", bound=Callable[..., Any])


@dataclass
class Recipe:
    plan: Callable[..., Any] | None = None
    compute: Callable[..., Any] | None = None
    replace: Callable[..., Any] | None = None


RECIPES: defaultdict[str, Recipe] = defaultdict(Recipe)


def _setting(field: str, names: tuple[str, ...]) -> Callable[[Step], Step]:
    def note(step: Step) -> Step:
        for name in names:
            assert getattr(RECIPES[name], field) is None, f"{name} has two recipes"
            setattr(RECIPES[name], field, step)
        return step

    return note


def plans(*names: str) -> Callable[[Step], Step]:
    """It is rehearsed in place of PyTorch's CUDA operator: it checks, and allocates the results."""
    return _setting("plan", names)


def computes(*names: str) -> Callable[[Step], Step]:
    """It is the operator's Computation, in place of the CPU's kernel."""
    return _setting("compute", names)


def replaces(*names: str) -> Callable[[Step], Step]:
    """It runs in place of the whole rule, on CUDA tensors, except in another's rehearsal."""
    return _setting("replace", names)


def follows_the_rule(*names: str) -> None:
    """For a composite operator that launches kernels by itself, past the dispatcher."""
    for name in names:
        RECIPES.setdefault(name, Recipe())


def by_name(step: Callable[..., Any]) -> Callable[..., Any]:
    """The step gets the operator's arguments as keywords, with their defaults.

    So it can serve overloads and releases whose arguments differ, and leave the rest to `**_`.
    """
    leading = step.__code__.co_argcount - 1

    @functools.wraps(step)
    def call(operator: Any, *args: Any, **kwargs: Any) -> Any:
        return step(operator, *args[:leading], **operator.signature.named(args[leading:], kwargs))

    return call


def aten(*names: str) -> list[str]:
    return [f"aten::{name}" for name in names]


def matching(pattern: str) -> list[str]:
    """The operators with CUDA kernels whose whole names fit, after "aten::"."""
    return re.findall(f"^aten::(?:{pattern})$", _names_with_cuda_kernels(), re.MULTILINE)


def overloads(*packets: str) -> list[str]:
    """All of them, in place too. The names are patterns, whose groups must not capture."""
    return matching(rf"(?:{'|'.join(packets)})_?(?:\..*)?")


@functools.cache
def _names_with_cuda_kernels() -> str:
    return "\n".join(torch._C._dispatch_get_registrations_for_dispatch_key("CUDA"))
