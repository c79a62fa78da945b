"""`audit plan --forget`: the steps that remove one fact, and what they cannot remove."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from ..analysis import Audit, quoter_of, require_rows, unread_history
from ..analysis.repair.forgetting import DoubtfulMatch, SessionCost, Whereabouts
from ..analysis.repair.step import Step, action_on
from ..analysis.rows import CardLine, Observation, Worded
from ..honcho import Drawer, route
from ..records import by_workspace, grouped
from ..text import MASK, Needle, Quote, command, counted, listed, minute, nfc, tallied
from .plan import DoubtfulRow, Forgotten, PlanAnswer, numbered
from .rows import DreamRecordRow, MessageRow, ObservationRow, Quoting, SummaryRow

MOST_LISTED = 20
MANY_WORDINGS = 10
_DIGEST_ROUNDS = 200_000
_ONE_PLACE = "\ue000"


class Previews(Quoting):
    """Rows without the text to forget, which may be a secret that no pattern knows."""

    hidden: Sequence[Needle] = ()

    def excerpt(self, row: Worded) -> Quote:
        text = quoter_of(self.audit).hide(nfc(row.content))
        for needle in () if self.audit.settings.reveal else self.hidden:
            spans = tuple(replace(needle, substring=True).spans(text))
            text = "".join(_ONE_PLACE if hit else part for part, hit in Quote(text, spans).pieces())
        text = text.replace(_ONE_PLACE, MASK)
        is_shown = self.needle and self.needle.found_in(text)
        return quoter_of(self.audit).quote(text, self.needle if is_shown else Needle((MASK,)))


def forget_answer(audit: Audit, texts: Sequence[str], ids: Sequence[str]) -> PlanAnswer:
    require_rows(audit)
    found = Whereabouts(audit)
    for text in texts:
        found.add_text(Needle.of([text]))
    for row_id in ids:
        found.add_id(row_id)
    observations = sorted(found.observations.values(), key=lambda r: (r.created_at, r.id))
    cards = list({(line.drawer, line.content): line for line in found.cards.values()}.values())
    summaries = list({(s.workspace, s.session, s.kind): s for s in found.summaries}.values())
    messages, previews = found.messages(), Previews(audit, hidden=found.needles)
    deductions = found.deductions()
    rows = Forgotten(
        observations=list(map(previews.observation, observations)),
        cards=list(map(previews.card, cards)),
        dream_history=list(map(previews.dream_record, found.history.values())),
        doubtful=[_doubtful(found, match) for match in found.doubtful()],
        deductions=list(map(previews.observation, deductions)),
        messages=list(map(previews.message, messages)),
        summaries=list(map(previews.summary, summaries)),
        kept_by_dreams=list(map(previews.dream_record, dict.fromkeys(found.kept_by_dreams))),
        sessions=found.session_costs([*messages, *summaries]),
        rewordings=[previews.observation(r) for r in found.rewordings() if r not in deductions],
    )
    # Cards go first, so that a script that stops at one has changed as little as it can.
    scripted = [*_card_edits(found, cards, previews), *_deletions(rows)]
    return PlanAnswer(
        numbered([*scripted, *_leftovers(rows)]),
        rows,
        warnings=[
            *found.warnings,
            *_doubts(observations, texts),
            *unread_history(audit, "dream_runs", "dream_run_changes"),
        ],
        missed=not scripted,
    )


def _doubtful(found: Whereabouts, match: DoubtfulMatch) -> DoubtfulRow:
    """With a typed text left in, since it cannot be judged otherwise."""
    row = match.row
    is_secret = any(needle.terms == match.needle.terms for needle in found.credentials)
    hidden = [match.needle] if is_secret else []
    excerpt = Previews(found.audit, match.needle, [*found.credentials, *hidden]).excerpt(row)
    kind = "card line" if isinstance(row, CardLine) else "observation"
    return DoubtfulRow(*row.drawer, id=row.id or "", kind=kind, why=match.why, excerpt=excerpt)


def _doubts(observations: list[Observation], texts: Sequence[str]) -> Iterator[str]:
    respelt = {
        row.id
        for text in texts
        for matching, typed in [(Needle.of([text]), Needle.of([text], substring=True))]
        for row in observations
        if matching.found_in(row.content) and not typed.found_in(row.content)
    }
    if respelt:
        yield (
            f"In {counted(len(respelt), 'observation')} the number is spelt otherwise, and may "
            "mean something else. --reveal shows how."
        )
    if (wordings := len({row.content for row in observations})) > MANY_WORDINGS:
        yield f"That is {wordings:,} different statements. Check that each is the one fact."
    if (workspaces := len(by_workspace(observations))) > 1:
        yield f"It is in {workspaces:,} workspaces; -w keeps the plan to one."
    elif len(peers := sorted({row.observed for row in observations})) > 1:
        yield f"It is in what is remembered of {listed(peers)}; -p keeps the plan to one peer."


def _preview(row: ObservationRow | DreamRecordRow) -> str:
    place = row.drawer if isinstance(row, ObservationRow) else f"the dream history of {row.drawer}"
    return f'{row.id}, in {place}, {minute(row.created_at)}: "{row.excerpt.text}"'


def _deletions(forgotten: Forgotten) -> Iterator[Step]:
    every: list[ObservationRow | DreamRecordRow] = [
        *forgotten.observations,
        *forgotten.dream_history,
    ]
    for workspace, rows in sorted(by_workspace(every).items()):
        yield Step(
            f"Delete {counted(len(rows), 'observation')} in workspace {workspace}",
            list(map(_preview, rows)),
            [
                "Each goes whole, and cannot be restored. The same fact in other words stays, in "
                "drawers and on cards; `audit memory` shows what remains.",
                "Run `audit export` again on any earlier export, which then drops them too. "
                "Dumps, backups, git history and Honcho's queue rows keep their text.",
            ],
            action_on((json.dumps(r.id) for r in rows), "delete", route(workspace, "conclusions")),
        )


def _card_edits(found: Whereabouts, cards: list[CardLine], previews: Previews) -> Iterator[Step]:
    drawer: Drawer
    for drawer, lines in grouped(cards, lambda line: line.drawer).items():
        path = route(drawer.workspace, "peers", drawer.observer, "card")
        path += f"?target={quote(drawer.observed, safe='')}"
        before, unwanted = found.stored_card(drawer), {line.content for line in lines}
        places = [at for at, entry in enumerate(before) if str(entry) in unwanted]
        after = [entry for at, entry in enumerate(before) if at not in places]
        edit = {
            "rounds": _DIGEST_ROUNDS,
            "before": _digest(before, path),
            "after": _digest(after, path),
            "remove": places,
        }
        yield Step(
            f"Take {counted(len(lines), 'line')} off the card in {drawer}, in workspace "
            f"{drawer.workspace}",
            [f'"{previews.card(line).excerpt.text}"' for line in lines],
            [
                "The card's other lines stay. If it is no longer the card that this plan saw, the "
                "script stops without writing it. To get past Honcho's cache, it first sets one "
                f"key in {drawer.observer}'s metadata and takes it out again."
            ],
            action_on([json.dumps(edit)], "prune", path),
        )


def _digest(card: list[str | None], path: str) -> str:
    """As the script makes it. Slow and salted, so that the script does not give the card away."""
    return hashlib.pbkdf2_hmac(
        "sha256", json.dumps(card).encode(), path.encode(), _DIGEST_ROUNDS
    ).hex()


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return lines[:MOST_LISTED] + ([f"And {rest:,} more; --json lists them."] if rest > 0 else [])


def _leftovers(rows: Forgotten) -> Iterator[Step]:
    if rows.doubtful:
        yield Step(
            f"By hand: judge {counted(len(rows.doubtful), 'doubtful match', 'doubtful matches')}",
            _first(list(map(_doubt, rows.doubtful))),
            ["They stay. For each that is the fact, run this plan again with its option added."],
        )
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
    if rows.kept_by_dreams:
        yield Step(
            f"By hand: {counted(len(rows.kept_by_dreams), 'dream record')} that no route removes",
            _first(list(map(_record, rows.kept_by_dreams))),
            [
                "They go with their workspace, or when Honcho prunes its dream history. Until "
                "then its API or a later dream can read them, so change a leaked credential."
            ],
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


def _doubt(row: DoubtfulRow) -> str:
    where = f"on the card in {row.drawer}" if row.kind == "card line" else f"in {row.drawer}"
    return f'--forget-id={row.id} ({row.why}), {where}: "{row.excerpt.text}"'


def _record(row: DreamRecordRow) -> str:
    what = "An old card" if row.kind == "card" else "A dream's note"
    return f'{what} of {row.drawer}: "{row.excerpt.text}"'


def _message(row: MessageRow) -> str:
    return f'Message {row.public_id}, by {row.peer} in {row.session}: "{row.excerpt.text}"'


def _summary(row: SummaryRow) -> str:
    return f'The {row.length} summary of {row.session}: "{row.excerpt.text}"'


def _cost(row: SessionCost) -> str:
    return (
        f"Deleting session {row.session} in workspace {row.workspace} would cost "
        f"{counted(row.messages, 'message')} and {counted(row.observations, 'other observation')}."
    )
