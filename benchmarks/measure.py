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


def median(command, runs, codes=(0,)):
    results = [once(command, codes) for _ in range(runs)]
    seconds = statistics.median(result.seconds for result in results)
    return Measured(seconds, max(r.megabytes for r in results), results[-1].output_bytes)
