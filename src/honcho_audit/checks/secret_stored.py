from collections import Counter

from ..analysis import Audit
from ..analysis.secrets import Leak, StoredRow, leaks_of
from ..findings import Check, Extent, Finding, Found, Private
from ..records import grouped
from ..states import Severity, Stage
from ..text import command, listed, tallied
from ..text.credential_values import Certainty

CHECK = Check(
    "secret-stored",
    24,
    Stage.CAPTURE,
    Severity.ERROR,
    heuristic=True,
    expects="no credential is stored",
)

# A longer command could not be pasted.
MOST_IDS = 100
_FIXED_IN_PLACE = ("message", "observation")
_ACCEPT = "Once it is rotated, `audit check --write-baseline FILE` accepts this leak and no other."


def find(audit: Audit) -> Found:
    for workspace, leaks in sorted(grouped(leaks_of(audit), lambda k: k.row.workspace).items()):
        yield _finding(workspace, leaks)


def _finding(workspace: str, leaks: list[Leak]) -> Finding:
    # The newest first, since that is the one that a baseline does not know.
    leaks = sorted(leaks, key=lambda leak: _order(leak.row))
    rows = list(dict.fromkeys(leak.row for leak in leaks))
    places = Counter(row.place for row in rows)
    by_value = grouped(leaks, lambda leak: leak.value).values()
    is_sure = any(leak.certainty is Certainty.SURE for leak in leaks)
    kinds = listed(sorted({leak.kind for leak in leaks}))
    more = ["grep", "--in=cards,summaries", "--regex", "^"]
    if rows[0].place in _FIXED_IN_PLACE:
        more = ["trace", f"--id={rows[0].id}"]
    return CHECK.finding(
        workspace,
        ["credentials"],
        f"Credentials ({kinds}) {'are' if is_sure else 'may be'} stored in "
        f"{tallied(dict(sorted(places.items())))}.",
        len(rows),
        severity=Severity.ERROR if is_sure else Severity.WARNING,
        rows=map(_evidence, rows),
        fix=_fix(workspace, rows, [row_id for same in by_value for row_id in _ids_to_forget(same)]),
        more=more,
        extent=Extent(rows=[_names_of(same) for same in by_value], by_count=False),
    )


def _order(row: StoredRow) -> tuple[bool, float, str]:
    is_unnamed = row.place not in _FIXED_IN_PLACE
    return is_unnamed, -row.created_at.timestamp() if row.created_at else 0, row.id or row.holder


def _evidence(row: StoredRow) -> tuple[str, str]:
    if row.place in _FIXED_IN_PLACE:
        return row.place, row.id or ""
    return "", f"{row.place.removesuffix(' line')} of {row.holder}"


def _names_of(same: list[Leak]) -> list[str]:
    """A leak is the one that was accepted if any of its rows is. A card or summary is rewritten."""
    names: list[str] = [leak.row.id or "" for leak in same if leak.row.place in _FIXED_IN_PLACE]
    if len(names) < len(same):
        names.append(Private(same[0].value))
    return names


def _ids_to_forget(same: list[Leak]) -> list[str]:
    """A plan follows a sure credential from any row that shows it to be one, and others not."""
    named = [leak for leak in same if leak.row.id]
    if telling := [leak for leak in named if leak.is_evident and leak.certainty is Certainty.SURE]:
        return [telling[0].row.id or ""]
    removable = [leak for leak in named if leak.row.place != "message"]
    return [leak.row.id or "" for leak in removable or named[:1]]


def _fix(workspace: str, rows: list[StoredRow], ids: list[str]) -> str:
    ids = list(dict.fromkeys(ids))
    opening = "Rotate it first, and have the client redact what it saves."
    if not ids:
        return f"{opening} No drawer or card has it, and no route removes the rest. {_ACCEPT}"
    forget = command("plan", *(f"--forget-id={i}" for i in ids[:MOST_IDS]), workspace=workspace)
    if all(row.place == "message" or row.id is None for row in rows):
        return (
            f"{opening} No drawer or card has it. {_ACCEPT} A message goes only with its whole "
            f"session; for that cost: {forget}"
        )
    part = f"the newest {MOST_IDS} (then check again)" if ids[MOST_IDS:] else "it"
    return (
        f"{opening} {_ACCEPT} For a script that takes {part} out of drawers and cards, and leaves "
        f"other memory: {forget}"
    )
