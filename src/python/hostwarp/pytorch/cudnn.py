"""What the plans of cuDNN's operators share. The library cannot run, even in a rehearsal.

PyTorch checks an operator's arguments before it calls cuDNN. So a plan that sees something amiss
calls the original operator, which says what it is.
"""

import torch
from torch import Tensor

TYPES = (torch.float16, torch.bfloat16, torch.float32, torch.float64)


def are_alike(first: Tensor, *others: Tensor | None) -> bool:
    """Whether those that are given have one type and one device."""
    dtype, device = first.dtype, first.device
    return all(other is None or (other.dtype, other.device) == (dtype, device) for other in others)
