"""Does what docs/tutorial.md tells its reader to do, with the page's own files and commands."""

import re

from support import BUILD, HOSTWARP, PROJECT, Result, Test, main, new_folder

PAGE = (PROJECT / "docs/tutorial.md").read_text()
BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)


def without_addresses(text: str) -> str:
    return re.sub(r"0x[0-9a-f]+", "0x", text)


class Tutorial(Test):
    def setUp(self) -> None:
        super().setUp()
        self.project = new_folder()
        self.env["PATH"] = f"{BUILD / 'bin'}:{self.env['PATH']}"

    def save(self, text: str) -> None:
        """The first line is a comment with the file's name."""
        path = self.project / text.split()[1]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def edit(self, diff: str) -> None:
        header, removed, added = diff.splitlines()
        path = self.project / header.removeprefix("--- ")
        self.assertIn(removed[1:], path.read_text())
        path.write_text(path.read_text().replace(removed[1:], added[1:]))

    def type_commands(self, session: str) -> None:
        """Each must succeed, and print the lines that the page shows after it, in that order."""
        for step in re.split(r"^\$ ", without_addresses(session), flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            result = self.call("bash", "-c", f"exec 2>&1; {command}", cwd=self.project)
            self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}")
            printed = without_addresses(result.stdout).replace(f"{self.project}/", "").splitlines()
            rest = iter(printed)
            missing = [line for line in shown if line != "..." and line not in rest]
            self.assertEqual(missing, [], f"{command}\n{result.stdout}")

    def follow(self, blocks: list[tuple[str, str]]) -> None:
        for language, text in blocks:
            {"console": self.type_commands, "diff": self.edit}.get(language, self.save)(text)

    def ci_job(self) -> Result:
        """The workflow's `run`, with its `check: true`, as the action runs them."""
        workflow = (self.project / ".github/workflows/cuda.yml").read_text()
        [commands] = re.findall(r"run: (.*)\n +check: true", workflow)
        command = (HOSTWARP, "run", "bash", "-e", "-c", commands)
        return self.call("env", "HOSTWARP_CHECK=all", *command, cwd=self.project)

    def test_the_page_from_a_red_job_to_a_green_one(self) -> None:
        fix = [language for language, _ in BLOCKS].index("diff")
        self.follow(BLOCKS[:fix])
        red = self.ci_job()
        self.assertEqual(red.returncode, 1, red.stderr)
        self.assertIn("[out-of-bounds]", red.stderr)

        self.follow(BLOCKS[fix:])
        green = self.ci_job()
        self.assertEqual((green.returncode, green.stderr), (0, ""))
        self.assertIn("passed", green.stdout)


if __name__ == "__main__":
    main("make", "genhtml")
