"""The benchmark. It prints the tables in docs/speed.md."""

import argparse
import compileall
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tabulate import tabulate

import honcho_audit
from benchmarks import dataset, growth, stores
from benchmarks.measure import AUDIT, median, once
from honcho_audit.sources.database.dsn import parse_dsn
from honcho_audit.sources.demo.story import founding_case
from tests.clusters import cluster, installations
from tests.servers import Database

PARTS = ["commands", "shapes", "users", "memory", "dump", "startup", "transcripts"]
SHAPES = ("3.0", "3.6")
TRACES = {
    "trace, rare number": dataset.RARE_NUMBER,
    "trace, rare Korean word": dataset.RARE_KOREAN,
    "trace, rare Latin word": dataset.RARE_LATIN,
    "trace, word in a fifth": dataset.COMMON_WORD,
}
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


def commands(folder):
    named = {name: ["trace", text] for name, text in TRACES.items()}
    named |= {f"trace, closest in {k}": ["trace", v] for k, v in dataset.DESCRIPTIONS.items()}
    named |= {name: [name] for name in ("drawers", "config", "check")}
    for name, facts, absent in (
        ("1 expected number", dataset.NUMBER_FACTS[:1], "false"),
        ("50 expected numbers", dataset.NUMBER_FACTS, "false"),
        ("1 absent word", dataset.WORD_FACTS[:1], "true"),
        ("50 absent words", dataset.WORD_FACTS, "true"),
    ):
        path = folder / f"{name}.toml"
        path.write_text("".join(f'[[expect]]\ntext = "{f}"\nabsent = {absent}\n' for f in facts))
        named[name] = ["check", "--only", "expected-fact", "--settings", path]
    return named


def time_commands(database, binaries, folder, runs):
    def ilike(text):
        queries = [
            f"-cSELECT id FROM {t} WHERE content ILIKE '%{text}%'"
            for t in ("messages", "documents")
        ]
        return median([binaries / "psql", "-X", "-d", database.dsn, *queries], 3)

    results = {"psql, two ILIKE queries": ilike(dataset.RARE_NUMBER)}
    for name, words in commands(folder).items():
        command = [AUDIT, *words, "--dsn", database.dsn, "--as-of", "latest"]
        repeats = runs if name.startswith(("trace", "check")) else 1
        results[name] = median(command, repeats, codes=(0, 1))
        print(
            f"{database.keywords['dbname']}: {name}: {results[name].seconds:.2f}", file=sys.stderr
        )
    return results


def command_table(results, sizes):
    large, small = (results["3.0", size] for size in (sizes[-1], sizes[0]))
    rows = []
    for name, result in large.items():
        base = name.replace("50", "1").removesuffix("s") if "50" in name else next(iter(large))
        later = results["3.6", sizes[-1]][name]
        ratio = f"{result.seconds / large[base].seconds:.2f}" + " of one" * ("50" in name)
        growth = result.seconds / small[name].seconds
        rows.append(
            [
                name,
                result.seconds,
                ratio,
                later.seconds,
                growth,
                max(result.megabytes, later.megabytes),
            ]
        )
    headers = ["Command", "3.0, s", "Of psql", "3.6, s", f"Times {sizes[0]:,}", "MB"]
    return tabulate(
        rows, headers, "github", floatfmt=("", ".2f", "", ".2f", ".1f", ".0f"), disable_numparse=[2]
    )


def comparison_table(databases, other, runs):
    """The two take turns, so that a change in the machine's load meets both."""
    rows = []
    for shape, database in databases.items():
        for name, text in TRACES.items():
            words = ["trace", text, "--dsn", database.dsn, "--as-of", "latest"]
            pairs = [
                [once([audit, *words], (0, 1)).seconds for audit in (other, AUDIT)]
                for _ in range(runs)
            ]
            ratio = statistics.median(ours / theirs for theirs, ours in pairs)
            rows.append([name, shape, *map(statistics.median, zip(*pairs, strict=True)), ratio])
    headers = ["Command", "Schema", "Other, s", "This, s", "Ratio"]
    return tabulate(rows, headers, "github", floatfmt=".2f", disable_numparse=[1])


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
    return [*rows, ["the same, --since 1h (135 new)", digest], *replays]


def startup_rows(admin):
    with admin.scratch() as small:
        small.load(founding_case().dump())
        audit = median([AUDIT, "drawers", "--dsn", small.dsn], 11, codes=(1,))
    bare = median([sys.executable, "-c", LIBRARIES], 11)
    return [["drawers on the demo's rows", audit], ["importing its libraries", bare]]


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dsn", help="a scratch en_US.utf8 server on which to keep the databases")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--runs", type=int, default=3, help="for the traces and check")
    parser.add_argument("--against", type=Path, help="another release's audit, to compare traces")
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
        if "commands" in options.parts:
            databases = {(s, n): database_for(admin, s, n) for n in options.sizes for s in SHAPES}
            results = {
                k: time_commands(db, binaries, folder, options.runs) for k, db in databases.items()
            }
            print(command_table(results, options.sizes), end="\n\n", flush=True)
        if options.against:
            largest = {s: database_for(admin, s, options.sizes[-1]) for s in SHAPES}
            print(comparison_table(largest, options.against, options.runs), end="\n\n", flush=True)
        if "shapes" in options.parts:
            table = growth.growth_table(admin, folder, options.shape_size, options.runs)
            print(table, end="\n\n", flush=True)
        if "users" in options.parts:
            print(growth.users_table(admin, folder), end="\n\n", flush=True)
        rows = startup_rows(admin) if "startup" in options.parts else []
        rows += memory_rows(admin, options.runs) if "memory" in options.parts else []
        if "dump" in options.parts:
            database = database_for(admin, "3.0", options.dump_size or options.sizes[-1])
            rows += dump_rows(admin, database, binaries, folder)
        rows += transcript_rows(admin, options.megabytes) if "transcripts" in options.parts else []
        cells = [
            [name, f"{result.seconds:.2f}", f"{result.megabytes:.0f}"] for name, result in rows
        ]
        print(tabulate(cells, ["Run", "s", "MB"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
