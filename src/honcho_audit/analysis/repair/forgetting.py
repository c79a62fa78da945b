"""Every place that holds one fact, and what rests on it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...errors import UsageError
from ...records import Record, columns
from ...settings.scope import UNSCOPED
from ...text import Needle, counted, find_credentials, nfc
from ..audit import Audit
from ..matching import search_for
from ..meaning.later import rewordings_of
from ..rows import CardLine, Message, Observation, Summary
from ..tracing.rewording import Rewording
from ..tracing.trace import Trace, trace_id, trace_text

MOST_ROWS = 2000
MOST_REWORDINGS = 20
# Enough of a private key to tell it from any other.
_LONGEST_TERM = 200
# Korean attaches these to a word. Any other syllable makes it another word.
_PARTICLE = re.compile("[은는이가을를의에와과도만로으랑한께야예였입라다씨님들]|부터|까지|보다|처럼")


class SessionCost(Record):
    workspace: str
    session: str
    messages: int
    observations: int
    """Besides those that are being forgotten."""


@dataclass
class Whereabouts:
    audit: Audit
    needles: list[Needle] = field(default_factory=list)
    observations: dict[str, Observation] = field(default_factory=dict)
    cards: list[CardLine] = field(default_factory=list)
    message_ids: set[int] = field(default_factory=set)
    summaries: list[Summary] = field(default_factory=list)
    out_of_scope: int = 0
    inside_words: int = 0
    in_dream_history: int = 0
    same_value: int = 0

    def add_text(self, needle: Needle) -> None:
        audit = self.audit
        search = search_for(audit, needle, MOST_ROWS, live_only=True)
        if max(search.observations.total, search.messages.total) > MOST_ROWS:
            raise UsageError(
                f"Over {MOST_ROWS:,} rows have that text, which is too many for one fact.",
                "Give more of its words, or name the observation with --forget-id.",
            )
        self.needles.append(needle)
        rows = Trace(audit, None).load_observations(search.observations.found)
        self._add(row for row in rows if _stands_alone(needle, row.content))
        self.cards += [line for line in search.cards.found if _stands_alone(needle, line.content)]
        every: list[Observation | CardLine] = [*rows, *search.cards.found]
        self.inside_words += sum(not _stands_alone(needle, row.content) for row in every)
        self.message_ids.update(search.messages.found)
        self.summaries += search.summaries.found
        self.in_dream_history += len(Trace(audit, search).removals)
        if audit.scope.narrowed:
            everywhere = search.within(**UNSCOPED)
            self.out_of_scope += everywhere.observations.total - search.observations.total
            self.out_of_scope += everywhere.cards.total - search.cards.total

    def add_id(self, row_id: str) -> None:
        trace = trace_id(self.audit, row_id)
        rows = trace.load_observations(trace.observation_ids)
        text = rows[0].content if rows else trace.cases[0].message.content
        if secrets := [value[:_LONGEST_TERM] for value in credentials_in(text)]:
            self.add_text(Needle.of(secrets, substring=True))
        elif not rows:
            raise UsageError(
                f"{row_id} is a message, and Honcho's API cannot remove one.",
                f"`audit trace --id={row_id}` shows its observations; give the id of one.",
            )
        else:
            self.message_ids.update(trace.said.found)
            self.cards += self._card_lines_equal_to(rows[0])
        self._add(rows)
        if doubtful := [text[c.start : c.end] for c in find_credentials(text) if not c.certain]:
            self._count_others_with(Needle.of([value[:_LONGEST_TERM] for value in doubtful]))

    def _count_others_with(self, value: Needle) -> None:
        """Only its sentence marks the value as secret, which is too little to delete rows for."""
        search = search_for(self.audit, value, MOST_ROWS, live_only=True, **UNSCOPED)
        going = {(line.drawer, line.content) for line in self.cards}
        self.same_value += len({*search.observations.found} - self.observations.keys())
        self.same_value += sum((c.drawer, c.content) not in going for c in search.cards.found)

    def _card_lines_equal_to(self, row: Observation) -> list[CardLine]:
        """A line that says more than the observation may hold other facts, so it stays."""
        statement = _statement(row.content)
        if not statement:
            return []
        search = search_for(self.audit, Needle((statement[:_LONGEST_TERM],), True), None, peer=None)
        return [
            line
            for line in search.cards.found
            if (line.workspace, line.observed) == (row.workspace, row.observed)
            and _statement(line.content) == statement
        ]

    def _add(self, rows: Iterable[Observation]) -> None:
        self.observations |= {row.id: row for row in rows if not row.deleted}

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
        for needle in self.needles:
            guess = Rewording(trace_text(search_for(self.audit, needle, MOST_REWORDINGS)))
            became = (row for case in guess.unmatched for row in guess.became(case.message))
            ids += [row.copies[0].id for row in became if row.likeliest]
        ids = [row_id for row_id in ids if row_id not in self.observations]
        rows = {row.id: row for row in Trace(self.audit, None).load_observations(ids)}
        distinct = {(rows[i].workspace, rows[i].observed, rows[i].content): rows[i] for i in ids}
        return list(distinct.values())[:MOST_REWORDINGS]

    def session_costs(self, rows: Sequence[Message | Summary]) -> list[SessionCost]:
        values = columns({(row.workspace, row.session) for row in rows}, "workspaces", "sessions")
        forgotten = list(self.observations)
        return self.audit.db.rows(
            "repair/session_costs", SessionCost, **values, forgotten=forgotten
        )

    @property
    def warnings(self) -> list[str]:
        reasons = {
            "outside the scope": self.out_of_scope,
            "the text is only part of a longer word or number there": self.inside_words,
            "no route removes what the dream history keeps": self.in_dream_history,
        }
        left = [f"Left alone, as {why}: {counted(n, 'row')}." for why, n in reasons.items() if n]
        others = (
            f"The masked value is also in {counted(self.same_value, 'other row')}, which this plan "
            "leaves. To remove those too, give the value with --forget."
        )
        return left + ([others] if self.same_value else [])


def _stands_alone(needle: Needle, content: str) -> bool:
    """To forget Ann must not delete "planning", nor 7741 a phone number that has those digits."""
    text = nfc(content)

    def joins(position: int, *, at_end: bool) -> bool:
        pair = text[max(0, position - 1) : position + 1]
        if re.fullmatch("[가-힣]{2}", pair):
            return not (at_end and _PARTICLE.match(text, position))
        around = text[position - 1 : position + 2] if at_end else text[: position + 1][-3:]
        cased = len(pair) == 2 and all(letter.lower() != letter.upper() for letter in pair)
        return cased or bool(re.fullmatch("[0-9]-[0-9]", around))

    in_a_secret = needle.substring or any(map(needle.found_in, credentials_in(text)))
    return in_a_secret or any(
        not (joins(start, at_end=False) or joins(end, at_end=True))
        for start, end in needle.spans(text)
    )


def credentials_in(text: str) -> list[str]:
    """Only the certain ones, since a plain word that is worth masking is in innocent rows too."""
    return [text[found.start : found.end] for found in find_credentials(text) if found.certain]


def _statement(text: str) -> str:
    return nfc(text).strip().rstrip(".。").lower()
