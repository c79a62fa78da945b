"""The screen of `audit why`."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...answers.why import StageRow, WhyAnswer
from ...answers.why_matches import LooseRow, MatchRow
from ...balances.balance import Balance, Weight, WhyStep
from ...balances.catalog import by_likelihood
from ...honcho import memory_of
from ...records import plain
from ...states import Arrival, BalanceState, Fate, MemoryStage
from ...text import counted, listed, named
from ...text.quoting import without_middle
from ..blocks import (
    Block,
    Code,
    Event,
    FlowChart,
    FlowStep,
    Heading,
    Paragraph,
    Quoted,
    Screen,
    Tone,
    View,
    aside,
)
from ..cutting import MOST_CHARACTERS
from ..fitting import Budget
from ..rows import dream_record_event
from ..sentences import model_answers
from ..sentences.judging import verdict_notes

MOST_LINES = 40
COLUMNS = ("stage", "workspace", "state", "what", "expected", "seen", "basis", "evidence")
_LONGEST_SUMMARY, _LONGEST_SEEN, _MOST_HARMLESS = 80, 700, 3
_TONES: dict[BalanceState, Tone] = {
    BalanceState.BROKEN: "bad",
    BalanceState.ODD: "warn",
    BalanceState.UNCHECKED: "quiet",
    BalanceState.OK: "plain",
}
_FATES = {
    Arrival.LOST: "It was typed, and never reached Honcho.",
    Fate.PENDING: "It is still waiting for the deriver.",
    Fate.FAILED: "Deriving it failed.",
    Fate.NOT_OBSERVED: "Nobody observes its speaker, so it was not derived.",
    Fate.NOT_QUEUED: "It was never queued, so it was not derived.",
    Fate.DEFERRED: "It was imported with its derivation deferred.",
    Fate.REASONING_OFF: "It was imported with reasoning off, so it was not derived.",
    Fate.NO_OBSERVATION: "Nothing was derived from it.",
}


def screen(answer: WhyAnswer, view: View) -> Screen:
    headline, lead = _headline(answer), answer.lead
    opening = [*map(_stage_line, answer.stages), FlowChart(_flow(answer))]
    closing = list(_step(answer.steps[0]))
    warnings = [warning for warning in answer.warnings if warning not in answer.asides]
    notes = [*answer.designs, *filter(None, [answer.would_tell_more])]
    if partial := [check.id for check in answer.checks if check.ran and not check.read_all]:
        notes.append(f"The {named('check', partial)} read only the newest rows.")
    others = [b for row in answer.stages for b in row.balances if b.is_off and b is not lead]
    beside = [b for b in others if lead and (b.stage, b.workspace) == (lead.stage, lead.workspace)]
    if lead and not beside:
        # The lead is not sure to be the cause, so the next likeliest is shown too.
        near = [b for b in others if not lead.workspace or b.workspace in (None, lead.workspace)]
        least = Weight.CAUSE if lead.state is BalanceState.BROKEN else Weight.USUAL
        beside = by_likelihood(balance for balance in near if balance.weight >= least)[:1]
    where = _where(answer)
    failures = [f"{check.id}: {check.reason}" for check in answer.errored]
    budget = Budget(
        lines=None if view.verbose else MOST_LINES,
        characters=MOST_CHARACTERS,
        texts=[f"INCOMPLETE. So far: {headline}" if failures else headline, where, *failures],
        blocks=[*opening, *closing],
    )
    # In the order in which they get room, which is not that of the screen.
    cause = budget.take(_expanded(lead, False, headline) if lead else ())
    remarks = budget.take(Paragraph(warning, "Note", "warn") for warning in warnings[:3])
    topic = budget.take_whole(_topic(answer))
    for balance in beside[:2]:
        told = " ".join([balance.cause, *(lead.evidence if lead else ())])
        also = Paragraph(balance.cause, "Also", starts_a_group=True)
        cause += budget.take_whole([[also, *_expanded(balance, False, told)[1:]]])
    if not (lead or view.verbose):
        cause += budget.take_whole(_harmless(answer))
    remarks += budget.take(aside(note, "Note") for note in notes)
    more: list[Block] = []
    if view.verbose:
        shown = [lead, *beside[:2]]
        remarks += budget.take(aside(text, "Note") for text in [*warnings[3:], *answer.asides])
        more = _everything(answer, [b for b in others if b not in shown], budget)
    return Screen(
        headline,
        _TONES[lead.state] if lead else "good",
        [*opening, *cause, *topic, *more, *_as_a_group(remarks), *closing],
        COLUMNS,
        [{"stage": row.stage} | entry for row in answer.stages for entry in _csv_rows(row)],
        provenance=where,
    )


def _harmless(answer: WhyAnswer) -> Iterator[list[Block]]:
    """What a reader would look up next, to see for themselves that it is no fault."""
    told = [b for row in answer.stages for b in row.balances if b.evidence]
    for number, balance in enumerate(told[:_MOST_HARMLESS]):
        seen = Paragraph(balance.seen, "seen    ", starts_a_group=not number)
        yield [seen, *map(Quoted, balance.evidence)]


def _as_a_group(notes: list[Block]) -> Iterator[Block]:
    for number, note in enumerate(notes):
        yield replace(note, starts_a_group=not number) if isinstance(note, Paragraph) else note


def _csv_rows(row: StageRow) -> list[dict[str, object]]:
    return [{"state": row.state, "seen": row.summary}, *plain(row.balances)]


def _headline(answer: WhyAnswer) -> str:
    if lead := answer.lead:
        home = f" (Workspace {lead.workspace}.)" if lead.workspace and answer.ledgers[1:] else ""
        return lead.cause.strip() + home
    unchecked = [row.stage for row in answer.stages if row.state is BalanceState.UNCHECKED]
    if unchecked:
        return f"What could be checked adds up, but {listed(unchecked, 7)} could not be."
    return "Every stage adds up."


def _where(answer: WhyAnswer) -> str:
    transcripts = set(answer.transcripts)
    names = Counter(_kind_of_file(Path(path), path in transcripts) for path in answer.read)
    files = [counted(n, name) if name == "transcript" else name for name, n in names.items()]
    workspaces = named("workspace", [ledger.workspace for ledger in answer.ledgers])
    return (
        f"{workspaces} · {answer.source.partition(' · -')[0]} · read: {listed(['rows', *files], 8)}"
    )


def _kind_of_file(path: Path, is_a_transcript: bool) -> str:
    if path == Path("-"):
        return "standard input"
    return "transcript" if is_a_transcript and path.suffix == ".jsonl" else path.name


def _stage_line(row: StageRow) -> Paragraph:
    state = row.state.upper() if row.state is BalanceState.BROKEN else row.state
    summary = row.summary
    if len(summary) > _LONGEST_SUMMARY:
        clause = re.match(r".{25,79}?(?=: )|.{35,79}?(?=, | \()", summary)
        summary = clause[0] if clause else summary[:_LONGEST_SUMMARY].rpartition(" ")[0] + "…"
    return Paragraph(summary, f"{row.stage:<9}{state:<9}", _TONES[row.state])


def _expanded(balance: Balance, names_workspace: bool, told: str = "") -> list[Block]:
    """Less the sentences and quotes that `told` has."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", balance.seen.strip())
    seen = " ".join(sentence for sentence in sentences if sentence not in told) or sentences[0]
    home = f" (workspace {balance.workspace})" if names_workspace and balance.workspace else ""
    return [
        Paragraph(f"{balance.expected}{home}", "expected", starts_a_group=True),
        Paragraph(without_middle(seen, _LONGEST_SEEN), "seen    "),
        *(Quoted(line) for line in balance.evidence if line not in told),
    ]


def _topic(answer: WhyAnswer) -> Iterator[list[Block]]:
    if answer.underived:
        yield [Heading("Closest to your words"), _loose_event(answer.underived)]
    sure = [match for match in answer.matches if match.is_sure]
    # A stray word is worth showing only where nothing else explains the complaint.
    weak = [match for match in answer.matches[:2] if match.is_near or not answer.lead]
    if answer.underived:
        weak = []
    for number, match in enumerate(sure[:2] or weak):
        is_first = not number and not answer.underived
        yield [*[Heading("Closest to your words")] * is_first, *_match_events(match, is_first)]
    if answer.dropped_line:
        yield [Heading("No longer on the card"), dream_record_event(answer.dropped_line)]
    elif answer.was_asked and not (answer.matches or answer.underived):
        yield [aside("No observation has your words. It may be stored in others.", "Note")]


def _loose_event(row: LooseRow) -> Event:
    notes = [_FATES.get(row.fate or Fate.DERIVED, "No observation resembles it.")]
    if row.model_answer:
        notes.append(model_answers.told(row.model_answer))
    what = "typed" if row.fate is Arrival.LOST else "said"
    return Event(row.created_at, what, row.speaker or "", row.place, row.excerpt, notes, "warn")


def _match_events(match: MatchRow, with_source: bool) -> Iterator[Event]:
    for what, said in (("context", match.context), ("said", match.said)):
        if with_source and said:
            yield Event(said.created_at, what, said.peer, said.public_id, said.excerpt)
    held = memory_of(match.observers, match.observed)
    note = {
        True: f"It is in {held}, and a recall reads that.",
        False: f"It is only in {held}, which no recall reads.",
        None: f"It is in {held}{' alone' * (len(match.observers) == 1)}; no reader is known.",
    }[match.delivered]
    if match.has_vector is False:
        note += " It has no vector, so no search finds it."
    if match.is_rejected:
        note += " It has the wrong value."
    note = " ".join([note, *verdict_notes(match.judged)])
    is_wrong = match.is_rejected or match.is_judged_wrong
    is_lost = match.delivered is False or match.has_vector is False or is_wrong
    who, tone = f"about {match.observed}", _TONES[BalanceState.ODD] if is_lost else "plain"
    yield Event(match.created_at, "noted", who, match.id, match.excerpt, [note], tone)


def _step(step: WhyStep) -> Iterator[Block]:
    yield Paragraph(step.text, "Next", starts_a_group=True)
    if step.command:
        yield Code(shlex.join(step.command))


def _everything(answer: WhyAnswer, off: Sequence[Balance], budget: Budget) -> list[Block]:
    """The digest gets its room before the balances that add up."""
    is_narrow = len(answer.ledgers) > 1
    titled = (
        [
            Paragraph(b.what, f"{b.stage} {b.state}", starts_a_group=True),
            *_expanded(b, is_narrow)[1:],
        ]
        for b in off
    )
    blocks = budget.take_whole(titled, share=0.35)
    sections = (
        {
            "Warnings and errors in the log": answer.digest.log,
            "Settings, less the defaults that we know": answer.digest.settings,
            "Requests": answer.digest.requests,
            "Model calls": answer.digest.model_calls,
            "Sessions, with each member's messages": answer.digest.sessions,
            "Waiting in the queue": answer.digest.queue,
            "Drawers": answer.digest.drawers,
            "The newest rows": answer.digest.newest,
        }
        if answer.digest
        else {}
    )
    filled = [(title, lines) for title, lines in sections.items() if lines]
    digest: list[Block] = []
    for number, (title, lines) in enumerate(filled):
        fair = min(1.5 / (len(filled) - number + 1), 0.7)
        shown = budget.take([Heading(title), *map(Quoted, lines)], share=fair)
        left = len(lines) + 1 - len(shown)
        if not shown[1:]:
            continue
        digest += [
            *shown,
            *budget.take([aside(f"{counted(left, 'more line')}: see --json.")] if left else ()),
        ]
    sound = [b for row in answer.stages for b in row.balances if not b.is_off]
    told = (aside(f"{b.what}: {b.seen}", f"{b.stage:<8}") for b in sound)
    return [*blocks, *budget.take([Heading("What adds up"), *told] if sound else ()), *digest]


def _flow(answer: WhyAnswer) -> list[FlowStep]:
    total = answer.total
    tones = {row.stage: _TONES[row.state] for row in answer.stages}

    def step(stage: MemoryStage, name: str, count: int | None, lost: int | None = 0) -> FlowStep:
        return FlowStep(name, count, lost or 0, tones[stage])

    never_arrived = total.typed - (total.arrived or 0) if total.typed else 0
    not_embedded = (total.observations or 0) - (total.embedded or 0)
    return [
        step(MemoryStage.CAPTURE, "turns typed", total.typed),
        step(MemoryStage.CAPTURE, "posts", total.posts, total.posts_refused),
        step(MemoryStage.CAPTURE, "messages stored", total.stored, never_arrived),
        step(MemoryStage.QUEUE, "queued", total.queued),
        step(MemoryStage.DERIVER, "derived", total.derived, total.failed),
        step(MemoryStage.DRAWER, "observations embedded", total.embedded, not_embedded),
        step(
            MemoryStage.DREAM,
            "sessions summarised",
            total.summarised,
            (total.summaries_due or 0) - (total.summarised or 0),
        ),
        step(MemoryStage.DREAM, "drawers dreamt", total.dreamt, total.dreamt_in_vain),
        step(MemoryStage.RECALL, "recalls", total.recalls, total.recalls_refused),
        step(MemoryStage.RECALL, "injections", total.injected),
    ]
