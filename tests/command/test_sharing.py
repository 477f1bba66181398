"""Memory and events between processes: what the recordings of a GPU cannot show."""

import os
import unittest

from support import HOSTWARP, PROGRAMS, Test, built, main, new_folder

CACHE = new_folder() / "cache"


def program():
    return built("nvcc", "-arch=sm_90", "-lineinfo", PROGRAMS / "sharing.cu")


class Sharing(Test):
    def setUp(self):
        super().setUp()
        self.env["HOSTWARP_CACHE_DIR"] = str(CACHE)

    def play(self, scene, *options):
        return self.hostwarp("run", *options, program(), scene)

    def assert_plays(self, scene, output):
        """With several devices, memory is mapped in another way."""
        for devices in ("1", "2"):
            self.assert_prints(self.play(scene, "--devices", devices), output)

    def test_an_export_shows_no_other_allocation_earlier_or_later(self):
        self.assert_plays("neighbours", "first, last, secrets: 1 1 0\n" * 2)

    def test_exporting_neither_waits_for_running_work_nor_loses_its_writes(self):
        self.assert_plays("export_in_use", "lost: 0 0\n")

    def test_exporting_does_not_disturb_a_collective(self):
        source = PROGRAMS / "export_in_collective.cu"
        ranks = built(HOSTWARP.with_name("hostwarp-cc"), source, "-lnccl", "-lcuda")
        for route in ("0", "1"):
            self.env["NCCL_P2P_DISABLE"] = route
            result = self.hostwarp("run", "--devices", "2", ranks)
            self.assert_prints(result, "the other rank exits with: 0\n")

    def test_allocations_keep_their_contents_among_exports_and_frees(self):
        self.assert_plays("random_life", "the importer exits with: 0\n")

    @unittest.skipUnless(os.geteuid() == 0, "only root can become another user")
    def test_another_user_is_refused_even_root(self):
        for scene in ("other_importer", "other_exporter"):
            result = self.play(scene)
            self.assertEqual(result.stdout, "opening: no no\n")
            self.assertIn("another user's", result.stderr)

    def test_nothing_is_left_when_all_are_killed(self):
        script = '"$0" run "$1" both_killed; tail -n +2 /proc/sysvipc/shm'
        own_segments = ["unshare", "--map-root-user", "--ipc"]
        result = self.call(*own_segments, "sh", "-c", script, HOSTWARP, program())
        self.assertEqual(result.stdout, "killed by: 9\n")

    def test_a_wait_ends_with_an_error_if_the_recorder_is_killed(self):
        result = self.play("recorder_killed")
        self.assertEqual(result.stdout, "waiting: cudaErrorUnknown\n")
        self.assertIn("has ended before its stream got there", result.stderr)

    def test_a_process_that_exits_first_finishes_its_work(self):
        self.assert_prints(self.play("recorder_exits_at_once"), "event, value: cudaSuccess 5\n")

    def test_thousands_of_events_and_records_out_of_order(self):
        self.assert_prints(
            self.play("many_events"),
            "the later record, and the wait for the earlier: cudaSuccess cudaErrorNotReady\n"
            "then: cudaSuccess\n",
        )

    def test_memory_keeps_its_device_and_is_open_to_no_other(self):
        self.assertEqual(
            self.play("other_device", "--devices", "3").stdout,
            "device, value: 2 42\n"
            "on a device that has not opened it: cudaErrorIllegalAddress\n"
            "on the exporter's other device: cudaErrorIllegalAddress\n",
        )

    def test_processes_on_one_device_draw_on_the_same_memory(self):
        self.assert_prints(
            self.play("one_device_for_two", "--devices", "4"),
            "less than half is free: yes\n"
            "as much again: cudaErrorMemoryAllocation\n"
            "in pieces, less than half: yes\n"
            "once the other is killed: cudaSuccess\n",
        )

    def test_busy_processes_split_the_cpus(self):
        self.env.pop("HOSTWARP_THREADS", None)
        self.assert_prints(self.play("busy_by_turns"), "keeps to half of the CPUs: yes\n")

    def test_what_a_peer_writes_and_orders_is_no_finding(self):
        for options in ([], ["--check"], ["--shuffle=1"]):
            result = self.play("ordered_by_peer", *options)
            self.assertEqual((result.returncode, result.stdout), (0, "values: 13 21 0\n"), result)

    def test_an_overrun_of_opened_memory_is_a_finding(self):
        result = self.play("overrun", "--check")
        self.assertEqual(result.returncode, 1)
        self.assertIn("0 bytes past the end of the 100-byte mapping", result.stderr)


if __name__ == "__main__":
    main("nvcc", "unshare")
