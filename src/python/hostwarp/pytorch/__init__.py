"""Serves a PyTorch whose own kernels have no PTX. `import torch` calls `load`."""

import os

OLDEST_VERSION = "2.9"  # It brought torch.library.get_kernel.
SETTING = "HOSTWARP_TORCH_OPERATORS"


def load() -> None:
    import torch

    if torch.version.cuda is None:
        return
    from hostwarp.pytorch import compilers

    compilers.adapt_all()
    if os.environ.get("HOSTWARP_CHECK"):
        from hostwarp.pytorch import sharded_gradients, sharing

        sharing.share_pool_memory()
        sharded_gradients.order_gradients()
    choice = os.environ.get(SETTING) or "1"
    if choice == "0":
        _use_own_kernels()
    elif choice != "1":
        _refuse_cuda(f"{SETTING} is {choice!r}, but must be 0 or 1")
    elif _release(torch.__version__) < _release(OLDEST_VERSION):
        _refuse_version(f"install {OLDEST_VERSION} or later")
    else:
        try:
            from hostwarp.pytorch import registration

            registration.take_over_operators()
        except (AttributeError, ImportError, RuntimeError, TypeError) as error:
            _refuse_version(f"it has changed in a way that Hostwarp does not know ({error})")


def _use_own_kernels() -> None:
    import torch

    if "compute_" not in (torch._C._cuda_getArchFlags() or ""):
        _refuse_cuda(
            f"{SETTING}=0 runs PyTorch's own kernels, but PyTorch {torch.__version__} was built "
            f"without their PTX; unset {SETTING}, and its operators run on its CPU kernels"
        )
    # NVIDIA's library cannot run, and PyTorch has kernels of its own to take its place.
    torch.backends.cudnn.enabled = False
    torch.backends.cuda.enable_cudnn_sdp(False)


def _release(version: str) -> list[int]:
    return [int(number) for number in version.split(".")[:2]]


def _refuse_version(reason: str) -> None:
    import torch

    _refuse_cuda(
        f"cannot run the CUDA operators of PyTorch {torch.__version__}: {reason}. "
        f"If this build carries PTX, set {SETTING}=0"
    )


def _refuse_cuda(message: str) -> None:
    """A program that stays on the CPU goes on, and hears nothing."""
    import torch

    def refuse() -> None:
        raise RuntimeError(f"hostwarp: {message}")

    torch._C._cuda_init = refuse
