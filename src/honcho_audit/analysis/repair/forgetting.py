"""Every place that holds one fact, and what rests on it."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from ...errors import EmptyScopeError, UsageError
from ...honcho import Drawer
from ...records import Record, columns
from ...settings.scope import ANY_TIME
from ...states import MatchDoubt
from ...text import Needle, find_credentials, nfc
from ...text.credential_values import Certainty
from ...text.sure_matches import doubts_about, lists_other_things
from ..audit import Audit, quoter_of
from ..matching import Search, search_for
from ..meaning.later import rewordings_of
from ..memory.cards import without_kind
from ..rows import CardLine, DreamRecord, Message, Observation, Summary
from ..tracing.rewording import Rewording
from ..tracing.trace import Trace, trace_id, trace_text

MOST_ROWS = 2000
MOST_REWORDINGS = 20
# Enough of a private key to tell it from any other.
_LONGEST_TERM = 200
# A key of this length is in no other word by chance.
_UNMISTAKABLE = 16
_NAME_LIKE = re.compile(r"[0-9]{0,2}[A-Za-z][a-z]*[0-9]{0,2}(?:[-_.][a-z]*[0-9]{0,2})*")

Removable = Observation | CardLine | DreamRecord


class SessionCost(Record):
    workspace: str
    session: str
    messages: int
    observations: int
    """Besides those that are being forgotten."""


class DoubtfulMatch(Record):
    row: Removable
    why: MatchDoubt
    needle: Needle


@dataclass
class FactPlaces:
    audit: Audit
    spared: Collection[str] = ()
    """The ids of rows that stay, whatever they say."""
    right_fact: str | None = None
    """It may quote the wrong value, and must outlast a second plan."""
    were_spared: set[str] = field(default_factory=set)
    needles: list[Needle] = field(default_factory=list)
    credentials: list[Needle] = field(default_factory=list)
    """Those of the needles that came from a row, and that nobody typed."""
    observations: dict[str, Observation] = field(default_factory=dict)
    cards: dict[str, CardLine] = field(default_factory=dict)
    history: dict[str, DreamRecord] = field(default_factory=dict)
    """Observations of which only the dream history is left."""
    kept_by_dreams: list[DreamRecord] = field(default_factory=list)
    """Old cards and notes, which no route removes."""
    message_ids: set[int] = field(default_factory=set)
    summaries: list[Summary] = field(default_factory=list)
    outside_the_window: int = 0
    inside_words: int = 0
    _doubtful: list[DoubtfulMatch] = field(default_factory=list)

    def add_text(
        self, needle: Needle, doubt: Callable[[Removable], MatchDoubt | None] | None = None
    ) -> None:
        """`doubt` is for a credential that nobody typed, and says why a row may be innocent."""
        search = search_for(self.audit, needle, MOST_ROWS, live_only=True)
        if max(search.observations.total, search.messages.total) > MOST_ROWS:
            raise UsageError(
                f"Over {MOST_ROWS:,} rows have that text, which is too many for one fact.",
                "Give more of its words, or name the observation with --forget-id.",
            )
        self.needles.append(needle)
        rows: list[Removable] = [
            *Trace(self.audit, None).load_observations(search.observations.found),
            *search.cards.found,
            *self._only_in_history(search.dream_records),
        ]
        # With its other uses spared, a number is no longer in doubt.
        rows = self._unspared(rows)
        doubt = doubt or _doubt_about_typed_text(needle, rows)
        for row in rows:
            if why := doubt(row):
                self._doubtful.append(DoubtfulMatch(row, why, needle))
            else:
                self.add([row])
        self._add_what_stays(search)

    def _add_what_stays(self, search: Search) -> None:
        wider = search.nearly(thorough=True)
        near = search.near_rows(wider)
        records = [row for row in wider.dream_records if row not in search.dream_records]
        rows: list[Removable] = [*near.observations, *near.cards, *self._only_in_history(records)]
        self._doubtful += [
            DoubtfulMatch(row, MatchDoubt.NEAR, wider.needle) for row in self._unspared(rows)
        ]
        self.inside_words += search.observations.set_aside + search.cards.set_aside
        self.message_ids.update(search.messages.found, (row.id for row in near.messages))
        self.summaries += [*search.summaries.found, *near.summaries]
        self.kept_by_dreams += [row for row in wider.dream_records if row.id is None]
        self.needles.append(wider.needle)
        if self.audit.scope.since or self.audit.scope.until:
            any_time = search.within(**ANY_TIME).observations
            self.outside_the_window += any_time.total - search.observations.total

    def _only_in_history(self, records: list[DreamRecord]) -> list[DreamRecord]:
        """The record of a live observation goes with it."""
        named = {row.id: row for row in records if row.id}
        rows = Trace(self.audit, None).load_observations(list(named))
        live = {row.id for row in rows if not row.deleted}
        return [row for row_id, row in named.items() if row_id not in live]

    def add_id(self, row_id: str) -> None:
        rows, text, message_ids = self._named(row_id)
        quoter_of(self.audit).secrets.learn(text)
        found = find_credentials(text)
        secrets = {c.value_in(text): c.certainty for c in sorted(found, key=lambda c: c.certainty)}
        if not rows and not any(secrets.values()):
            raise UsageError(
                f"{row_id} is a message, and Honcho's API cannot remove one.",
                f"`audit trace --id={row_id}` shows its observations; give the id of one.",
            )
        self.add(rows)
        self.message_ids.update(message_ids)
        for value, certainty in secrets.items():
            line = max(value.splitlines(), key=len)[:_LONGEST_TERM]
            needle = Needle.of([line], substring=len(line) >= _UNMISTAKABLE)
            self.credentials.append(needle)
            self.add_text(needle, partial(_doubt_about_credential, needle, value, certainty))
        if rows and not isinstance(rows[0], CardLine):
            self._add_equal_to(rows[0])

    def _named(self, row_id: str) -> tuple[list[Removable], str, list[int]]:
        """The rows that go with an id, its text, and the messages behind it."""
        db = self.audit.db
        if lines := db.rows("repair/card_line", CardLine, row_id=row_id):
            return [*lines], lines[0].content, []
        records = db.rows("repair/dream_record", DreamRecord, row_id=row_id, **ANY_TIME)
        if gone := self._only_in_history(records):
            return [*gone], gone[0].content, []
        if re.fullmatch("card-[0-9a-f]{16}", row_id):
            raise EmptyScopeError(
                f"No card line has the id {row_id}. Such an id lasts until its card changes.",
                "Run the command that showed it again.",
            )
        trace = trace_id(self.audit, row_id)
        rows = trace.load_observations(trace.observation_ids)
        text = rows[0].content if rows else trace.cases[0].message.content
        return [*rows], text, trace.said.found

    def _add_equal_to(self, row: Observation | DreamRecord) -> None:
        """A card line that says more than the observation may hold other facts, so it stays."""
        if not (statement := statement_of(row.content)):
            return
        needle = Needle((statement[:_LONGEST_TERM],), substring=True)
        search = search_for(self.audit, needle, None, workspace=row.workspace, **ANY_TIME)

        def is_same(other: CardLine | DreamRecord) -> bool:
            return other.observed == row.observed and statement_of(other.content) == statement

        records = list(filter(is_same, search.dream_records))
        self.add(line for line in search.cards.found if is_same(line))
        self.add(self._only_in_history(records))
        self.kept_by_dreams += [record for record in records if record.id is None]

    def _unspared(self, rows: Iterable[Removable]) -> list[Removable]:
        unspared = []
        for row in rows:
            if row.id in self.spared:
                self.were_spared.add(row.id or "")
            elif not (
                self.right_fact and without_kind(row.content) == without_kind(self.right_fact)
            ):
                unspared.append(row)
        return unspared

    def add(self, rows: Iterable[Removable]) -> None:
        for row in self._unspared(rows):
            if isinstance(row, CardLine):
                self.cards[row.id] = row
            elif isinstance(row, DreamRecord):
                self.history[row.id or ""] = row
            elif not row.deleted:
                self.observations[row.id] = row

    def doubtful(self) -> list[DoubtfulMatch]:
        """One copy of each that does not go anyway, since its --forget-id takes the others."""
        going = {*self.observations, *self.cards, *self.history}
        distinct: dict[object, DoubtfulMatch] = {}
        for match in self._doubtful:
            row = match.row
            copies = row.id if isinstance(row, CardLine) else (row.workspace, row.observed)
            if row.id not in going:
                distinct.setdefault((copies, row.content), match)
        return list(distinct.values())

    def stored_card(self, drawer: Drawer) -> list[str | None]:
        """All its entries, as Honcho's API gives them."""
        entries: list[str | None] = self.audit.db.value("repair/card", **drawer._asdict())
        return entries

    def messages(self) -> list[Message]:
        return self.audit.db.rows("messages_by_id", Message, ids=sorted(self.message_ids))

    def deductions(self) -> list[Observation]:
        """Those that rest on the fact, directly or through one another, and do not state it."""
        found: dict[str, Observation] = {}
        premises = list(self.observations.values())
        while premises:
            ids = self.audit.db.column(
                "trace/built_on",
                premises=[row.id for row in premises],
                observed=list({row.observed for row in premises}),
                limit=None,
            )
            new = [i for i in ids if i not in found and i not in self.observations]
            premises = Trace(self.audit, None).load_observations(new)
            found |= {row.id: row for row in premises}
        return list(found.values())

    def rewordings(self) -> list[Observation]:
        """One copy of each observation that may say the same in other words."""
        ids = [row.id for row in rewordings_of(self.audit, list(self.observations.values()))]
        for needle in (needle for needle in self.needles if not needle.near):
            guess = Rewording(trace_text(search_for(self.audit, needle, MOST_REWORDINGS)))
            became = (row for case in guess.unmatched for row in guess.became(case.message))
            ids += [row.copies[0].id for row in became if row.likeliest]
        ids = [
            row_id
            for row_id in ids
            if row_id not in self.observations and row_id not in self.spared
        ]
        rows = {row.id: row for row in Trace(self.audit, None).load_observations(ids)}
        distinct = {(rows[i].workspace, rows[i].observed, rows[i].content): rows[i] for i in ids}
        doubtful = {match.row.content for match in self._doubtful}
        return [row for row in distinct.values() if row.content not in doubtful][:MOST_REWORDINGS]

    def session_costs(self, rows: Sequence[Message | Summary]) -> list[SessionCost]:
        values = columns({(row.workspace, row.session) for row in rows}, "workspaces", "sessions")
        forgotten = list(self.observations)
        return self.audit.db.rows(
            "repair/session_costs", SessionCost, **values, forgotten=forgotten
        )


def _doubt_about_typed_text(
    needle: Needle, rows: list[Removable]
) -> Callable[[Removable], MatchDoubt | None]:
    lines = {row.content for row in rows if isinstance(row, CardLine)}
    statements = {row.content for row in rows if not isinstance(row, CardLine)}
    doubts = doubts_about(needle, statements, lines, {row.observed for row in rows})

    def doubt(row: Removable) -> MatchDoubt | None:
        if isinstance(row, CardLine) and lists_other_things(needle, row.content):
            return doubts.get(row.content, MatchDoubt.SAYS_MORE)
        return doubts.get(row.content)

    return doubt


def _doubt_about_credential(
    needle: Needle, value: str, certainty: Certainty, row: Removable
) -> MatchDoubt | None:
    """A password such as atlas2 may also be the name of a project."""
    is_labelled_here = value in credentials_in(row.content)
    if certainty is not Certainty.SURE or (_NAME_LIKE.fullmatch(value) and not is_labelled_here):
        return MatchDoubt.NO_SECRET
    return doubts_about(needle, [row.content], [], []).get(row.content)


def credentials_in(text: str) -> list[str]:
    """Only the sure ones, since a plain word that is worth masking is in innocent rows too."""
    sure = (found for found in find_credentials(text) if found.certainty is Certainty.SURE)
    return [found.value_in(text) for found in sure]


def statement_of(text: str) -> str:
    return nfc(without_kind(text)).strip().rstrip(".。").lower()
