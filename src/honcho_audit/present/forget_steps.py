"""The steps of a plan that forgets one fact, and what it leaves."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from ..answers.forget import CardEdit
from ..answers.plan import DoubtfulRow, Forgotten, PlanAnswer, SessionCost, Step
from ..answers.rows import DreamRecordRow, MessageRow, ObservationRow, SummaryRow
from ..honcho import route
from ..records import by_workspace
from ..text import command, counted, minute, safe_json, tallied
from .script_steps import action_on, numbered

MOST_LISTED = 20
_DIGEST_ROUNDS = 200_000


def _quoted(text: str) -> str:
    """So that stored text cannot close its own quotes, and go on as if we had written it."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def with_forgetting_steps(answer: PlanAnswer, card_edits: Sequence[CardEdit]) -> PlanAnswer:
    assert answer.forget
    # A script that stops at a card has written the right fact, and removed as little as it can.
    steps = [
        *_remembering(answer.forget),
        *map(_card_edit, card_edits),
        *_deletions(answer.forget),
        *_leftovers(answer.forget),
    ]
    return replace(answer, steps=numbered(steps))


def _remembering(forgotten: Forgotten) -> Iterator[Step]:
    for home in forgotten.remembered_in:
        pair = json.dumps({"observer_id": home.observer, "observed_id": home.observed})
        line = safe_json({"content": forgotten.remember, "session_id": home.session, "batch": 1})
        yield Step(
            f"Write the right fact to {home.drawer}, in workspace {home.workspace}",
            [_quoted(str(forgotten.remember))],
            ["It is not written again if the drawer has it."],
            action_on([line], "copy", route(home.workspace, "conclusions"), pair),
        )


def _preview(row: ObservationRow | DreamRecordRow) -> str:
    place = row.drawer if isinstance(row, ObservationRow) else f"the dream history of {row.drawer}"
    return f"{row.id}, in {place}, {minute(row.created_at)}: {_quoted(row.excerpt.text)}"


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


def _card_edit(edit: CardEdit) -> Step:
    drawer = edit.drawer
    path = route(drawer.workspace, "peers", drawer.observer, "card")
    path += f"?target={quote(drawer.observed, safe='')}"
    after = [entry for at, entry in enumerate(edit.entries) if at not in edit.places]
    if edit.new_line:
        after.insert(edit.places[0], edit.new_line)
    instruction = {
        "rounds": _DIGEST_ROUNDS,
        "before": _digest(edit.entries, path),
        "after": _digest(after, path),
        "remove": edit.places,
        **({"add": edit.new_line} if edit.new_line else {}),
    }
    instead = [f"In its place: {_quoted(edit.new_line)}"] if edit.new_line else []
    return Step(
        f"Take {counted(len(edit.previews), 'line')} off the card in {drawer}, in workspace "
        f"{drawer.workspace}",
        [*(_quoted(preview.text) for preview in edit.previews), *instead],
        [
            "The card's other lines stay. If it is no longer the card that this plan saw, the "
            "script stops without writing it. To get past Honcho's cache, it first sets one key "
            f"in {drawer.observer}'s metadata and takes it out again."
        ],
        action_on([safe_json(instruction)], "prune", path),
    )


def _digest(card: list[str | None], path: str) -> str:
    """As the script makes it. Slow and salted, so that the script does not give the card away."""
    return hashlib.pbkdf2_hmac(
        "sha256", json.dumps(card).encode(), path.encode(), _DIGEST_ROUNDS
    ).hex()


def _first(lines: list[str]) -> list[str]:
    if len(lines) <= MOST_LISTED:
        return lines
    return [*lines[:MOST_LISTED], f"And {len(lines) - MOST_LISTED:,} more; --json lists them."]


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
    return f"--forget-id={row.id} ({row.why}), {where}: {_quoted(row.excerpt.text)}"


def _record(row: DreamRecordRow) -> str:
    what = "An old card" if row.kind == "card" else "A dream's note"
    return f"{what} of {row.drawer}: {_quoted(row.excerpt.text)}"


def _message(row: MessageRow) -> str:
    return f"Message {row.public_id}, by {row.peer} in {row.session}: {_quoted(row.excerpt.text)}"


def _summary(row: SummaryRow) -> str:
    return f"The {row.length} summary of {row.session}: {_quoted(row.excerpt.text)}"


def _cost(row: SessionCost) -> str:
    return (
        f"Deleting session {row.session} in workspace {row.workspace} would cost "
        f"{counted(row.messages, 'message')} and {counted(row.observations, 'other observation')}."
    )
