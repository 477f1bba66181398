"""nvidia-smi and nvml.h, as scripts and programs that look for a GPU use them."""

from support import BUILD, PROGRAMS, Test, built, main

FIRST = "GPU-486f7374-7761-7270-2064-657669636500"
SECOND = FIRST[:-1] + "1"


class Smi(Test):
    def setUp(self):
        super().setUp()
        self.env |= {"HOSTWARP_DEVICES": "2", "CUDA_VISIBLE_DEVICES": ""}

    def smi(self, *arguments):
        return self.hostwarp("run", "nvidia-smi", *arguments)

    def test_list(self):
        lines = [f"GPU {n}: Hostwarp emulated GPU (UUID: {FIRST[:-1]}{n})\n" for n in (0, 1)]
        self.assert_prints(self.smi("-L"), "".join(lines))

    def test_query_and_its_formats(self):
        query = ["--query-gpu=index, gpu_bus_id,compute_cap,power.draw,memory.reserved"]
        header = "index, pci.bus_id, compute_cap, power.draw [W], memory.reserved [MiB]\n"
        row = "1, 00000000:02:00.0, 9.0, [N/A], 0"
        for choice, format, expected in (
            ("1", "csv", f"{header}{row} MiB\n"),
            (SECOND, "csv,noheader", f"{row} MiB\n"),
            ("0000:02:00.0", "csv,nounits", f"{header}{row}\n"),
        ):
            self.assert_prints(self.smi(*query, "-i", choice, f"--format={format}"), expected)

    def test_the_chosen_generation_shows(self):
        self.env["HOSTWARP_DEVICE"] = "sm_86"
        self.assert_prints(self.smi("--query-gpu=compute_cap", "--format=noheader"), "8.6\n" * 2)

    def test_table_and_details(self):
        table = self.smi().stdout
        self.assertRegex(table, r"Driver Version: 580\.[\d.]+ +CUDA Version: 13\.0")
        self.assertEqual(table.count("Hostwarp emulated GPU"), 2)
        self.assertEqual({len(line) for line in table.splitlines()[1:]}, {91})
        self.assertRegex(self.smi("-q", "-d", "MEMORY").stdout, r"Total +: [1-9]\d* MiB")

    def test_mistakes_get_the_statuses_of_nvidias(self):
        for arguments, status, text in (
            (["-i", "7"], 6, "No devices were found"),
            (["--query-gpu=bogus", "--format=csv"], 2, '"bogus" is not a valid field'),
            (["--query-gpu=name", "--format=json"], 2, "Format modifier"),
            (["--bogus"], 255, "--bogus"),
            (["topo", "-m"], 255, "topo"),
        ):
            result = self.smi(*arguments)
            self.assertEqual(result.returncode, status)
            self.assertIn(text, result.stdout)

    def test_no_devices(self):
        self.env["HOSTWARP_DEVICES"] = "0"
        self.assertEqual(self.smi("-L").returncode, 6)


class Nvml(Test):
    def test_a_program_chooses_its_device_through_nvml(self):
        self.env["HOSTWARP_DEVICES"] = "2"
        links = [f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lnvidia-ml", "-lcudart"]
        program = built("gcc", PROGRAMS / "choose_device.c", *links)
        self.assert_prints(self.hostwarp("run", program), "chose 0000:02:00.0 of 1\n")


if __name__ == "__main__":
    main()
