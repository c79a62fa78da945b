"""A value that one row calls a password is secret in every row, with or without the word."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from ..records import OwnPattern, Record, StoredText
from ..settings.scope import UNSCOPED
from ..text import credential_filters as filters
from ..text import find_credentials
from ..text.byte_filters import containing
from ..text.credential_context import asks_for_a_password
from ..text.credential_values import Certainty
from ..text.credentials import RANDOM_TOKEN
from ..text.known_secrets import distinctive_words, is_distinctive, pieces_of, spellings_of
from .audit import Audit, is_large, is_large_as_a_whole, is_loaded, once, quoter_of
from .rows import Link, Message

# Each costs a pass over the text, and this many cost as much as reading every label.
_MOST_PIECES = 24
_LONGEST_REPLY = 100


class StoredRow(Record):
    workspace: str
    place: str
    id: str | None
    """None for a summary, an old card and a dream's note, which no route removes."""
    holder: str
    """Its session, or the observer of its drawer or card."""
    observed: str | None
    created_at: datetime | None
    content: str


class Leak(Record):
    """One credential in one row, whose text is not kept."""

    value: str
    kind: str
    certainty: Certainty
    row: StoredRow
    is_evident: bool = True
    """False where only another row shows the value to be secret."""


def _own(patterns: Iterable[str]) -> list[OwnPattern]:
    return list(map(OwnPattern, patterns))


def _candidates(audit: Audit, pieces: Collection[str] = (), **values: Any) -> Iterator[StoredRow]:
    usual: dict[str, Any] = {
        "value": OwnPattern(filters.VALUE),
        "plain_value_pieces": containing(filters.PLAIN_VALUE_PIECES),
        "labels": _own([*filters.PASSWORD_LABELS, *filters.OTHER_LABELS]),
        "switches": OwnPattern(filters.SWITCHES),
        "key_labels": _own(filters.KEY_LABELS),
    }
    if 0 < len(pieces) <= _MOST_PIECES:
        usual["pieces"] = StoredText(containing(pieces))
    questions = []
    for row in audit.db.stream("secret_texts", StoredRow, **usual | values):
        if row.place == "message" and asks_for_a_password(row.content):
            questions.append(row.id)
        yield row
    if questions:
        replies = audit.db.stream(
            "secret_answers", StoredRow, public_ids=questions, longest=_LONGEST_REPLY
        )
        # The question is the label of its answer.
        yield from (replace(row, content=f"password? {row.content}") for row in replies)


def _learn(audit: Audit, rows: Iterable[StoredRow | Message]) -> None:
    for row in rows:
        quoter_of(audit).secrets.learn(row.content)


def _plain_words(audit: Audit) -> dict[str, Any]:
    """Where that is cheap, a password's label is enough, whatever its value looks like."""
    if is_large(audit):
        return {}
    return {
        "plain_labels": _own(filters.PLAIN_LABELS),
        "slow_plain_labels": _own(filters.SLOW_PLAIN_LABELS),
        "slow_plain_pieces": containing(filters.SLOW_PLAIN_PIECES),
    }


def _widest(audit: Audit) -> dict[str, Any]:
    """Where that is cheap, rows outside the scope count too."""
    if is_large(audit):
        return {}
    values = UNSCOPED | _plain_words(audit) | {"deleted": True}
    if audit.scope.workspace and not is_large_as_a_whole(audit):
        values["workspace"] = None
    return values


@once
def learn_every_secret(audit: Audit) -> None:
    """For a command that cannot first see what it will show."""
    if not audit.settings.reveal:
        _learn(audit, _candidates(audit, **_widest(audit)))


def learn_secrets_in(audit: Audit, texts: Iterable[str], observation_ids: Collection[str]) -> None:
    """Reads only the rows that could show a value in these texts to be secret."""
    if is_loaded(audit, learn_every_secret):
        return
    words = {word for text in texts for word in distinctive_words(text)}
    if words and is_large(audit):
        # Nearly every observation has its peer's name, which a report prints in any case.
        names = StoredText(sorted(words))
        words -= set(audit.db.rows("peer_names", lambda workspace, name: name, names=names))
    pieces = {piece for word in words for piece in pieces_of(word)}
    if not is_large(audit):
        _learn(audit, _candidates(audit, pieces or ["\0"], **_widest(audit)))
        return
    if pieces and not is_loaded(audit, leaks_of):
        _learn(audit, _candidates(audit, pieces))
    if pieces and observation_ids and audit.scope.narrowed:
        # The deriver may keep a password and drop the word for it, and its message has both.
        links = audit.db.rows("trace/links_of_observations", Link, ids=list(observation_ids))
        ids = list({link.message for link in links})
        _learn(audit, audit.db.stream("messages_by_id", Message, ids=ids))


def let_a_secret_through(audit: Audit) -> bool:
    """Whether a quoted text has a value that another row shows to be secret."""
    quoter = quoter_of(audit)
    if quoter.shown:
        learn_secrets_in(audit, quoter.shown, quoter.observation_ids)
    return quoter.showed_a_secret


@once
def leaks_of(audit: Audit) -> list[Leak]:
    """Each credential in scope that is worth an alarm, once for every row that has it."""
    known, leaks = quoter_of(audit).secrets, []
    # A key gives itself away in any row. A password needs a second look, for rows without a label.
    passwords: dict[str, Leak] = {}
    for row in _candidates(audit, long_run=filters.LONG_RUN, **_plain_words(audit)):
        known.learn(row.content)
        for found in find_credentials(row.content):
            if found.certainty > Certainty.HIDE:
                value = found.value_in(row.content)
                leaks.append(Leak(value, found.kind, found.certainty, _without_text(row)))
                if found.is_labelled and is_distinctive(value):
                    passwords.setdefault(value, leaks[-1])
    spellings = {spelling for value in passwords for spelling in spellings_of(value)}
    if passwords:
        for row in _candidates(audit, spellings, labels=None):
            values = {value for _, value in known.places_in(row.content)} & passwords.keys()
            for first in map(passwords.__getitem__, sorted(values)):
                leaks.append(replace(first, row=_without_text(row), is_evident=False))
    # The surest account of each value in each row, and a shape before a random token.
    leaks.sort(key=lambda leak: (not leak.is_evident, -leak.certainty, leak.kind == RANDOM_TOKEN))
    return list({(leak.value, leak.row): leak for leak in reversed(leaks)}.values())[::-1]


def _without_text(row: StoredRow) -> StoredRow:
    """A row without an id keeps a digest of it, which tells it from its neighbours."""
    return replace(row, content="" if row.id else str(hash(row.content)))
