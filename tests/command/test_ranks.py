"""Several processes on one machine: the devices that they agree on, and their shares of it."""

import os
import re

from support import HOSTWARP, PROGRAMS, Test, built, main

CPUS = sorted(os.sched_getaffinity(0))


class Ranks(Test):
    def shares(self, devices, *settings, launcher=()):
        """The MiB of each visible device, and the number of workers."""
        command = ["env", *settings, *launcher, HOSTWARP, "devices"]
        output = self.hostwarp("run", "--devices", str(devices), *command).stdout
        found = re.findall(r"(\d+) MiB, workers: (\d+)", output)
        return [int(size) for size, _ in found], int(found[0][1])

    def setUp(self):
        super().setUp()
        self.env.pop("HOSTWARP_THREADS", None)
        (self.memory,), self.workers = self.shares(1)

    def test_a_bad_count_of_devices_is_refused(self):
        for count in ("0", "17", "two", "-1"):
            result = self.hostwarp("run", "--devices", count, "true")
            self.assertEqual(result.returncode, 2)
            self.assertIn("--devices", result.stderr)

    def test_one_process_has_the_whole_machine(self):
        self.assertEqual(self.shares(4), ([self.memory // 4] * 4, self.workers))

    def test_a_process_has_the_share_of_the_devices_that_it_sees(self):
        self.assertEqual(
            self.shares(4, "CUDA_VISIBLE_DEVICES=3,1"),
            ([self.memory // 4] * 2, max(self.workers // 2, 1)),
        )

    def test_ranks_split_the_machine(self):
        for setting in (
            "LOCAL_WORLD_SIZE=4",
            "OMPI_COMM_WORLD_LOCAL_SIZE=4",
            "MPI_LOCALNRANKS=4",
            "SLURM_STEP_TASKS_PER_NODE=4(x2),3",
        ):
            for devices in (1, 4):
                self.assertEqual(
                    self.shares(devices, setting),
                    ([self.memory // 4] * devices, max(self.workers // 4, 1)),
                )

    def test_a_count_of_ranks_that_makes_no_sense_is_passed_over(self):
        for count in ("", "0", "-2", "many"):
            self.assertEqual(
                self.shares(1, f"LOCAL_WORLD_SIZE={count}"), ([self.memory], self.workers)
            )

    def test_a_bound_rank_keeps_its_cpus(self):
        half = max(self.workers // 2, 1)
        bound = ["taskset", "-c", ",".join(map(str, CPUS[:half]))]
        self.assertEqual(self.shares(2, "LOCAL_WORLD_SIZE=2", launcher=bound)[1], half)

    def test_processes_and_nvml_agree_on_each_device(self):
        run = ["run", "--devices", "3"]
        query = ["nvidia-smi", "--query-gpu=uuid,pci.bus_id,memory.total"]
        listed = self.hostwarp(*run, *query, "--format=csv,noheader,nounits").stdout.splitlines()
        self.assertEqual(len({line.split(",")[0] for line in listed}), 3)
        program = built(HOSTWARP.with_name("hostwarp-cc"), PROGRAMS / "identities.cu")
        last = listed[2].split(",")[0]
        for visible, expected in {"0,1,2": [0, 1, 2], "1": [1], f"{last},0": [2, 0]}.items():
            result = self.hostwarp(*run, "env", f"CUDA_VISIBLE_DEVICES={visible}", program)
            self.assertEqual(result.stdout.splitlines(), [listed[each] for each in expected])


if __name__ == "__main__":
    main("taskset")
