from collections import Counter, defaultdict

from ..analysis import Audit
from ..findings import MOST_EVIDENCE, Check, Found
from ..records import Record
from ..states import Severity, Stage
from ..text import HINTS, byte_hints, find_credentials, listed, tallied

CHECK = Check("secret-stored", 24, Stage.CAPTURE, Severity.ERROR, heuristic=True)
_PUNCTUATION = ":-_='\""


class Suspect(Record):
    workspace: str
    place: str
    id: str
    content: str


def find(audit: Audit) -> Found:
    places: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, set[str]] = defaultdict(set)
    examples: dict[str, list[tuple[bool, str, str]]] = defaultdict(list)
    punctuated = [hint for hint in HINTS if set(hint) & set(_PUNCTUATION)]
    for row in audit.db.stream(
        "checks/secret_stored",
        Suspect,
        punctuation=byte_hints(_PUNCTUATION),
        punctuated_hints=byte_hints(punctuated),
        plain_hints=byte_hints(sorted(set(HINTS) - set(punctuated))),
    ):
        if found := {c.kind for c in find_credentials(row.content) if c.certain}:
            places[row.workspace][row.place] += 1
            kinds[row.workspace] |= found
            has_id = row.place in ("message", "observation")
            example = (not has_id, row.id, row.place if has_id else "")
            examples[row.workspace] = sorted([*examples[row.workspace], example])[:MOST_EVIDENCE]
    for workspace, counts in sorted(places.items()):
        has_no_id, first, _ = examples[workspace][0]
        search = ["grep", "--in=cards,summaries", "--regex", "^"]
        yield CHECK.finding(
            workspace,
            ["credentials"],
            f"Credentials ({listed(sorted(kinds[workspace]))}) are stored in "
            f"{tallied(dict(sorted(counts.items())))}.",
            counts.total(),
            rows=[(kind, row_id) for _, row_id, kind in examples[workspace]],
            more=search if has_no_id else ["trace", f"--id={first}"],
        )
