"""gdb stops in a kernel that was compiled with -G, and prints its variables."""

import re
from pathlib import Path

from support import BUILD, Test, built, main, new_folder

SOURCE = Path(__file__).resolve().parent / "programs/debugged.cu"


def line_marked(mark):
    lines = SOURCE.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// <- {mark}"))


class Debugger(Test):
    def debug(self, script):
        program = built(BUILD / "bin/hostwarp-cc", "-G", "-g", SOURCE)
        path = new_folder() / "script.gdb"
        path.write_text(f"{script}\ndelete\ncontinue\n")
        result = self.call("gdb", "-nx", "-batch", "-x", path, program)
        self.assertIn("result 16128", result.stdout, result.stderr)
        return result.stdout, re.findall(r"^\$\d+ = (.*)$", result.stdout, re.MULTILINE)

    def test_one_thread_after_a_barrier(self):
        line = line_marked("after barrier")
        _, values = self.debug(f"""
            break debugged.cu:{line} if blockIdx.x == 1 && threadIdx.x == 37
            run
            print threadIdx
            print own
            print mirrored
            print scale
            print *(int*)((char*)in + hostOffset)@3
        """)
        self.assertEqual(
            values,
            ["{x = 37, y = 0, z = 0}", "75", "2809", "{factor = 2, shift = 1}", "{0, 1, 2}"],
        )

    def test_a_device_function_has_a_frame_of_its_own(self):
        output, values = self.debug(f"""
            break debugged.cu:{line_marked("in function")} if threadIdx.x == 3
            run
            backtrace 2
            print product
            up
            print own
        """)
        self.assertRegex(output, r"#0 +square \(number=7\).*\n#1 .*mirror")
        self.assertEqual(values, ["49", "7"])


if __name__ == "__main__":
    main("gdb")
