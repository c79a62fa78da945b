"""What can be judged: an observation or a card's line, each with its copies and a short label."""

import hashlib
import re
from collections.abc import Collection, Iterator
from datetime import datetime

from ...honcho import InDrawer
from ...records import Record, grouped
from ...settings.scope import UNSCOPED
from ...text import listed
from ...verdicts import VerdictsError
from ..audit import Audit

_CARD_LINE = re.compile("card-[0-9a-f]{16}(?:-[0-9a-f]{2})?|c[0-9a-f]{7}")


class SheetEntry(Record):
    id: str
    ids: list[str]
    """Of every copy."""
    workspace: str
    observed: str


class ObservationEntry(SheetEntry):
    session: str | None
    level: str
    first_message: int | None
    last_message: int | None
    """Of its batch."""
    created_at: datetime
    characters: int
    times_derived: int
    """Honcho counts the same fact from later talk here, and keeps no link to that talk."""


class ReviewedLine(InDrawer):
    id: str
    """Lasts as long as its text."""
    line_id: str
    """For --forget-id."""
    content: str


class CardEntry(SheetEntry):
    content: str
    lines: list[ReviewedLine]


def is_a_card_line(name: str) -> bool:
    return bool(_CARD_LINE.fullmatch(name))


def label_of(row_id: str) -> str:
    """Made from the id alone, so that it holds on every page and in every run."""
    letter = "c" if is_a_card_line(row_id) else "o"
    return letter + hashlib.sha256(row_id.encode()).hexdigest()[:7]


def observation_entries(audit: Audit) -> Iterator[ObservationEntry]:
    """Newest talk first."""
    return audit.db.stream("review/entries", ObservationEntry, observed=audit.scope.peer)


def card_entries(audit: Audit, about: Collection[str] | None = None) -> list[CardEntry]:
    peers = [audit.scope.peer] if audit.scope.peer else about and sorted(about)
    lines = audit.db.stream("review/card_lines", ReviewedLine, about=peers)
    alike = grouped(lines, lambda line: (line.workspace, line.observed, line.content))
    return [
        CardEntry(same[0].id, [line.id for line in same], workspace, observed, content, same)
        for (workspace, observed, content), same in alike.items()
    ]


def entries_with(audit: Audit, ids: Collection[str]) -> list[SheetEntry]:
    """Those in scope of which some copy has one of the ids."""
    wanted, entries = set(ids), list[SheetEntry]()
    if observations := [row_id for row_id in wanted if not is_a_card_line(row_id)]:
        values = {"ids": observations, "observed": audit.scope.peer}
        entries += audit.db.stream("review/entries", ObservationEntry, **values)
    if len(observations) < len(wanted):
        entries += card_entries(audit)
    return [entry for entry in entries if not wanted.isdisjoint(entry.ids)]


class Named(Record):
    ids: dict[str, str]
    """By the id or label as it was given."""
    entries: dict[str, SheetEntry]
    """By those ids."""
    rows_until: datetime


class _Found(Record):
    ids: list[str]
    newest: datetime | None


def rows_named(audit: Audit, names: Collection[str]) -> Named:
    """Refuses a name that no row has. Only -w narrows the search."""
    with audit.db.binding(**UNSCOPED):
        typed = [name for name in names if name.isprintable()]
        found = audit.db.one("review/named", _Found, names=typed)
        known = [(name, row_id) for row_id in found.ids for name in (row_id, label_of(row_id))]
        for entry in card_entries(audit) if any(map(is_a_card_line, names)) else ():
            for line in entry.lines:
                known += ((name, line.id) for name in (line.id, line.line_id, label_of(line.id)))
        meanings = grouped(dict.fromkeys(known), lambda pair: pair[0])
        for name in names:
            if len(ids := [row_id for _, row_id in meanings.get(name, ())]) > 1:
                raise VerdictsError(f"{name} is the label of {listed(ids)}.", "Give the full id.")
        ids_by_name = {name: meanings[name][0][1] for name in names if name in meanings}
        entries = {i: e for e in entries_with(audit, ids_by_name.values()) for i in e.ids}
    if unknown := [name for name in names if ids_by_name.get(name) not in entries]:
        raise VerdictsError(
            f"No observation or card line has the label or id {listed(n[:40] for n in unknown)}.",
            "It may be mistyped, deleted since, or outside -w or -p.",
        )
    return Named(ids_by_name, entries, found.newest or audit.scope.as_of)
