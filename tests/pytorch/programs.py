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


def run_without_hostwarp(*arguments: str, **options) -> subprocess.CompletedProcess[str]:
    """Runs Python as on a machine with a GPU, for a step that does not use it."""
    ours = ("CCACHE_NAMESPACE", "LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    return subprocess.run(
        [sys.executable, *arguments],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        **options,
    )
