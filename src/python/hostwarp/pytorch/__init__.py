"""Serves a PyTorch whose own kernels have no PTX. `import torch` calls `load`."""

import os

OLDEST_VERSION = (2, 9)  # It brought torch.library.get_kernel.


def load() -> None:
    import torch

    if torch.version.cuda is None or os.environ.get("HOSTWARP_TORCH_OPERATORS") == "0":
        return
    from hostwarp.pytorch import registration

    registration.take_over_operators()
