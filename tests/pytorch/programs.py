"""Runs a program in a process of its own, as one that spoils the device must."""

import os
import subprocess
import sys
import textwrap


def run(source: str, *options: str, **environment: str) -> subprocess.CompletedProcess[str]:
    """The options are those of `hostwarp run`."""
    from hostwarp.runtime import PREFIX

    command = [f"{PREFIX}/bin/hostwarp", "run", *options, sys.executable, "-c"]
    return subprocess.run(
        [*command, "import torch\n" + textwrap.dedent(source)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
