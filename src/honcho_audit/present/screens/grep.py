from ...answers.grep import GrepAnswer
from ...records import by_workspace, plain
from ...text import counted, listed
from ..blocks import Heading, Screen, Tone, View, cut_note
from ..rows import (
    ENTRY_COLUMNS,
    MESSAGE_COLUMNS,
    NOUNS,
    by_kind,
    derived_event,
    echo,
    entry_event,
    set_aside_note,
    store_blocks,
    tally,
)
from .messages import conversation_blocks
from .near import near_blocks


def screen(answer: GrepAnswer, view: View) -> Screen:
    blocks, rows, columns = list(conversation_blocks(answer)), [], list(MESSAGE_COLUMNS)
    for kind, total in answer.totals.items():
        found = getattr(answer, kind)
        rows += by_kind(kind, found)
        for workspace, its_rows in by_workspace(() if kind == "messages" else found).items():
            blocks += [Heading(f"workspace {workspace} · {kind}"), *map(derived_event, its_rows)]
        blocks += cut_note(len(found), total, "card lines" if kind == "cards" else kind)
    blocks += near_blocks(answer.near, view)
    blocks += set_aside_note(answer.set_aside)
    if len(answer.totals) > 1:
        columns = ["kind", *columns, "id", "observer", "observed"]
    where = [tally(answer.totals)]
    if others := answer.others:
        if others.elsewhere:
            blocks += [Heading("Elsewhere"), *map(entry_event, others.elsewhere)]
            where.append(f"{counted(others.lists['elsewhere'].total, 'place')} elsewhere")
        blocks += store_blocks(others)
        columns, rows = [*columns, *ENTRY_COLUMNS], [*rows, *plain(others.elsewhere)]
    places = listed(filter(None, where)) or "no " + " or ".join(
        NOUNS[kind] for kind in answer.totals
    )
    tone: Tone = "warn" if answer.missed else "plain"
    near = answer.near.count
    also = f" {counted(near, 'row has', 'rows have')} a near match." if near else ""
    return Screen(f"{echo(answer.terms)} is in {places}.{also}", tone, blocks, columns, rows)
