"""What ten times the rows cost on each shape, and what long messages and 20,000 users cost."""

import contextlib
import os
import shutil
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

from tabulate import tabulate

from benchmarks import shapes
from benchmarks.measure import AUDIT, median, once
from honcho_audit.cli.main import run

USERS = 20_000
RELEASES = ("3.0", "3.6")
_READ_TEXT = ("check", "trace 0.8537", "trace redeploy", "trace when-is-glaze-due", "pipeline")
# These shapes have no vectors, so a replay ends INCOMPLETE once it has found its prompts.
_CODES = {"recall --replay": (3,)}


def _timed(words):
    with Path(os.devnull).open("w") as nowhere, contextlib.redirect_stdout(nowhere):
        started = time.perf_counter()
        return run(list(map(str, words))), time.perf_counter() - started


def _seconds(name, words, folder):
    """In a fork of a process that is warmed up, since start-up would hide any growth."""
    shutil.rmtree(folder / "export", ignore_errors=True)
    with ProcessPoolExecutor(1, get_context("fork")) as child:
        code, seconds = child.submit(_timed, words).result()
    if code not in _CODES.get(name, (0, 1)):
        raise SystemExit(f"{name} exited with {code}")
    return seconds


def _times(admin, folder, release, shape, messages, runs):
    times = {}
    with admin.scratch() as database:
        shapes.build(database, release, shapes.SHAPES[shape], messages)
        for state in ("stale", "fresh"):
            for name, words in shapes.commands(database, folder).items():
                measured = (_seconds(name, words, folder) for _ in range(runs))
                times[state, name] = statistics.median(measured)
            database.sql("ANALYZE")
    return times


def _warm_up(admin, folder):
    """Imports and compiles what every run needs, on too few rows to be of use to a cache."""
    with admin.scratch() as database:
        shapes.build(database, "3.6", shapes.SHAPES["one session"], 10)
        for words in shapes.commands(database, folder).values():
            _timed(words)


def _ratios(admin, folder, shape, release, messages, runs):
    (folder := folder / f"{shape} {release}").mkdir()
    small, large = (_times(admin, folder, release, shape, n * messages, runs) for n in (1, 10))
    found = [(large[key] / small[key], large[key], release, *key) for key in large]
    print(shape, sorted(found)[-3:], file=sys.stderr)
    return found


def growth_table(admin, folder, messages, runs):
    _warm_up(admin, folder)
    # At these sizes a run keeps one core busy.
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        cases = {
            case: pool.submit(_ratios, admin, folder, *case, messages, runs)
            for case in product(shapes.SHAPES, RELEASES)
        }
    rows = []
    for shape in shapes.SHAPES:
        found = [ratio for release in RELEASES for ratio in cases[shape, release].result()]
        worst, seconds, release, state, name = max(found)
        middle = statistics.median(ratio for ratio, *_ in found)
        rows.append([shape, middle, worst, f"{name} ({release}, {state})", seconds])
    headers = ["Shape", "Median", "Worst", "Worst case", "s"]
    return tabulate(rows, headers, "github", floatfmt=".1f")


def long_messages_table(admin, folder, runs):
    rows = {name: [name] for name in _READ_TEXT}
    for shape in (shapes.SHORT_REPLIES, shapes.SHAPES["long replies"]):
        with admin.scratch() as database:
            shapes.build(database, "3.0", shape, 10_000)
            database.sql("ANALYZE")
            ((size,),) = database.sql("SELECT sum(octet_length(content)) FROM messages")
            commands = shapes.commands(database, folder)
            for name, row in rows.items():
                row.append(median([AUDIT, *commands[name]], runs, (0, 1)).seconds / size * 1e6)
    headers = ["Seconds per MB", "Short replies", "Long replies"]
    return tabulate(rows.values(), headers, "github", floatfmt=".2f")


def users_table(admin, folder):
    with admin.scratch() as database:
        shapes.build(database, "3.0", shapes.SHAPES["many users"], 4 * USERS)
        shutil.rmtree(folder / "export", ignore_errors=True)
        results = {
            name: once([AUDIT, *words], _CODES.get(name, (0, 1)))
            for name, words in shapes.commands(database, folder).items()
            if "--limit 0" not in name
        }
    rows = [[name, result.seconds, result.megabytes] for name, result in results.items()]
    return tabulate(rows, [f"At {USERS:,} users", "s", "MB"], "github", floatfmt=("", ".1f", ".0f"))
