"""`hostwarp run --coverage`, on programs from both compilers."""

import shutil
from collections import defaultdict
from pathlib import Path

from support import BUILD, PROGRAMS, Result, Test, built, main, new_folder, require

SOURCE = PROGRAMS / "covered.cu"
COMPILERS: tuple[str | Path, ...] = ("nvcc", BUILD / "bin/hostwarp-cc")


def line_of(tag: str) -> str:
    lines = SOURCE.read_text().splitlines()
    return next(str(number) for number, line in enumerate(lines, 1) if line.endswith(f"// {tag}"))


class Tracefile:
    def __init__(self, path: Path) -> None:
        self.records: dict[str, list[list[str]]] = defaultdict(list)
        for line in path.read_text().splitlines():
            kind, _, fields = line.partition(":")
            self.records[kind].append(fields.split(","))

    def count(self, tag: str) -> int:
        return int(dict(self.records["DA"])[line_of(tag)])

    def ways(self, tag: str) -> list[str]:
        return sorted(taken for line, _, _, taken in self.records["BRDA"] if line == line_of(tag))

    def calls(self, function: str) -> list[int]:
        return [int(count) for count, name in self.records["FNDA"] if function in name]


class Coverage(Test):
    def setUp(self) -> None:
        super().setUp()
        self.file = new_folder() / "coverage.info"
        self.env["TMPDIR"] = str(new_folder())

    def cover(self, *command: str | Path) -> Result:
        result = self.hostwarp("run", "--coverage", self.file, *command)
        self.assertEqual(list(Path(self.env["TMPDIR"]).iterdir()), [])
        return result

    def test_counts_threads_by_line_and_branch(self) -> None:
        for compiler in COMPILERS:
            for flag in ("-G", "-lineinfo"):
                with self.subTest(compiler=compiler, flag=flag):
                    program = built(compiler, flag, SOURCE)
                    self.assert_prints(self.cover(program, "classify", "loop"), "")
                    found = Tracefile(self.file)
                    self.assertEqual(found.records["SF"], [[str(SOURCE)]])
                    tags = ("entry", "choice", "quarter", "inlined", "never", "loop", "unused")
                    counts = [found.count(tag) for tag in tags]
                    self.assertEqual(counts, [256, 200, 50, 50, 0, 780, 0])
                    cases = (found.count("first case"), found.count("shared case"))
                    self.assertEqual(cases, (10, 20))
                    self.assertEqual(found.ways("edge"), ["200", "56"])
                    self.assertEqual(found.ways("choice"), ["150", "50"])
                    self.assertEqual(found.ways("unused"), ["-", "-"])
                    self.assertEqual((found.calls("classify"), found.calls("unused")), ([256], [0]))
                    if (compiler, flag) != ("nvcc", "-G"):  # That names no inlined function.
                        self.assertEqual(found.calls("mark"), [50])

    def test_adds_up_all_processes_however_they_end(self) -> None:
        program = built("nvcc", "-lineinfo", SOURCE)
        script = '"$0" classify killed; cd /; "$0" classify fault; exit 3'
        self.assertEqual(self.cover("sh", "-c", script, program).returncode, 3)
        found = Tracefile(self.file)
        self.assertEqual((found.count("quarter"), found.count("before fault")), (150, 1))

    def test_counts_do_not_depend_on_how_the_kernel_ran(self) -> None:
        command = (built("nvcc", "-lineinfo", SOURCE), "classify", "loop")
        self.cover(*command)
        usual = self.file.read_text()
        self.assert_prints(self.cover("--check", *command), "")
        self.assertEqual(self.file.read_text(), usual)
        for width in ("1", "128"):
            self.env["HOSTWARP_WIDTH"] = width
            self.cover(*command)
            self.assertEqual(self.file.read_text(), usual)

    def test_lists_a_program_that_never_calls_cuda(self) -> None:
        for compiler in COMPILERS:
            self.assert_prints(self.cover(built(compiler, "-lineinfo", SOURCE)), "")
            found = Tracefile(self.file)
            self.assertEqual((found.count("entry"), found.records["LH"]), (0, [["0"]]))

    def test_says_when_line_numbers_are_missing(self) -> None:
        for compiler in COMPILERS:
            result = self.cover(built(compiler, SOURCE), "classify")
            self.assertRegex(result.stderr, r"lacks kernel classify\(.*-lineinfo")
            self.assertEqual((result.returncode, self.file.read_text()), (0, ""))
        self.assertIn("the coverage is empty", self.cover("true").stderr)

    def test_refuses_a_file_that_it_cannot_write_before_running(self) -> None:
        result = self.hostwarp("run", "--coverage", "/no/such/folder", "echo", "ran")
        self.assertEqual(result.stdout, "")
        self.assertIn("cannot write /no/such/folder", result.stderr)
        self.assertNotEqual(result.returncode, 0)

    def test_genhtml_renders_it(self) -> None:
        if not shutil.which("genhtml"):
            self.skipTest("it needs genhtml")
        self.cover(built("nvcc", "-lineinfo", SOURCE), "classify")
        pages = new_folder()
        require("genhtml", "--branch-coverage", "-o", pages, self.file)
        self.assertIn("atomicAdd", next(pages.rglob("covered.cu.gcov.html")).read_text())


if __name__ == "__main__":
    main("nvcc")
