"""`hostwarp run --check` sees PyTorch's operators, and the kernels between them."""

import re

import programs

KERNEL = """
import cupy

def store(tensor, index):
    source = 'extern "C" __global__ void store(float* values, int index) { values[index] = 1; }'
    cupy.RawKernel(source, "store")((1,), (1,), (tensor.data_ptr(), cupy.int32(index)))
"""


def places(result):
    summary = result.stderr.rpartition(" finding")[2]
    return re.findall(r"^  (\[.*): \d+ times?$", summary, re.MULTILINE)


def test_training_has_no_finding():
    result = programs.run(
        """
        from torch import nn
        torch.manual_seed(0)
        model = nn.Sequential(
            nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(2),
            nn.TransformerEncoderLayer(16, 2, 8, batch_first=True), nn.Flatten(), nn.Linear(64, 5),
        ).cuda()
        optimizer = torch.optim.AdamW(model.parameters(), 1e-2)
        images = torch.randn(6, 3, 10, 10).pin_memory().cuda(non_blocking=True)
        labels = torch.arange(6, device="cuda") % 5
        losses = []
        for step in range(8):
            optimizer.zero_grad()
            with torch.autocast("cuda", torch.bfloat16, enabled=step % 2 == 1):
                loss = nn.functional.cross_entropy(model(images), labels)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            losses.append(loss.item())
        print(losses[-1] < losses[0])
        """,
        "--check",
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "True\n", "")


def test_findings_name_the_operator_and_the_programs_line():
    script = """
values = torch.ones(100, device="cuda")
torch.empty(100, device="cuda") * 2
side = torch.cuda.Stream()
with torch.cuda.stream(side):
    values.neg_()
torch.cuda.synchronize()
with torch.cuda.stream(side):
    values.add_(1)
torch.cuda.current_stream().wait_stream(side)
values.sub_(1)
"""
    result = programs.run(script + KERNEL + "store(values, 99); store(values, 100)", "--check")
    assert result.returncode == 1
    uninitialized, race, overrun = places(result)
    assert re.fullmatch(r"\[uninitialized\] aten::mul\S* at <string>:4", uninitialized)
    assert re.fullmatch(
        r"\[stream-race\] aten::\S* at <string>:3 and aten::neg\S* at <string>:7", race
    )
    assert overrun.startswith("[out-of-bounds] store")
    assert "0 bytes past the end of the 400-byte" in result.stderr
