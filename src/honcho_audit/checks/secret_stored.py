from collections import Counter, defaultdict

from ..analysis import Audit
from ..findings import MOST_EVIDENCE, Check, Found
from ..records import Record
from ..states import Severity, Stage
from ..text import byte_hints, command, listed, tallied
from ..text.credentials import HINTS, LABEL_PIECE, LONG_RUN, RUN_MARKS, certain_credentials

CHECK = Check("secret-stored", 24, Stage.CAPTURE, Severity.ERROR, heuristic=True)


class Suspect(Record):
    workspace: str
    place: str
    id: str
    content: str


def _fix(places: Counter[str], forget: str) -> str:
    if places.keys().isdisjoint(("observation", "card line")):
        return (
            "Rotate it, have the client redact what it saves, and ignore this finding. No drawer "
            f"or card has it. The rest goes only with its whole session; for that cost: {forget}"
        )
    return (
        "Rotate it first, and have the client redact what it saves. For a script that takes it out "
        f"of drawers and cards, and leaves other memory: {forget}"
    )


def find(audit: Audit) -> Found:
    places: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, set[str]] = defaultdict(set)
    examples: dict[str, list[tuple[bool, str, str]]] = defaultdict(list)
    rows_with: dict[str, dict[str, str]] = defaultdict(dict)
    for row in audit.db.stream(
        "checks/secret_stored",
        Suspect,
        label=LABEL_PIECE,
        run_marks=byte_hints(RUN_MARKS),
        long_run=LONG_RUN,
        hints=byte_hints(HINTS),
    ):
        if found := certain_credentials(row.content):
            places[row.workspace][row.place] += 1
            kinds[row.workspace] |= {credential.kind for credential in found}
            has_id = row.place in ("message", "observation")
            for value in (row.content[c.start : c.end] for c in found if has_id):
                known = rows_with[row.workspace]
                known[value] = min(row.id, known.get(value, row.id))
            example = (not has_id, row.id, row.place if has_id else "")
            examples[row.workspace] = sorted([*examples[row.workspace], example])[:MOST_EVIDENCE]
    for workspace, counts in sorted(places.items()):
        has_no_id, first, _ = examples[workspace][0]
        # One row for each credential is enough, since a plan follows the value.
        ids = sorted(set(rows_with[workspace].values()))
        options = (f"--forget-id={row_id}" for row_id in ids[:MOST_EVIDENCE])
        forget = command("plan", *options, workspace=workspace)
        search = ["grep", "--in=cards,summaries", "--regex", "^"]
        yield CHECK.finding(
            workspace,
            ["credentials"],
            f"Credentials ({listed(sorted(kinds[workspace]))}) are stored in "
            f"{tallied(dict(sorted(counts.items())))}.",
            counts.total(),
            rows=[(kind, row_id) for _, row_id, kind in examples[workspace]],
            fix=_fix(counts, forget if ids else "`audit plan --forget TEXT`"),
            more=search if has_no_id else ["trace", f"--id={first}"],
        )
