"""`audit recall --replay`: what stored prompts retrieve, and which sessions it comes from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis import Audit, quoter_of, require_rows
from ..analysis.ledger.accounts import compared
from ..analysis.projects import MixedSession, mixed_sessions
from ..analysis.readers import readers_of
from ..analysis.recall.prompts import Prompts, newest_prompts
from ..analysis.rows import Observation
from ..analysis.session_groups import session_groups_of
from ..checks import recall
from ..findings import CheckResult
from ..honcho import InDrawer
from ..honcho.retrieval import EXPLICIT
from ..present.sentences import replay as sentences
from ..records import Record, ScreenOnly, grouped
from ..states import NotReplayed, Outcome
from ..text import Quote
from .base import DEFAULT_LIMIT, Answer, cut
from .elsewhere import unread_warnings
from .rows import Quoting

if TYPE_CHECKING:
    from ..analysis.recall.replay import Replayed


class PrefetchedRow(Record):
    id: str
    session: str | None
    """A dream's is only where it was filed, since a dream reads every session."""
    level: str
    distance: float
    """Cosine distance from the prompt, from 0 to 2."""
    deleted: bool
    """It has been deleted since."""
    excerpt: Quote


class PromptRow(InDrawer):
    public_id: str
    session: str
    peer: str
    created_at: datetime
    excerpt: Quote
    surely_read: bool
    """False if no reader is known, or the log does not show that this very drawer is asked."""
    replayed_at: datetime
    """The drawer is taken as it stood then."""
    level: str
    too_long: bool
    """Chat would not search with all of it. Its first chunk stands in."""
    held: int
    """The observations in the drawer at that moment."""
    compared: int
    """Those with a vector of the prompt's length."""
    in_own_session: int
    """Those that a recall limited to this session could have found."""
    retrieved: Sequence[PrefetchedRow]
    """Nearest first."""

    def drawn_from(self, session: str) -> list[PrefetchedRow]:
        return [row for row in self.retrieved if row.level == EXPLICIT and row.session == session]

    @property
    def foreign(self) -> list[PrefetchedRow]:
        own = (None, self.session)
        return [row for row in self.retrieved if row.level == EXPLICIT and row.session not in own]


class LeftOutRow(InDrawer):
    public_id: str
    session: str
    reason: NotReplayed


class CrossingRow(Record):
    workspace: str
    asked_in: str
    came_from: str
    prompts: int
    """The prompts in `asked_in` that retrieve something from `came_from`."""
    of_prompts: int
    """All that were replayed in `asked_in`."""
    observations: int
    """Each counts as often as it is retrieved."""
    share: float
    """Of all that the prompts in `asked_in` retrieve, from 0 to 1."""
    example: str
    """The public id of the prompt that retrieves most of them."""


class Origins(Record):
    """Where the retrieved observations come from. Each counts as often as it is retrieved."""

    own_session: int
    other_sessions: int
    no_session: int
    dreams: int

    @property
    def total(self) -> int:
        return self.own_session + self.other_sessions + self.no_session + self.dreams


class ReplayAnswer(Answer):
    prompts: Sequence[PromptRow]
    """One for each prompt and drawer, newest first."""
    not_replayed: Sequence[LeftOutRow]
    crossings: Sequence[CrossingRow]
    """Largest first."""
    origins: Origins
    readers_assumed: bool
    """No reader was known, so each speaker's own drawer was taken."""
    without_reader: Sequence[str]
    """The workspaces in scope for which no reader is known."""
    mixed_sessions: Sequence[MixedSession]
    """Those that hold several projects, between which no crossing can be measured."""
    longest_query: ScreenOnly[int]
    prefetch_cuts: ScreenOnly[bool]


def distinct_prompts(rows: Sequence[PromptRow | LeftOutRow]) -> int:
    return len({row.public_id for row in rows})


def replay_answer(audit: Audit, level: str | None, transcripts: Sequence[Path]) -> ReplayAnswer:
    # NumPy comes with it, and --help loads this module.
    from ..analysis.recall.replay import LeftOut, Replayed, query_limits, replay

    require_rows(audit)
    prompts = newest_prompts(audit, audit.settings.limit_or(DEFAULT_LIMIT))
    results = replay(audit, prompts, level)
    rows = _prompt_rows(audit, [row for row in results if isinstance(row, Replayed)])
    left_out = [
        LeftOutRow(
            *row.drawer,
            public_id=row.prompt.public_id,
            session=row.prompt.session,
            reason=row.reason,
        )
        for row in results
        if isinstance(row, LeftOut)
    ]
    capture = compared(audit, transcripts) if transcripts else None
    mixed = mixed_sessions(audit, capture.typed if capture else ())
    whole = quoter_of(audit).whole
    limits = query_limits(audit)
    return ReplayAnswer(
        longest_query=limits.longest,
        prefetch_cuts=limits.prefetch_cuts,
        prompts=rows,
        not_replayed=left_out,
        crossings=_crossings(rows),
        origins=_origins(rows),
        readers_assumed=prompts.readers_assumed,
        without_reader=readers_of(audit).unknown_in(session_groups_of(audit).by_workspace),
        mixed_sessions=[
            replace(one, projects={whole(name): n for name, n in one.projects.items()})
            for one in mixed
        ],
        warnings=[
            *([*_gaps(rows, left_out), *_unasked(audit, prompts)] if rows else []),
            *(unread_warnings(capture.unreadable) if capture else ()),
        ],
        checks=[_result(prompts, rows, left_out)],
        lists={"prompts": cut(prompts.newest, prompts.total)},
    )


def _prompt_rows(audit: Audit, replayed: list["Replayed"]) -> list[PromptRow]:
    ids = list({hit.id for row in replayed for hit in row.found.hits})
    stored = audit.db.rows("trace/observations", Observation, ids=ids)
    # The prompts go first, since one may show a value in an observation to be a secret.
    said = {row.prompt.id: quoter_of(audit).quote(row.prompt.content) for row in replayed}
    texts = {row.id: (row.deleted, Quoting(audit).observation(row).excerpt) for row in stored}
    return [
        PromptRow(
            *row.drawer,
            public_id=row.prompt.public_id,
            session=row.prompt.session,
            peer=row.prompt.peer,
            created_at=row.prompt.created_at,
            excerpt=said[row.prompt.id],
            surely_read=readers_of(audit).surely_reads(row.drawer),
            replayed_at=row.moment,
            level=row.level,
            too_long=row.too_long,
            held=row.found.held,
            compared=row.found.compared,
            in_own_session=row.found.in_own_session,
            retrieved=[
                PrefetchedRow(hit.id, hit.session, hit.level, hit.distance, *texts[hit.id])
                for hit in row.found.hits
            ],
        )
        for row in replayed
    ]


def _crossings(rows: list[PromptRow]) -> list[CrossingRow]:
    crossings = []
    for (workspace, asked_in), asked in grouped(rows, lambda r: (r.workspace, r.session)).items():
        total, of_prompts = sum(len(row.retrieved) for row in asked), distinct_prompts(asked)
        pairs = ((row, found) for row in asked for found in row.foreign)
        for came_from, crossed in grouped(pairs, lambda pair: pair[1].session).items():
            by_nearness = sorted(crossed, key=lambda pair: pair[1].distance)
            counts = Counter(row.public_id for row, _ in by_nearness)
            crossings.append(
                CrossingRow(
                    workspace=workspace,
                    asked_in=asked_in,
                    came_from=came_from,
                    prompts=len(counts),
                    of_prompts=of_prompts,
                    observations=len(crossed),
                    share=round(len(crossed) / total, 4),
                    example=counts.most_common(1)[0][0],
                )
            )
    return sorted(crossings, key=lambda c: (-c.observations, c.workspace, c.asked_in, c.came_from))


def _origins(rows: list[PromptRow]) -> Origins:
    found = [found for row in rows for found in row.retrieved]
    explicit = [row for row in found if row.level == EXPLICIT]
    return Origins(
        own_session=sum(len(row.drawn_from(row.session)) for row in rows),
        other_sessions=sum(len(row.foreign) for row in rows),
        no_session=sum(row.session is None for row in explicit),
        dreams=len(found) - len(explicit),
    )


def _result(prompts: Prompts, rows: list[PromptRow], left_out: list[LeftOutRow]) -> CheckResult:
    """Memory is meant to cross sessions, so a replay never fails. One of nothing is no result."""
    if any(row.retrieved for row in rows):
        return CheckResult(recall.CHECK.id, Outcome.SKIPPED, sentences.NOT_JUDGED)
    if rows:
        why = sentences.empty_drawers(dict.fromkeys(row.drawer for row in rows))
    elif prompts.newest:
        why = " ".join([*_gaps(rows, left_out), sentences.CHOOSE_OTHERS])
    else:
        why = sentences.NO_PROMPT
    return recall.CHECK.result(failure=why)


def _gaps(rows: list[PromptRow], left_out: list[LeftOutRow]) -> Iterator[str]:
    for reason, alike in grouped(left_out, lambda row: row.reason).items():
        yield sentences.not_replayed(reason, distinct_prompts(alike), others_were=bool(rows))
    for drawer, asking in grouped(rows, lambda row: row.drawer).items():
        worst = max(asking, key=lambda row: row.held - row.compared)
        if lacking := worst.held - worst.compared:
            yield sentences.not_comparable(lacking, worst.held, drawer)


def _unasked(audit: Audit, prompts: Prompts) -> list[str]:
    """A reader that the replay says nothing about must not pass for a clean one."""
    readers = readers_of(audit)
    asked = {drawer for row in prompts.newest for drawer in prompts.drawers_of(row)}
    unasked = sorted(readers.drawers.keys() - readers.unsure - asked)
    return [sentences.unasked(unasked)] if unasked else []
