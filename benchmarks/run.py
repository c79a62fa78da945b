"""The benchmark. It prints the tables in docs/speed.md."""

import argparse
import compileall
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tabulate import tabulate

import honcho_audit
from benchmarks import dataset, growth, ratios, stores
from benchmarks.measure import AUDIT, in_turns, median, once
from honcho_audit.sources.database.dsn import parse_dsn
from honcho_audit.sources.demo.story import founding_case
from tests.clusters import cluster, installations
from tests.servers import Database

PARTS = [
    "commands",
    "why",
    "facts",
    "shapes",
    "long",
    "users",
    "memory",
    "dump",
    "startup",
    "transcripts",
]
SHAPES = ("3.0", "3.6")
LIBRARIES = "import typer, pydantic.main, rich.console, psycopg, sqlalchemy.dialects.postgresql"


def database_for(admin, shape, size, people=20):
    """One that an earlier run left on a server named by --dsn is used again."""
    name = f"bench_{shape.replace('.', '_')}_{size}" + "_alone" * (people == 1)
    if not admin.sql("SELECT 1 FROM pg_database WHERE datname = %s", [name]):
        print(f"Building {name}", file=sys.stderr)
        with admin.connect(autocommit=True) as connection:
            connection.execute("DROP DATABASE IF EXISTS bench_unfinished")
            connection.execute("CREATE DATABASE bench_unfinished")
            dataset.build(admin.changed(dbname="bench_unfinished"), shape, size, people)
            connection.execute(f"ALTER DATABASE bench_unfinished RENAME TO {name}")
    return admin.changed(dbname=name)


def dump_rows(admin, database, binaries, folder):
    path = folder / "bench.dump"
    once([binaries / "pg_dump", "-Fc", "-Z1", "-d", database.dsn, "-f", path])
    ours = once([AUDIT, "drawers", "--dump", path])
    with admin.scratch() as target:
        restore = once([binaries / "pg_restore", "-d", target.dsn, path])
    name = database.keywords["dbname"]
    return [[f"drawers --dump of {name}", ours], ["pg_restore of the same file", restore]]


def memory_rows(admin, runs):
    def timed(database, *words):
        return median([AUDIT, *words, "--dsn", database.dsn, "--as-of", "latest"], runs)

    rows, replays = [], []
    for observations in (2_000, 20_000):
        # Ten messages give three observations about the person.
        database = database_for(admin, "3.0", observations // 3 * 10, people=1)
        drawer = f"a drawer of {observations:,}"
        replay = timed(database, "recall", "--replay", "--reader", "hermes:person-a")
        replays.append([f"recall --replay, {drawer}", replay])
        rows.append([f"memory, {drawer}", timed(database, "memory", "person-a")])
    # The messages are 8 seconds apart, so an hour of them is a busy person's day.
    digest = timed(database, "memory", "person-a", "--since", "1h")
    large = database_for(admin, "3.0", 333_330, people=1)
    reviews = [
        [f"{command}, a drawer of 133,000", timed(large, command, "person-a")]
        for command in ("memory", "review")
    ]
    return [*rows, ["the same, --since 1h (135 new)", digest], *replays, *reviews]


def startup_rows(admin):
    with admin.scratch() as small:
        small.load(founding_case().dump())
        audit = median([AUDIT, "drawers", "--dsn", small.dsn], 11, codes=(1,))
    bare = median([sys.executable, "-c", LIBRARIES], 11)
    typer = in_turns([sys.executable, "-c", "import typer, rich.console"], [AUDIT, "--help"], 11)
    return [
        ["drawers on the demo's rows", audit],
        ["importing its libraries", bare],
        ["--help", typer.ours],
        ["importing typer and rich.console", typer.theirs],
    ]


def transcript_rows(admin, megabytes):
    rows, size = [], f"{megabytes:,} MB"
    trace = ["trace", dataset.RARE_NUMBER, "--also"]
    with admin.scratch() as database, admin.scratch() as brain:
        database.load(founding_case().dump())
        for name, write in stores.WRITERS.items():
            with tempfile.TemporaryDirectory() as folder:
                write(Path(folder), megabytes)
                for words in (trace, ["capture"]):
                    result = once([AUDIT, *words, folder, "--dsn", database.dsn], codes=(1,))
                    rows.append([f"{words[0]}, {size} of {name}", result])
        stores.fill_gbrain(brain, megabytes)
        result = once([AUDIT, *trace, brain.dsn, "--dsn", database.dsn], codes=(1,))
    return [*rows, [f"trace, {size} of GBrain", result]]


def tables(options, admin, binaries, folder):
    parts, sizes, runs = options.parts, options.sizes, options.runs
    if "commands" in parts:
        cases = [("3.0", sizes[0]), *((shape, sizes[-1]) for shape in SHAPES)]
        databases = {case: database_for(admin, *case) for case in cases}
        results = {k: ratios.against_psql(db.dsn, binaries, runs) for k, db in databases.items()}
        yield ratios.command_table(results, sizes)
    if "why" in parts:
        cases = [("3.0", sizes[0]), *((shape, sizes[-1]) for shape in SHAPES)]
        databases = {case: database_for(admin, *case) for case in cases}
        yield ratios.why_table(databases, binaries, folder, runs, log_megabytes=100)
    if "facts" in parts:
        yield ratios.facts_table(database_for(admin, "3.0", sizes[-1]).dsn, folder, runs)
    if options.other_data:
        yield ratios.other_data_table(*options.other_data, binaries, runs)
    if options.against:
        largest = {shape: database_for(admin, shape, sizes[-1]) for shape in SHAPES}
        yield ratios.release_table(largest, options.against, runs)
    if "shapes" in parts:
        yield growth.growth_table(admin, folder, options.shape_size, runs)
    if "long" in parts:
        yield growth.long_messages_table(admin, folder, runs)
    if "users" in parts:
        yield growth.users_table(admin, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dsn", help="a scratch en_US.utf8 server on which to keep the databases")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--runs", type=int, default=3, help="of which the median counts")
    parser.add_argument("--against", type=Path, help="another release's audit, to compare with")
    parser.add_argument(
        "--other-data",
        nargs=4,
        metavar=("URL", "AS_OF", "NUMBER", "WORD"),
        help="a database that was filled in another way, its last day, and two rare texts in it",
    )
    parser.add_argument("--megabytes", type=int, default=1000, help="of each other store")
    parser.add_argument("--dump-size", type=int, help="default: the largest")
    parser.add_argument("--shape-size", type=int, default=200, help="messages, then ten times that")
    parser.add_argument("--parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    options = parser.parse_args()
    # An installed package has its bytecode; an editable one may not.
    compileall.compile_dir(Path(honcho_audit.__file__).parent, quiet=1)
    if not (found := installations()):
        raise SystemExit("No Postgres was found: set HONCHO_AUDIT_TEST_POSTGRES to its bin folder.")
    binaries = found[min(found)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if options.dsn:
            admin = Database(parse_dsn(options.dsn, "--dsn").keywords)
        else:
            admin = stack.enter_context(cluster(binaries, "max_wal_size=8GB")).admin
        for table in tables(options, admin, binaries, folder):
            print(table, end="\n\n", flush=True)
        rows = startup_rows(admin) if "startup" in options.parts else []
        rows += memory_rows(admin, options.runs) if "memory" in options.parts else []
        if "dump" in options.parts:
            database = database_for(admin, "3.0", options.dump_size or options.sizes[-1])
            rows += dump_rows(admin, database, binaries, folder)
        rows += transcript_rows(admin, options.megabytes) if "transcripts" in options.parts else []
        cells = [
            [name, f"{result.seconds:.2f}", f"{result.megabytes:.0f}"] for name, result in rows
        ]
        if cells:
            print(tabulate(cells, ["Run", "s", "MB"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
