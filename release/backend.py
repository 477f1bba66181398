"""Lets pip install from the sources, as from a git URL. It runs scripts/package."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent / "scripts/package"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip's isolation would hide their own packages from the Pythons that the script starts.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PYTHON"] = sys.executable
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([_PACKAGE, folder, "wheel"], env=environment, check=True)
        [wheel] = Path(folder).iterdir()
        shutil.move(wheel, Path(wheel_directory, wheel.name))
    return wheel.name
