"""Tight limits, another user, and sudden ends."""

import os
import signal

from support import HOSTWARP, TWICE, Test, copy_of_product, main, probe

NOBODY = 65534


class Surroundings(Test):
    def test_one_cpu(self):
        cpu = str(min(os.sched_getaffinity(0)))
        result = self.call("taskset", "-c", cpu, HOSTWARP, "run", probe(), "twice")
        self.assert_prints(result, TWICE)
        self.assertIn("workers: 1\n", self.call("taskset", "-c", cpu, HOSTWARP, "devices").stdout)

    def test_workers_follow_a_containers_quota(self):
        private_mounts = ["unshare", "--map-root-user", "--mount"]
        if self.call(*private_mounts, "true").returncode:
            self.skipTest("needs a mount namespace")
        cpus = len(os.sched_getaffinity(0))
        for files, workers in [
            ("echo max 100000 > cpu.max", cpus),
            ("echo 50000 100000 > cpu.max", 1),
            ("echo 150000 100000 > cpu.max", min(cpus, 2)),
            ("mkdir cpu; echo 1000 | tee cpu/cpu.cfs_quota_us > cpu/cpu.cfs_period_us", 1),
        ]:
            script = f'mount -t tmpfs none /sys/fs/cgroup && cd /sys/fs/cgroup && {files} && "$@"'
            result = self.call(*private_mounts, "sh", "-c", script, "sh", HOSTWARP, "devices")
            self.assertIn(f"workers: {workers}\n", result.stdout, files + result.stderr)

    def test_small_stack(self):
        script = 'ulimit -s 512 && exec "$@"'
        result = self.call("sh", "-c", script, "sh", HOSTWARP, "run", probe(), "twice")
        self.assert_prints(result, TWICE)

    def test_user_without_privileges(self):
        user = NOBODY if os.geteuid() == 0 else os.geteuid()
        os.chown(self.cache.parent, user, -1)
        tool = copy_of_product() / "bin/hostwarp"
        self.assert_prints(self.call(tool, "run", probe(), "twice", user=user, cwd="/"), TWICE)
        self.assertEqual([entry.stat().st_uid for entry in self.cached_kernels()], [user])

    def test_exit_while_a_kernel_runs(self):
        self.assert_prints(self.hostwarp("run", probe(), "forever"), "running\n")

    def test_interrupt_while_a_kernel_runs(self):
        process = self.start(
            [HOSTWARP, "run", probe(), "forever", "synchronize"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.assertEqual(process.stdout.readline(), "running\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process).returncode, -signal.SIGINT)


if __name__ == "__main__":
    main("nvcc")
