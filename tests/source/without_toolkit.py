"""A test that runs where NVIDIA's software cannot be seen, in a folder of its own."""

import subprocess
from pathlib import Path
from typing import Any

from support import BUILD, PROJECT, Command, Test, new_folder

HERE = Path(__file__).resolve().parent
CC = BUILD / "bin/hostwarp-cc"


class TestWithoutToolkit(Test):
    def setUp(self) -> None:
        super().setUp()
        self.folder = new_folder() / "a földer"
        self.folder.mkdir()
        for name in ("CUDA_HOME", "CUDA_PATH", "HOSTWARP_CUDA_HEADERS", "LD_LIBRARY_PATH"):
            self.env.pop(name, None)

    def start(self, command: Command, **options: Any) -> subprocess.Popen[str]:
        return super().start([PROJECT / "scripts/without-toolkit", *command], **options)

    def succeed(self, *command: str | Path) -> str:
        result = self.call(*command, cwd=self.folder)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout
