"""`hostwarp run --check` stays as the program's parent, and all else passes through."""

import os
import pty
import signal
import sys
import termios

from support import HOSTWARP, Test, main

CHECKED = [HOSTWARP, "run", "--check"]
# Prints its process id, and then each signal that it takes, up to SIGTERM. Real-time signals are
# queued, so one that came twice would show.
LISTENER = """
import os, signal
signals = {signal.SIGINT, signal.SIGTERM, signal.SIGRTMIN, signal.SIGRTMIN + 1}
signal.pthread_sigmask(signal.SIG_BLOCK, signals)
print(os.getpid(), flush=True)
while (taken := signal.sigwait(signals)) != signal.SIGTERM:
    print(int(taken), flush=True)
"""


class Supervision(Test):
    def listen(self, *between, **options):
        run = self.start([*CHECKED, *between, sys.executable, "-c", LISTENER], **options)
        return run, int(run.stdout.readline())

    def assert_next_signal(self, run, number):
        self.assertEqual(run.stdout.readline(), f"{int(number)}\n")

    def assert_no_more_signals(self, run):
        run.send_signal(signal.SIGRTMIN + 1)  # It is taken after all the others.
        self.assert_next_signal(run, signal.SIGRTMIN + 1)
        run.terminate()
        self.assert_prints(self.finish(run), "")

    def test_streams_and_status(self):
        result = self.finish(self.start([*CHECKED, "sh", "-c", "cat; echo b >&2; exit 7"]), "a")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (7, "a", "b\n"))
        self.assertEqual(self.call(*CHECKED, "./absent").returncode, 127)

    def test_the_program_has_the_same_descriptors_and_signal_settings(self):
        def unusual():
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})
            os.close(0)

        for look in (["ls", "/proc/self/fd"], ["grep", "^Sig[BI]", "/proc/self/status"]):
            expected = self.call(*look, preexec_fn=unusual).stdout
            self.assert_prints(self.call(*CHECKED, *look, preexec_fn=unusual), expected)

    def test_a_stream_that_the_program_closes_is_closed(self):
        run = self.start([*CHECKED, "sh", "-c", "exec >&-; read line"])
        self.assertEqual(run.stdout.read(), "")
        self.assert_prints(self.finish(run, "\n"), "")

    def test_death_by_signal(self):
        for name in ("TERM", "KILL", "PIPE"):
            result = self.call(*CHECKED, "sh", "-c", f"kill -{name} $$")
            self.assertEqual(result.returncode, -signal.Signals[f"SIG{name}"])

    def test_a_signal_arrives_once_whether_it_is_for_the_run_or_its_group(self):
        for between in ([], ["setsid"]):
            run, _ = self.listen(*between, start_new_session=True)
            for send in (os.kill, os.killpg, os.kill):
                send(run.pid, signal.SIGRTMIN)
                self.assert_next_signal(run, signal.SIGRTMIN)
            self.assert_no_more_signals(run)

    def test_interrupt_from_the_terminal(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        name = os.ttyname(terminal)
        run, _ = self.listen(
            start_new_session=True, preexec_fn=lambda: os.close(os.open(name, os.O_RDWR))
        )
        os.write(keyboard, termios.tcgetattr(terminal)[-1][termios.VINTR])
        self.assert_next_signal(run, signal.SIGINT)
        self.assert_no_more_signals(run)

    def test_it_stops_and_goes_on_with_the_program(self):
        run, program = self.listen(preexec_fn=os.setpgrp)
        for target, stop in [
            (-run.pid, signal.SIGTSTP),
            (run.pid, signal.SIGTSTP),
            (program, signal.SIGSTOP),
        ]:
            os.kill(target, stop)
            self.assertEqual(os.waitid(os.P_PID, run.pid, os.WSTOPPED).si_status, stop)
            os.kill(target, signal.SIGCONT)
            run.send_signal(signal.SIGRTMIN)
            self.assert_next_signal(run, signal.SIGRTMIN)
        self.assert_no_more_signals(run)

    def test_killing_the_run_kills_the_program(self):
        run = self.start([*CHECKED, "sh", "-c", "echo $HOSTWARP_RUNS; exec sleep 1000"])
        self.addCleanup(os.unlink, run.stdout.readline().split()[0])
        run.kill()
        self.assertEqual(self.finish(run).returncode, -signal.SIGKILL)  # Its output has ended.

    def test_a_server_does_not_hold_the_run_up(self):
        result = self.call(*CHECKED, "sh", "-c", "sleep 1000 <&- >&- 2>&- & echo $!")
        os.kill(int(result.stdout), signal.SIGKILL)  # Fails if it was not left running.
        self.assertEqual((result.returncode, result.stderr), (0, ""))


if __name__ == "__main__":
    main()
