"""What `hostwarp doctor` says of this Python: a line for each finding, and then "end"."""

import importlib.util
import os
from collections.abc import Iterator

from hostwarp.pytorch import SETTING


def main() -> None:
    try:
        for kind, text in _findings():
            print(kind, text, sep="\t", flush=True)
    except Exception as error:  # Importing PyTorch can raise anything.
        cause = str(error).partition("\n")[0].removeprefix("hostwarp: ")
        print("problem", cause or type(error).__name__, sep="\t")
    print("end")


def _findings() -> Iterator[tuple[str, str]]:
    if not importlib.util.find_spec("torch"):
        yield "note", "it has no PyTorch"
        return
    import torch

    name = f"PyTorch {torch.__version__}"
    if torch.version.cuda is None:
        yield "note", f"{name} is built without CUDA; for CUDA tensors, install a build that has it"
        return
    numbers = torch.arange(4.0, device="cuda")
    if (numbers @ numbers).item() != 14:
        yield "problem", f"{name} gives wrong results on CUDA tensors"
        return
    device = "compute capability {}.{}".format(*torch.cuda.get_device_capability())
    if os.environ.get(SETTING) == "0":
        yield "ok", f"{name} runs its own kernels from their PTX, on {device}"
        yield "note", f"operators that need cuDNN or MAGMA fail; unset {SETTING} to have them"
    else:
        yield "ok", f"{name} works on {device}: its built-in operators run on its CPU kernels"
