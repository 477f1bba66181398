"""Keeps FSDP's gradients in order under `--check`.

FSDP makes them on a stream of its own, and they are freed there while the optimiser may still read
them. That is safe with PyTorch's own allocator, but not with cudaMallocAsync, which the checker
chooses.
"""

import warnings
from typing import Any

import torch
from torch.optim.optimizer import register_optimizer_step_pre_hook

from hostwarp.imports import after_import


def _record_use(optimizer: Any, *_: object) -> None:
    is_pooled = torch.cuda.is_initialized() and torch.cuda.get_allocator_backend() != "native"
    if not is_pooled or not torch.distributed.is_initialized():
        return
    gradients = (each.grad for group in optimizer.param_groups for each in group["params"])
    # PyTorch remarks on each gradient that was made on this very stream.
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        for gradient in gradients:
            shard = gradient.to_local() if hasattr(gradient, "to_local") else gradient
            if shard is not None and shard.is_cuda and shard.layout == torch.strided:
                shard.record_stream(torch.cuda.current_stream(shard.device))


def order_gradients() -> None:
    def add_hook(_: object) -> None:
        register_optimizer_step_pre_hook(_record_use)

    after_import("torch.distributed.fsdp", add_hook)
