"""Wall time and peak memory of whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

AUDIT = Path(sys.executable).with_name("audit")


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    output_bytes: int


@dataclass(frozen=True)
class Compared:
    theirs: Measured
    ours: Measured
    ratio: float


def once(command, codes=(0,)):
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        # This waits for the process alone, so a database that it started is not counted.
        peak = 0
        while process.poll() is None:
            peak = max(peak, _peak_kilobytes(process.pid))
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        if process.returncode not in codes:
            raise SystemExit(f"{command[:3]} exited with {process.returncode}")
        return Measured(seconds, peak / 1000, os.fstat(output.fileno()).st_size)


def _peak_kilobytes(pid):
    try:
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
    except (OSError, IndexError):
        return 0


def _middle(results):
    seconds = statistics.median(result.seconds for result in results)
    return Measured(seconds, max(r.megabytes for r in results), results[-1].output_bytes)


def median(command, runs, codes=(0,)):
    return _middle([once(command, codes) for _ in range(runs)])


def in_turns(yardstick, command, runs, yardstick_codes=(0,)):
    """The two take turns, so that a change in the machine's load meets both."""
    pairs = [(once(yardstick, yardstick_codes), once(command, (0, 1))) for _ in range(runs)]
    ratio = statistics.median(ours.seconds / theirs.seconds for theirs, ours in pairs)
    return Compared(*map(_middle, zip(*pairs, strict=True)), ratio)
