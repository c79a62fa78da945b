"""One question put to one drawer, and what the database knows before Honcho is asked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...errors import UsageError
from ...honcho import DEFAULT_LEVEL, Drawer, Reader
from ...honcho.retrieval import prefetch_size
from ...settings.model import Question
from ...states import Verdict
from ...text import Needle, listed
from ..audit import Audit, require
from ..matching import search_for
from ..readers import client_readers, drawers_read_by, readers_of
from ..tracing.lineage import NUMBER, other_values
from ..tracing.trace import trace_text
from .contexts import Context, DrawerIndex, index_of

_ROWS = 20
_MOST_LOGGED = 4


@dataclass
class Attempt:
    level: str
    answer: str | None
    seconds: float
    timed_out: bool = False
    context: Context | None = None
    """By chat's own account."""
    unstored_values: list[str] = field(default_factory=list)


@dataclass
class Probe:
    question: Question
    drawer: Drawer
    levels: tuple[str, ...]
    deadline: float | None
    index: DrawerIndex = field(default_factory=DrawerIndex)
    verdict: Verdict | None = None
    holders: list[Drawer] = field(default_factory=list)
    in_card: bool = False
    older_values: list[str] = field(default_factory=list)
    rejected_in_drawer: bool | None = None
    searches: dict[int, Context] = field(default_factory=dict)
    """By the size of chat's prefetch."""
    returned: list[tuple[int, int]] = field(default_factory=list)
    follow_ups: int = 0
    attempts: list[Attempt] = field(default_factory=list)
    expected_messages: set[str] = field(default_factory=set)
    """Of the messages that chat read, those with the expected text."""

    @cached_property
    def expected(self) -> Needle | None:
        return Needle.of(self.question.expect) if self.question.expect else None

    @cached_property
    def rejected(self) -> Needle | None:
        return Needle.of(self.question.reject) if self.question.reject else None

    @property
    def needles(self) -> list[Needle]:
        return [needle for needle in (self.expected, self.rejected) if needle]

    @property
    def widths(self) -> list[int]:
        return list(dict.fromkeys(map(prefetch_size, self.levels)))

    def context_of(self, attempt: Attempt) -> Context:
        return attempt.context or self.searches[prefetch_size(attempt.level)]

    @property
    def shortfall(self) -> tuple[int, int] | None:
        """The rows that a search returned, and how many were due, if it returned too few."""
        return next(((got, due) for got, due in self.returned if got < due), None)

    @property
    def contexts(self) -> list[Context]:
        return list(map(self.context_of, self.attempts)) or list(self.searches.values())


def plan_probes(audit: Audit, question: Question) -> Iterator[Probe]:
    readers = (
        [question.reader] if question.reader else [*audit.settings.readers, *client_readers(audit)]
    )
    workspace = question.workspace or audit.settings.workspace
    readers = readers or _logged_readers(audit, workspace)
    if not readers:
        raise UsageError("No drawer to ask was named.", "Give --reader PEER[:TARGET] or --client.")
    require(audit, "workspace", workspace)
    asked: set[Drawer] = set()
    for reader in readers:
        if len(readers) > 1 and workspace and reader.workspace not in (None, workspace):
            continue
        drawer = _confirmed_drawer(audit, reader, workspace, question)
        if drawer in asked:
            continue
        asked.add(drawer)
        client = next((c for c in audit.settings.clients if c.name == reader.client), None)
        deadline = question.deadline.total_seconds() if question.deadline else None
        probe = Probe(
            question,
            drawer,
            question.levels or ((client and client.reasoning_level) or DEFAULT_LEVEL,),
            deadline or (client.timeout_seconds if client else None),
        )
        _look_up(audit, probe)
        yield probe
    if not asked:
        raise UsageError(f"No reader is in workspace {workspace}.", "Correct -w or the readers.")


def _logged_readers(audit: Audit, workspace: str | None) -> list[Reader]:
    """A wrong guess would cost tokens and blame Honcho, so the log must leave no choice."""
    known = readers_of(audit)
    drawers = [drawer for drawer in known.drawers if workspace in (None, drawer.workspace)]
    unsure = [drawer for drawer in drawers if drawer in known.unsure]
    if len(drawers) > _MOST_LOGGED or (unsure and len(drawers) > 1):
        raise UsageError(
            f"The log leaves a choice of drawers: {listed(d.argument for d in drawers)}.",
            "Name the one to ask with --reader.",
        )
    return [Reader(*drawer) for drawer in drawers]


def _look_up(audit: Audit, probe: Probe) -> None:
    drawer = probe.drawer
    probe.index = index_of(audit, drawer, probe.needles)
    if probe.rejected:
        cards = search_for(audit, probe.rejected, 1, workspace=drawer.workspace).cards.found
        on_card = any(line.drawer == drawer for line in cards)
        probe.rejected_in_drawer = on_card or probe.index.stores(probe.rejected)
    if probe.expected is None:
        return
    search = search_for(audit, probe.expected, _ROWS, workspace=drawer.workspace)
    trace = trace_text(search, frozenset([drawer]))
    held = [row for row in trace.observations.values() if row.contains_text and not row.deleted]
    earlier = other_values(trace, held, earlier=True)
    older = {number for row in earlier for number in re.findall(NUMBER, row.content)}
    probe.verdict, probe.holders = trace.verdict, sorted(trace.holders)
    # With a target, chat is given the observer's own card as well.
    given = (drawer, drawer._replace(observed=drawer.observer))
    probe.in_card = any(line.drawer in given for line in trace.cards)
    current = "\n".join(row.content for row in held)
    probe.older_values = sorted(n for n in older if not Needle((n,)).found_in(current))


def _confirmed_drawer(
    audit: Audit, reader: Reader, workspace: str | None, question: Question
) -> Drawer:
    """Honcho's routes create a peer that is missing, so both names must be in the database."""
    named = Reader(reader.workspace or workspace, reader.observer, reader.observed)
    drawers = drawers_read_by(audit, named)
    if len(drawers) > 1 and question.expect:
        search = search_for(audit, Needle.of(question.expect), 1)
        holding = {drawer.workspace for drawer in search.observations.drawers}
        drawers = [drawer for drawer in drawers if drawer.workspace in holding] or drawers
    if len(drawers) > 1:
        raise UsageError(
            f"{reader.observer} is in several workspaces: {listed(d.workspace for d in drawers)}.",
            "Choose one with -w.",
        )
    require(audit, "peer", reader.observed, drawers[0].workspace)
    return drawers[0]
