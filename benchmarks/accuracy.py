"""The accuracy benchmark. It prints the tables in docs/accuracy.md."""

import argparse
import io
import json
import tempfile
from contextlib import redirect_stdout
from functools import cached_property
from pathlib import Path

from tabulate import tabulate

from honcho_audit.cli.main import run
from honcho_audit.sources.database.dump_file import open_dump
from tests.corpus import FOLDER
from tests.servers import default_server


class Trial:
    """One labelled database. A measure is a list with True for each case that came out right."""

    def __init__(self, database, answers):
        self.database, self.answers = database, answers

    def audit(self, *words):
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
            code = run([words[0], "--json", "--dsn", self.database.dsn, *words[1:]])
            output.seek(0)
        assert code in (0, 1), words
        return json.load(output)

    def trace(self, case, text):
        return self.audit("trace", "-w", case["workspace"], "--", text)

    def trace_observation(self, case, content):
        return self.audit("trace", f"--id={self.exported[case['workspace'], content]['id']}")

    def cases(self, key):
        return self.answers.get(key, [])

    @cached_property
    def exported(self):
        with tempfile.TemporaryDirectory() as folder:
            self.audit("export", folder, "--format", "jsonl", "--reveal")
            files = sorted(Path(folder).glob("*.jsonl"))
            rows = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
        return {(row["workspace"], row["content"]): row for row in rows}

    @cached_property
    def phrases(self):
        """Each case, its trace, and the texts that its message became."""
        found = []
        for case in self.cases("phrases"):
            trace = self.trace(case, case["phrase"])
            (message,) = (m for m in trace["messages"] if m["public_id"] == case["message"])
            found.append((case, trace, [row["content"] for row in message["became"]]))
        return found

    @cached_property
    def sound_traces(self):
        """Of every third observation that has a source and was never corrected."""
        outdated = {content for case in self.cases("stale") for content in case["older"]}
        cases = [case for case in self.cases("sources") if case["observation"] not in outdated]
        return [self.trace_observation(case, case["observation"]) for case in cases[::3]]

    def right_source(self):
        return [
            self.exported[case["workspace"], case["observation"]]["source_message"]
            in case["messages"]
            for case in self.cases("sources")
        ]

    def kept_first(self):
        return [_any_in(became[:1], c["kept_as"]) for c, _, became in self.phrases if c["kept_as"]]

    def kept_among(self):
        return [_any_in(became, c["kept_as"]) for c, _, became in self.phrases if c["kept_as"]]

    def kept_not_lost(self):
        return [trace["likely_verdict"] != "lost" for c, trace, _ in self.phrases if c["kept_as"]]

    def barren_empty(self):
        fruitful = {message for case in self.cases("sources") for message in case["messages"]}
        return [not became for case, _, became in self.phrases if case["message"] not in fruitful]

    def among_closest(self):
        def finds(case):
            trace = self.trace(case, case.get("typed") or case["question"])
            return case["message"] in [m["public_id"] for m in trace["closest"] + trace["messages"]]

        return list(map(finds, self.cases("phrases") + self.cases("questions")))

    def correction_shown(self):
        def shows(case):
            later = self.trace_observation(case, case["older"][0])["later"]
            return _any_in([row["content"] for row in later], case["newer"])

        return list(map(shows, self.cases("stale")))

    def nothing_later(self):
        return [not trace["later"] for trace in self.sound_traces]

    def _doubted(self, key):
        traces = (self.trace_observation(case, case["observation"]) for case in self.cases(key))
        return list(map(_has_doubt, traces))

    def invented_doubted(self):
        return self._doubted("invented")

    def misattributed_doubted(self):
        return self._doubted("misattributed")

    def sound_undoubted(self):
        return [not _has_doubt(trace) for trace in self.sound_traces]

    @cached_property
    def _memories(self):
        workspaces = {case["workspace"] for case in self.cases("sources")}
        return {name: self.audit("memory", "-w", name, "--limit", "0") for name in workspaces}

    def _leads(self, case, name):
        return self._memories[case["workspace"]][name]

    def _repeated(self, case):
        """Whether two of its observations are in one group."""
        groups = ({o["content"] for o in r["observations"]} for r in self._leads(case, "repeats"))
        return any(len(group.intersection(case["observations"])) > 1 for group in groups)

    def _among_doubts(self, key):
        return [
            any(
                d["observation"]["content"] == case["observation"]
                for d in self._leads(case, "doubts")[:25]
            )
            for case in self.cases(key)
        ]

    def changes_listed(self):
        return [
            any(
                row["older"]["content"] in case["older"]
                and row["newer"]["content"] in case["newer"]
                for row in self._leads(case, "changes")[:20]
            )
            for case in self.cases("stale")
        ]

    def repeats_listed(self):
        return list(map(self._repeated, self.cases("repeats")))

    def look_alikes_apart(self):
        return [not self._repeated(case) for case in self.cases("not_stale")]

    def misattributed_listed(self):
        return self._among_doubts("misattributed")

    def invented_listed(self):
        return self._among_doubts("invented")

    def list_lengths(self):
        """For each workspace: its changes, repeats and doubts."""
        return {
            name: [len(memory[key]) for key in ("changes", "repeats", "doubts")]
            for name, memory in sorted(self._memories.items())
        }


MEMORY_MEASURES = {
    "Changed value: among the first 20 changes": Trial.changes_listed,
    "Repeated fact: in a group": Trial.repeats_listed,
    "Look-alike pair: not called a repeat": Trial.look_alikes_apart,
    "Another speaker's words: among the first 25 doubts": Trial.misattributed_listed,
    "Invented observation: among the first 25 doubts": Trial.invented_listed,
}
MEASURES = {
    "Right source message": Trial.right_source,
    "Kept phrase: its observation is first in `became`": Trial.kept_first,
    "Kept phrase: it is among `became`": Trial.kept_among,
    "Kept phrase: not called probably lost": Trial.kept_not_lost,
    "Message that gave nothing: `became` is empty": Trial.barren_empty,
    "Description: its message is among the closest five": Trial.among_closest,
    "Old value: its correction is in `later`": Trial.correction_shown,
    "Uncorrected observation: `later` is empty": Trial.nothing_later,
    "Invented observation: doubted": Trial.invented_doubted,
    "Another speaker's words: doubted": Trial.misattributed_doubted,
    "Sound observation: not doubted": Trial.sound_undoubted,
}


def _any_in(texts, wanted):
    return not set(texts).isdisjoint(wanted)


def _has_doubt(trace):
    return any(row["doubt"] for row in trace["observations"])


def load_trial(database, path, *, vectors=True):
    answers = json.loads(path.read_text(encoding="utf-8"))
    with open_dump(path.with_name(answers["dump"])) as dump:
        database.load(dump.read())
    for table in () if vectors else ("documents", "message_embeddings"):
        database.sql(f"UPDATE {table} SET embedding = NULL")
    return Trial(database, answers)


def _share(results):
    return f"{sum(results) / len(results):.2f} ({sum(results)}/{len(results)})" if results else ""


def _shares(trial, measures):
    return [_share(measure(trial)) for measure in measures.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", nargs="*", type=Path, help="NAME.expected.json, beside its dump")
    parser.add_argument("--words-only", action="store_true", help="also with the vectors removed")
    parser.add_argument("--memory", action="store_true", help="only the table of `audit memory`")
    options = parser.parse_args()
    paths = options.answers or sorted(FOLDER.glob("meaning/*.expected.json"))
    if not paths:
        raise SystemExit(f"{FOLDER}/meaning has no answers: set HONCHO_AUDIT_TEST_CORPUS.")
    columns = {"Measure": list(MEASURES)}
    memory = {"Measure": [*MEMORY_MEASURES, "Changes/repeats/doubts listed"]}
    with default_server() as server:
        for vectors in (True, False) if options.words_only else (True,):
            for path in paths:
                title = path.name.removesuffix(".expected.json") + ("" if vectors else ", words")
                with server.scratch() as database:
                    trial = load_trial(database, path, vectors=vectors)
                    lengths = (
                        f"{k} {'/'.join(map(str, v))}" for k, v in trial.list_lengths().items()
                    )
                    memory[title] = [*_shares(trial, MEMORY_MEASURES), ", ".join(lengths)]
                    columns[title] = [] if options.memory else _shares(trial, MEASURES)
    for table in [memory] if options.memory else [columns, memory]:
        print(tabulate(table, "keys", "github"), end="\n\n")


if __name__ == "__main__":
    main()
