"""Commands beside a yardstick: psql's two queries, one expected fact, or another release."""

import statistics
import sys

from tabulate import tabulate

from benchmarks import dataset
from benchmarks.logs import write_log
from benchmarks.measure import AUDIT, in_turns

TRACES = {
    "trace, rare number": dataset.RARE_NUMBER,
    "trace, rare Korean word": dataset.RARE_KOREAN,
    "trace, rare Latin word": dataset.RARE_LATIN,
    "trace, word in a fifth": dataset.COMMON_WORD,
}
CHECKS = {line: line.split() for line in ("check", "check --since 1d")}
COMMANDS = {
    **{name: ["trace", text] for name, text in TRACES.items()},
    **{f"trace, closest in {name}": ["trace", text] for name, text in dataset.DESCRIPTIONS.items()},
    **{name: [name] for name in ("drawers", "config")},
    **CHECKS,
}


def _audit(dsn, *words, as_of="latest", program=AUDIT):
    return [program, *words, "--dsn", dsn, "--as-of", as_of]


def against_psql(dsn, binaries, runs, commands=COMMANDS, text=dataset.RARE_NUMBER, as_of="latest"):
    tables = ("messages", "documents")
    queries = [f"-cSELECT id FROM {table} WHERE content ILIKE '%{text}%'" for table in tables]
    results = {}
    for name, words in commands.items():
        psql = [binaries / "psql", "-X", "-d", dsn, *queries]
        results[name] = in_turns(psql, _audit(dsn, *words, as_of=as_of), runs)
        print(name, results[name], file=sys.stderr)
    return results


def _psql_seconds(results):
    return statistics.median(result.theirs.seconds for result in results.values())


def command_table(results, sizes):
    old, new, small = results["3.0", sizes[-1]], results["3.6", sizes[-1]], results["3.0", sizes[0]]
    psql = [_psql_seconds(old), 1, _psql_seconds(new), 1, _psql_seconds(small), None]
    rows = [["psql, two ILIKE queries", *psql]]
    rows += [
        [
            *(name, old[name].ours.seconds, old[name].ratio),
            *(new[name].ours.seconds, new[name].ratio),
            small[name].ours.seconds,
            max(old[name].ours.megabytes, new[name].ours.megabytes),
        ]
        for name in old
    ]
    headers = ["Command", "3.0, s", "Of psql", "3.6, s", "Of psql", f"{sizes[0]:,}, s", "MB"]
    return tabulate(rows, headers, "github", floatfmt=("", *[".1f"] * 5, ".0f"))


def other_data_table(dsn, as_of, number, word, binaries, runs):
    commands = {f"trace {text}": ["trace", text] for text in (number, word)} | CHECKS
    results = against_psql(dsn, binaries, runs, commands, number, as_of)
    rows = [[n, r.theirs.seconds, r.ours.seconds, r.ratio] for n, r in results.items()]
    return tabulate(rows, ["Command", "psql, s", "s", "Of psql"], "github", floatfmt=".2f")


def why_table(databases, binaries, folder, runs, log_megabytes):
    """The log grows with the rows."""
    rows, most = [], max(size for _, size in databases)
    for (shape, size), database in databases.items():
        log = write_log(folder / "honcho.log", log_megabytes * size / most)
        bare = ["why", "--from", log]
        commands = {"why": bare, "why WORDS": [*bare, dataset.DESCRIPTIONS["English"]]}
        for name, result in against_psql(database.dsn, binaries, runs, commands).items():
            ours, label = result.ours, f"{name}, {size:,} messages on {shape}"
            rows.append([label, result.theirs.seconds, ours.seconds, result.ratio, ours.megabytes])
    headers = ["Command", "psql, s", "s", "Of psql", "MB"]
    return tabulate(rows, headers, "github", floatfmt=("", ".2f", ".2f", ".2f", ".0f"))


def facts_table(dsn, folder, runs):
    def expecting(facts, absent):
        path = folder / f"{len(facts)} {absent}.toml"
        path.write_text("".join(f'[[expect]]\ntext = "{f}"\nabsent = {absent}\n' for f in facts))
        return _audit(dsn, "check", "--only", "expected-fact", "--settings", path)

    rows = []
    for name, facts, absent in (
        ("Expected numbers", dataset.NUMBER_FACTS, "false"),
        ("Absent words", dataset.WORD_FACTS, "true"),
    ):
        result = in_turns(expecting(facts[:1], absent), expecting(facts, absent), runs, (0, 1))
        rows.append([name, result.theirs.seconds, result.ours.seconds, result.ratio])
    return tabulate(rows, ["Facts", "1, s", "50, s", "Ratio"], "github", floatfmt=".1f")


def release_table(databases, other, runs):
    rows = []
    for shape, database in databases.items():
        for name, words in COMMANDS.items():
            theirs, ours = (_audit(database.dsn, *words, program=p) for p in (other, AUDIT))
            result = in_turns(theirs, ours, runs, (0, 1))
            rows.append([name, shape, result.theirs.seconds, result.ours.seconds, result.ratio])
    headers = ["Command", "Schema", "Other, s", "This, s", "Ratio"]
    return tabulate(rows, headers, "github", floatfmt=".2f", disable_numparse=[1])
