from collections.abc import Iterator

from ...answers.messages import MessagesAnswer
from ...records import grouped
from ...text import counted
from ..blocks import Block, Heading, Screen, View, cut_note
from ..rows import MESSAGE_COLUMNS, message_event


def screen(answer: MessagesAnswer, view: View) -> Screen:
    shown, total = len(answer.messages), answer.total
    newest = f"The newest {shown:,} of " if shown < total else ""
    headline = f"{newest}{counted(total, 'message')}, in the order they were said."
    blocks = [*conversation_blocks(answer), *cut_note(shown, total, "messages")]
    return Screen(headline, "plain", blocks, MESSAGE_COLUMNS, answer.messages)


def conversation_blocks(answer: MessagesAnswer) -> Iterator[Block]:
    hits = {match.message.public_id for match in answer.messages}
    sessions = grouped(
        answer.turns, lambda row: f"workspace {row.workspace} · session {row.session}"
    )
    for place, turns in sessions.items():
        yield Heading(place)
        for row in turns:
            yield (
                message_event(row)
                if row.public_id in hits
                else message_event(row, "context", "quiet")
            )
