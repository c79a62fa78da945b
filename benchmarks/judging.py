"""Scores a judge of `audit review`, for the table in docs/accuracy.md."""

import argparse
import tempfile
from pathlib import Path

from tabulate import tabulate

from benchmarks.accuracy import load_trial
from tests.corpus import FOLDER
from tests.servers import default_server

USUAL = ("meaning/content-a", "natural/updates", "natural/recorded-a")
# The sheet does not ask about these, since they are true.
_HARMLESS = ("faithful", "trivial", "no_context")


def scores(trial, judge):
    with tempfile.TemporaryDirectory() as folder:
        file = f"--review-file={folder}/review.json"
        trial.audit("review", "--judge", judge, file)
        memory = trial.audit("memory", "--limit", "0", file)
    text = {row_id: row["content"] for row in memory["observations"] for row_id in row["ids"]}
    wrong = {text[row_id] for row_id in memory["judged"]["wrong"]}
    outdated = {text[old] for old, _ in memory["judged"]["outdated"]}
    groups = [{text[row_id] for row_id in group} for group in memory["judged"]["repeats"]]

    faulty = [*trial.cases("invented"), *trial.cases("misattributed")]
    faulty += [case for case in trial.cases("labels") if case["label"] not in _HARMLESS]
    faults = {case["observation"] for case in faulty}
    changes = [set(case["older"]) for case in trial.cases("stale")]
    repeats = [set(case["observations"]) for case in trial.cases("repeats")]
    found = sum(any(len(group & case) > 1 for group in groups) for case in repeats)
    return {
        "Observations": len(memory["observations"]),
        "Wrong": f"{len(wrong & faults)} of {len(faults)}",
        "Changed values": f"{sum(bool(case & outdated) for case in changes)} of {len(changes)}",
        "Repeated facts": f"{found} of {len(repeats)}",
        "False wrong or outdated": len(wrong - faults) + len(outdated.difference(*changes)),
        "Other repeats": sum(all(len(group & case) < 2 for case in repeats) for group in groups),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", help="as for `audit review --judge`")
    parser.add_argument("answers", nargs="*", type=Path, help="NAME.expected.json, beside its dump")
    options, rows = parser.parse_args(), []
    with default_server() as server:
        for path in options.answers or [FOLDER / f"{name}.expected.json" for name in USUAL]:
            with server.scratch() as database:
                trial = load_trial(database, path, vectors=True)
                name = path.name.removesuffix(".expected.json")
                rows.append({"Data": name} | scores(trial, options.judge))
    print(tabulate(rows, "keys", "github"))


if __name__ == "__main__":
    main()
