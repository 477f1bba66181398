"""HOSTWARP_TORCH_OPERATORS=0, and `hostwarp doctor`. The PyTorch of these tests has no PTX."""

import os
import subprocess
import sys

from hostwarp.runtime import PREFIX
from programs import run

CURE = "built without their PTX; unset HOSTWARP_TORCH_OPERATORS"


def doctor(folder, operators):
    return subprocess.run(
        [f"{PREFIX}/bin/hostwarp", "doctor", sys.executable],
        env=os.environ | {"HOSTWARP_TORCH_OPERATORS": operators},
        cwd=folder,
        capture_output=True,
        text=True,
    )


def test_the_setting_avoids_closed_libraries_and_names_the_cure_for_missing_ptx():
    result = run(
        """
        print(torch.backends.cudnn.enabled, torch.backends.cuda.preferred_linalg_library().name)
        torch.ones(2, device="cuda")
        """,
        HOSTWARP_TORCH_OPERATORS="0",
    )
    assert result.stdout == "False Cusolver\n"
    assert CURE in result.stderr.splitlines()[-1]


def test_doctor_tries_the_installed_pytorch(tmp_path):
    (tmp_path / "torch.py").write_text("raise SystemExit")
    served = doctor(tmp_path, "1")
    assert served.returncode == 0 and "run on its CPU kernels" in served.stdout
    refused = doctor(tmp_path, "0")
    assert refused.returncode == 1 and CURE in refused.stdout
