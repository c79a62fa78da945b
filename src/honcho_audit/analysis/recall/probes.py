"""One question put to one drawer, and what the database knows before Honcho is asked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import UsageError
from ...honcho import DEFAULT_LEVEL, Drawer, Reader
from ...settings.model import Question
from ...states import Verdict
from ...text import Needle, listed
from ..audit import Audit, require
from ..matching import search_for
from ..readers import client_readers, drawers_read_by
from ..tracing.lineage import NUMBER, other_values
from ..tracing.trace import trace_text

_ROWS = 20


@dataclass
class Attempt:
    level: str
    answer: str | None
    seconds: float
    timed_out: bool = False
    unstored_values: list[str] = field(default_factory=list)


@dataclass
class Probe:
    question: Question
    drawer: Drawer
    levels: tuple[str, ...]
    deadline: float | None
    verdict: Verdict
    holders: list[Drawer]
    in_card: bool
    older_values: list[str]
    retrieved: bool | None = None
    attempts: list[Attempt] = field(default_factory=list)


def plan_probes(audit: Audit, question: Question) -> Iterator[Probe]:
    readers = (
        [question.reader] if question.reader else [*audit.settings.readers, *client_readers(audit)]
    )
    if not readers:
        raise UsageError("No drawer to ask was named.", "Give --reader PEER[:TARGET] or --client.")
    workspace = question.workspace or audit.settings.workspace
    require(audit, "workspace", workspace)
    asked: set[Drawer] = set()
    for reader in readers:
        if len(readers) > 1 and workspace and reader.workspace not in (None, workspace):
            continue
        drawer = _confirmed_drawer(audit, reader, workspace, question)
        if drawer in asked:
            continue
        asked.add(drawer)
        search = search_for(audit, Needle.of(question.expect), _ROWS, workspace=drawer.workspace)
        trace = trace_text(search, frozenset([drawer]))
        held = [row for row in trace.observations.values() if row.contains_text and not row.deleted]
        current = {number for row in held for number in re.findall(NUMBER, row.content)}
        earlier = other_values(trace, held, earlier=True)
        older = {number for row in earlier for number in re.findall(NUMBER, row.content)} - current
        client = next((c for c in audit.settings.clients if c.name == reader.client), None)
        deadline = question.deadline.total_seconds() if question.deadline else None
        yield Probe(
            question,
            drawer,
            question.levels or ((client and client.reasoning_level) or DEFAULT_LEVEL,),
            deadline or (client.timeout_seconds if client else None),
            trace.verdict,
            sorted(trace.holders),
            any(line.drawer == drawer for line in trace.cards),
            sorted(older),
        )
    if not asked:
        raise UsageError(f"No reader is in workspace {workspace}.", "Correct -w or the readers.")


def _confirmed_drawer(
    audit: Audit, reader: Reader, workspace: str | None, question: Question
) -> Drawer:
    """Honcho's routes create a peer that is missing, so both names must be in the database."""
    named = Reader(reader.workspace or workspace, reader.observer, reader.observed)
    drawers = drawers_read_by(audit, named)
    if len(drawers) > 1:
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
