"""`--check` and `--coverage` on Triton's kernels, and on those that Inductor writes."""

import re
import subprocess
import sys

from hostwarp.runtime import PREFIX

SCRIPT = """\
import torch, triton, triton.language as tl

@triton.jit
def put(target, value):
    tl.store(target, value)

@triton.jit
def row_minima(out, x, shift):
    rows = tl.arange(0, 32)
    least = tl.min(tl.load(x + rows[:, None] * 32 + tl.arange(0, 32)[None, :]), 1)
    if shift > 100:
        tl.atomic_add(out, 1)
    put(out + shift + rows, least)

for shift in (0, 2):
    row_minima[(1,)](torch.empty(32, device="cuda"), torch.ones(1024, device="cuda"), shift)

x = torch.ones(8, device="cuda", requires_grad=True)
squares = torch.compile(lambda x: (x * x).sum(), mode="reduce-overhead")
for _ in range(3):
    squares(x).backward()
print(x.grad.sum().item())
"""


def test_reports_name_lines_of_python_and_reductions_have_no_races(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_ALWAYS_COMPILE", "1")  # A cached kernel has an earlier path.
    script, coverage = tmp_path / "kernels é.py", tmp_path / "coverage.info"
    script.write_text(SCRIPT)
    command = [f"{PREFIX}/bin/hostwarp", "run", "--check", f"--coverage={coverage}"]
    result = subprocess.run([*command, sys.executable, script], capture_output=True, text=True)

    assert result.stdout == "48.0\n"
    assert re.findall(r"^hostwarp: \[(.*?)\]", result.stderr, re.MULTILINE) == ["out-of-bounds"]
    assert re.search(r"at .*kernels é.py:5\n *from .*kernels é.py:13\n", result.stderr)
    record = coverage.read_text().partition(f"SF:{script}")[2].partition("end_of_record")[0]
    counts = dict(re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE))
    assert (counts["10"], counts["12"], counts["5"] != "0") == ("256", "0", True)
