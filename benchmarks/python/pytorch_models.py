"""Trains two models from the Hugging Face hub, on "cuda" and on the CPU, by turns.

It prints the losses of both, and the median time of a step. It needs transformers and timm.
"""

import argparse
import copy
import statistics
import time
from collections.abc import Callable
from typing import Any

import timm
import torch
import transformers

Loss = Callable[..., Any]


def distilgpt2() -> tuple[Any, list[Any], Loss]:
    model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")
    tokens = torch.randint(model.config.vocab_size, (4, 128))
    # Without dropout, whose masks differ between the devices.
    return model.eval(), [tokens], lambda model, tokens: model(tokens, labels=tokens).loss


def resnet18() -> tuple[Any, list[Any], Loss]:
    model = timm.create_model("resnet18.a1_in1k", pretrained=True)
    batch = [torch.randn(8, 3, 224, 224), torch.randint(1000, (8,))]
    cross_entropy = torch.nn.functional.cross_entropy
    return model.train(), batch, lambda model, images, labels: cross_entropy(model(images), labels)


class Trainer:
    def __init__(self, model: Any, batch: list[Any], loss: Loss, device: str, mode: str) -> None:
        self.model = copy.deepcopy(model).to(device)
        self.optimizer = torch.optim.AdamW(self.model.parameters(), 1e-5)
        if mode == "compiled" and device == "cuda":
            self.model = torch.compile(self.model)
        self.batch = [tensor.to(device) for tensor in batch]
        self.loss = loss
        self.autocast = torch.autocast(device, torch.bfloat16, enabled=mode == "autocast")
        self.losses: list[float] = []
        self.seconds: list[float] = []

    def step(self) -> None:
        start = time.perf_counter()
        self.optimizer.zero_grad()
        with self.autocast:
            loss = self.loss(self.model, *self.batch)
        loss.backward()
        self.optimizer.step()
        self.losses.append(loss.item())
        self.seconds.append(time.perf_counter() - start)


def main() -> None:
    models = {"distilgpt2": distilgpt2, "resnet18": resnet18}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=models, default=list(models))
    parser.add_argument("--mode", choices=["plain", "autocast", "compiled"], default="plain")
    parser.add_argument("--steps", type=int, default=8)
    options = parser.parse_args()
    for name in options.models:
        torch.manual_seed(0)
        task = models[name]()
        trainers = {device: Trainer(*task, device, options.mode) for device in ("cpu", "cuda")}
        for _ in range(options.steps):
            for trainer in trainers.values():
                trainer.step()
        medians = {device: statistics.median(t.seconds[1:]) for device, t in trainers.items()}
        for device, trainer in trainers.items():
            losses = " ".join(f"{loss:.4f}" for loss in trainer.losses)
            print(f"{name} {device:4} {medians[device] * 1000:6.0f} ms a step, losses {losses}")
        print(f"{name} takes {medians['cuda'] / medians['cpu']:.2f} times the CPU's time")


if __name__ == "__main__":
    main()
