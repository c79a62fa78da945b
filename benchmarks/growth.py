"""What ten times the rows cost on each shape, and the memory that 20,000 users take."""

import contextlib
import os
import pkgutil
import shutil
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from multiprocessing import get_context
from pathlib import Path

from tabulate import tabulate

import honcho_audit
from benchmarks import shapes
from benchmarks.measure import AUDIT, once
from honcho_audit.cli.main import run

USERS = 20_000
# These shapes have no vectors, so a replay ends INCOMPLETE once it has found its prompts.
_CODES = {"recall --replay": (3,)}


def _timed(words):
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        started = time.perf_counter()
        return run(list(map(str, words))), time.perf_counter() - started


def _seconds(name, words, folder):
    """In a fork, which has the imports and none of the caches. Start-up would hide any growth."""
    shutil.rmtree(folder / "export", ignore_errors=True)
    with ProcessPoolExecutor(1, get_context("fork")) as child:
        code, seconds = child.submit(_timed, words).result()
    if code not in _CODES.get(name, (0, 1)):
        raise SystemExit(f"{name} exited with {code}")
    return seconds


def _times(admin, folder, release, shape, messages, runs):
    times = {}
    with admin.scratch() as database:
        shapes.build(database, release, shape, messages)
        for state in ("stale", "fresh"):
            for name, words in shapes.commands(database, folder).items():
                measured = (_seconds(name, words, folder) for _ in range(runs))
                times[state, name] = statistics.median(measured)
            database.sql("ANALYZE")
    return times


def growth_table(admin, folder, messages, runs):
    for module in pkgutil.walk_packages(honcho_audit.__path__, "honcho_audit."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    ratios = {shape: [] for shape in shapes.SHAPES}
    for shape, release in product(shapes.SHAPES, ("3.0", "3.6")):
        small, large = (
            _times(admin, folder, release, shape, size, runs) for size in (messages, 10 * messages)
        )
        ratios[shape] += [(large[key] / small[key], large[key], release, *key) for key in large]
        print(shape, release, max(ratios[shape]), file=sys.stderr)
    rows = []
    for shape, found in ratios.items():
        worst, seconds, release, state, name = max(found)
        middle = statistics.median(ratio for ratio, *_ in found)
        rows.append([shape, middle, worst, f"{name} ({release}, {state})", seconds])
    headers = ["Shape", "Median", "Worst", "Worst case", "s"]
    return tabulate(rows, headers, "github", floatfmt=".1f")


def users_table(admin, folder):
    with admin.scratch() as database:
        shapes.build(database, "3.0", "many users", 4 * USERS)
        shutil.rmtree(folder / "export", ignore_errors=True)
        results = {
            name: once([AUDIT, *words], _CODES.get(name, (0, 1)))
            for name, words in shapes.commands(database, folder).items()
            if "--limit 0" not in name
        }
    rows = [[name, result.seconds, result.megabytes] for name, result in results.items()]
    return tabulate(rows, [f"At {USERS:,} users", "s", "MB"], "github", floatfmt=("", ".1f", ".0f"))
