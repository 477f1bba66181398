"""A test that runs where no variable leads to NVIDIA's software, in a folder of its own."""

import os
from pathlib import Path

from support import BUILD, Test, new_folder

HERE = Path(__file__).resolve().parent
CC = BUILD / "bin/hostwarp-cc"


class TestWithoutToolkit(Test):
    def setUp(self) -> None:
        super().setUp()
        self.folder = new_folder() / "a földer"
        self.folder.mkdir()
        for name in ("CUDA_HOME", "CUDA_PATH", "HOSTWARP_CUDA_HEADERS", "LD_LIBRARY_PATH"):
            self.env.pop(name, None)
        folders = [folder for folder in os.get_exec_path() if not Path(folder, "nvcc").exists()]
        self.env["PATH"] = os.pathsep.join([*folders, "/usr/bin"])

    def succeed(self, *command: str | Path) -> str:
        result = self.call(*command, cwd=self.folder)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout
