import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.processes import eventually, start


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return bool(state.stdout.strip().strip("Zs"))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_nothing_is_left_after_a_kill(stop):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        options = {"env": os.environ | {"TMPDIR": folder}, "start_new_session": True}
        with start("drawers", "--dump", "/dev/stdin", stdin=subprocess.PIPE, **options) as process:
            # A dump that never ends keeps the server alive.
            process.stdin.write("-- PostgreSQL database dump\n")
            process.stdin.flush()
            (socket,) = eventually(lambda: list(Path(folder).glob("*/.s.PGSQL.5432")))
            server = int((socket.parent / "data/postmaster.pid").read_text().split()[0])
            assert is_running(server)
            os.killpg(process.pid, stop)
            assert "Traceback" not in process.communicate()[1]
        eventually(lambda: not any(Path(folder).iterdir()) and not is_running(server))
