"""The ledger's rows, none of which has any text."""

from collections import Counter
from datetime import datetime
from typing import Any, Literal, NamedTuple

from ...honcho import Drawer, InDrawer
from ...honcho.prompting import NEVER_ASKED
from ...records import Record, by_workspace
from ...states import Fate
from ...traits import Trait, script_of
from ..audit import Audit, once
from ..session_groups import observed_speakers

MOST_MESSAGES, MOST_OBSERVATIONS = 10_000, 20_000
ORIGINS = {
    "api": "written through the API",
    "dream": "from a dream",
    "deriver": "from the deriver",
    "copy": "copied into a scope",
}


class SpeakerCounts(Record):
    workspace: str
    speaker: str
    stored: int
    queued: int
    derived: int
    failed: int
    waiting: int
    no_observation: int
    not_observed: int
    deferred: int
    """Imported with their derivation put off."""
    not_queued: int
    """Those of no_observation that never had a queue item."""
    last_message_at: datetime


class LedgerMessage(NamedTuple):
    id: int
    public_id: str
    workspace: str
    session: str
    peer: str
    created_at: datetime
    fate: Fate
    number: int
    """In its session, from 1."""
    tokens: int
    characters: int
    bytes: int
    fingerprint: int
    conversation: str | None
    """The client's own id for it, if the client stores one."""
    is_machine_text: bool
    is_a_question: bool
    is_cloned: bool
    is_embedded: bool | None
    """None where no vector was ever asked for."""

    @property
    def traits(self) -> dict[Trait, Any]:
        return {
            Trait.SPEAKER: self.peer,
            Trait.SESSION: self.session,
            Trait.SCRIPT: script_of(self.characters, self.bytes),
            Trait.TIME: self.created_at,
            Trait.POSITION: self.number,
            Trait.LENGTH: self.characters,
        }


class LedgerObservation(NamedTuple):
    id: str
    workspace: str
    observer: str
    observed: str
    session: str | None
    created_at: datetime
    bytes: int
    fingerprint: int
    lacks_vector: bool
    is_stuck: bool
    origin: Literal["api", "dream", "deriver", "copy"]

    @property
    def drawer(self) -> Drawer:
        return Drawer(self.workspace, self.observer, self.observed)

    @property
    def traits(self) -> dict[Trait, Any]:
        return {
            Trait.ORIGIN: ORIGINS[self.origin],
            Trait.SPEAKER: self.observed,
            Trait.SESSION: self.session,
            Trait.TIME: self.created_at,
        }


class _DrawerInSession(InDrawer):
    session: str | None
    observations: int
    deleted: int
    concluded: int
    dreamt: str | None
    has_card: bool


class DrawerContents(Record):
    """Whatever the time."""

    by_session: Counter[str | None]
    deleted: int
    was_dreamt: bool
    dream_left_something: bool
    """A card or a conclusion. Honcho notes the time of a dream that failed, too."""

    @property
    def size(self) -> int:
        return self.by_session.total()


@once
def speaker_counts(audit: Audit) -> list[SpeakerCounts]:
    return list(audit.db.stream("ledger/speakers", SpeakerCounts, **observed_speakers(audit)))


@once
def drawer_contents(audit: Audit) -> dict[Drawer, DrawerContents]:
    contents: dict[Drawer, DrawerContents] = {}
    for row in audit.db.stream("ledger/drawers", _DrawerInSession):
        known = contents.get(row.drawer) or DrawerContents(Counter(), 0, False, False)
        known.by_session[row.session] = row.observations
        contents[row.drawer] = DrawerContents(
            by_session=known.by_session,
            deleted=known.deleted + row.deleted,
            was_dreamt=row.dreamt is not None,
            dream_left_something=known.dream_left_something or row.has_card or row.concluded > 0,
        )
    return contents


def newest_messages(audit: Audit) -> dict[str, list[LedgerMessage]]:
    """By workspace, oldest first."""

    def message(fate: str, **columns: Any) -> LedgerMessage:
        return LedgerMessage(fate=Fate(fate), **columns)

    values = observed_speakers(audit) | {"machine_openings": list(NEVER_ASKED)}
    return by_workspace(audit.db.stream("ledger/messages", message, most=MOST_MESSAGES, **values))


def newest_observations(audit: Audit) -> dict[str, list[LedgerObservation]]:
    rows = audit.db.stream("ledger/observations", LedgerObservation, most=MOST_OBSERVATIONS)
    return by_workspace(rows)


def summarised_up_to(audit: Audit) -> dict[tuple[str, str], int | None]:
    """By workspace and session, the id of the last message covered, if that is stored."""
    rows = audit.db.stream("ledger/summaries", dict[str, Any])
    return {(row["workspace"], row["session"]): row["last_message"] for row in rows}


def start_of_the_newest(audit: Audit) -> datetime | None:
    """None if the ledger can hold all the messages in scope."""
    start: datetime | None = audit.db.value("ledger/window", most=MOST_MESSAGES)
    return start
