"""`audit plan --forget`: the steps that remove one fact, and what they cannot remove."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from ..analysis import Audit, quoter_of, require_rows
from ..analysis.repair.forgetting import SessionCost, Whereabouts
from ..analysis.repair.step import Step, action_on
from ..analysis.rows import CardLine, Observation, Worded
from ..honcho import Drawer, route
from ..records import by_workspace, grouped
from ..text import MASK, Needle, Quote, command, counted, minute, nfc, tallied
from .plan import Forgotten, PlanAnswer, numbered
from .rows import CardRow, MessageRow, ObservationRow, Quoting, SummaryRow

MOST_LISTED = 20
MANY_WORDINGS = 10
_DIGEST_ROUNDS = 200_000
_ONE_PLACE = "\ue000"


class Previews(Quoting):
    """Rows without the text to forget, which may be a secret that no pattern knows."""

    hidden: Sequence[Needle] = ()

    def _excerpt(self, row: Worded) -> Quote:
        text = quoter_of(self.audit).hide(nfc(row.content))
        for needle in () if self.audit.settings.reveal else self.hidden:
            for start, end in reversed(replace(needle, substring=True).spans(text)):
                text = text[:start] + _ONE_PLACE + text[end:]
        text = text.replace(_ONE_PLACE, MASK)
        return quoter_of(self.audit).quote(text, Needle((MASK,)) if MASK in text else None)


def forget_answer(audit: Audit, texts: Sequence[str], ids: Sequence[str]) -> PlanAnswer:
    require_rows(audit)
    found = Whereabouts(audit)
    for text in texts:
        found.add_text(Needle.of([text]))
    for row_id in ids:
        found.add_id(row_id)
    observations = sorted(found.observations.values(), key=lambda r: (r.created_at, r.id))
    cards = list({(line.drawer, line.content): line for line in found.cards}.values())
    summaries = list({(s.workspace, s.session, s.kind): s for s in found.summaries}.values())
    messages, previews = found.messages(), Previews(audit, hidden=found.needles)
    deductions = found.deductions()
    rows = Forgotten(
        list(map(previews.observation, observations)),
        list(map(previews.card, cards)),
        list(map(previews.observation, deductions)),
        list(map(previews.message, messages)),
        list(map(previews.summary, summaries)),
        found.session_costs([*messages, *summaries]),
        [previews.observation(row) for row in found.rewordings() if row not in deductions],
    )
    steps = [*_deletions(rows.observations), *_card_edits(cards, previews), *_leftovers(rows)]
    return PlanAnswer(
        numbered(steps),
        rows,
        warnings=[*found.warnings, *_doubts(observations, texts)],
        missed=not (observations or cards),
    )


def _doubts(observations: list[Observation], texts: Sequence[str]) -> Iterator[str]:
    if texts:
        matching, typed = Needle.of(texts), Needle.of(texts, substring=True)
        rows = (row for row in observations if matching.found_in(row.content))
        if respelt := sum(not typed.found_in(row.content) for row in rows):
            yield (
                f"In {counted(respelt, 'observation')} the number is spelt otherwise, and may mean "
                "something else. --reveal shows how."
            )
    if (wordings := len({row.content for row in observations})) > MANY_WORDINGS:
        yield f"That is {wordings:,} different statements. Check that each is the one fact."
    if (workspaces := len(by_workspace(observations))) > 1:
        yield f"It is in {workspaces:,} workspaces; -w keeps the plan to one."


def _preview(row: ObservationRow) -> str:
    return f'{row.id}, in {row.drawer}, {minute(row.created_at)}: "{row.excerpt.text}"'


def _deletions(observations: Sequence[ObservationRow]) -> Iterator[Step]:
    for workspace, rows in sorted(by_workspace(observations).items()):
        yield Step(
            f"Delete {counted(len(rows), 'observation')} in workspace {workspace}",
            list(map(_preview, rows)),
            [
                "Each goes whole, and cannot be restored. The same fact in other words stays, in "
                "drawers and on cards; `audit memory` shows what remains."
            ],
            action_on((json.dumps(r.id) for r in rows), "delete", route(workspace, "conclusions")),
        )


def _card_edits(cards: list[CardLine], previews: Previews) -> Iterator[Step]:
    drawer: Drawer
    for drawer, lines in grouped(cards, lambda line: line.drawer).items():
        path = route(drawer.workspace, "peers", drawer.observer, "card")
        path += f"?target={quote(drawer.observed, safe='')}"
        digests = (
            hashlib.pbkdf2_hmac("sha256", line.content.encode(), path.encode(), _DIGEST_ROUNDS)
            for line in lines
        )
        shown: list[CardRow] = list(map(previews.card, lines))
        yield Step(
            f"Take {counted(len(lines), 'line')} off the card in {drawer}, in workspace "
            f"{drawer.workspace}",
            [f'"{row.excerpt.text}"' for row in shown],
            ["The card's other lines stay as they are when the script runs."],
            action_on([str(_DIGEST_ROUNDS), *(digest.hex() for digest in digests)], "prune", path),
        )


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return lines[:MOST_LISTED] + ([f"And {rest:,} more; --json lists them."] if rest > 0 else [])


def _leftovers(rows: Forgotten) -> Iterator[Step]:
    if rows.rewordings:
        yield Step(
            f"By hand: confirm {counted(len(rows.rewordings), 'possible rewording')}",
            list(map(_preview, rows.rewordings)),
            [
                "They only resemble it, or came from a message with it, so they stay. For each "
                "that is the same fact, run this plan again with its --forget-id added."
            ],
        )
    if rows.deductions:
        again = command("plan", *(f"--forget-id={row.id}" for row in rows.deductions[:MOST_LISTED]))
        yield Step(
            f"By hand: judge {counted(len(rows.deductions), 'deduction')} that dreams built on it",
            _first(list(map(_preview, rows.deductions))),
            [f"They stay, and can give the fact away. To remove them too: {again}"],
        )
    if rows.sessions:
        kept = tallied({"message": len(rows.messages), "summary": len(rows.summaries)})
        yield Step(
            f"By hand: {kept} that Honcho's API cannot remove",
            _first([*map(_summary, rows.summaries), *map(_message, rows.messages)]),
            [
                "Chat and session context can still return them, so change a leaked credential. "
                "Only deleting a whole session removes them, which this script never does.",
                *_first(list(map(_cost, rows.sessions))),
            ],
        )


def _message(row: MessageRow) -> str:
    return f'Message {row.public_id}, by {row.peer} in {row.session}: "{row.excerpt.text}"'


def _summary(row: SummaryRow) -> str:
    return f'The {row.length} summary of {row.session}: "{row.excerpt.text}"'


def _cost(row: SessionCost) -> str:
    return (
        f"Deleting session {row.session} in workspace {row.workspace} would cost "
        f"{counted(row.messages, 'message')} and {counted(row.observations, 'other observation')}."
    )
