"""The command line as a real process."""

import signal
import subprocess
import sys
import time


def _accept_signals():
    # A shell's background jobs ignore SIGINT, nohup ignores SIGHUP, and children inherit both.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def start(*arguments, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", "honcho_audit", *map(str, arguments)]
    return subprocess.Popen(command, **streams | {"preexec_fn": _accept_signals} | options)


def eventually(condition):
    """Waits for another process. The deadline only keeps a test from hanging."""
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
