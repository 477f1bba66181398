"""A program prints the same with our headers as when nvcc builds it with the toolkit's."""

from pathlib import Path

from support import BUILD, Test, built, main

HERE = Path(__file__).resolve().parent


class SameOutput(Test):
    def test_wmma_fragments(self):
        arguments = ("-arch=sm_90", HERE / "wmma_fragments.cu")
        theirs = self.hostwarp("run", built("nvcc", *arguments))
        self.assertIn("mixed accumulators", theirs.stdout)
        ours = built(BUILD / "bin/hostwarp-cc", "--cuda-headers=builtin", *arguments)
        self.assert_prints(self.call(ours), theirs.stdout)


if __name__ == "__main__":
    main("nvcc")
