"""Ways in which Honcho may have lost or hidden a traced fact."""

from collections.abc import Sequence

from ...text import counted, listed, named


def replaced_by_dedup(row_id: str, times_derived: int) -> str:
    return (
        f"The later observation {_alike(row_id, times_derived)}. Dedup may have taken the two for "
        "one fact and kept only the later; Honcho then purges the first. If they differ in a "
        "number or a name, add the first again as a conclusion."
    )


def merged_by_dedup(row_id: str, times_derived: int) -> str:
    return (
        f"The earlier observation {_alike(row_id, times_derived)}. Dedup may have merged this "
        "into it, which loses whatever differs."
    )


def _alike(row_id: str, times_derived: int) -> str:
    return f"{row_id} resembles it and was derived {times_derived:,} times"


def said_by_another(speaker: str, subjects: Sequence[str]) -> str:
    who = listed(subjects)
    return (
        f"Only {speaker} said it, and the deriver notes facts about the speaker alone. If it is "
        f"about {who}, it is not derived for {who}, unless {who} agreed to it (from Honcho "
        "3.2.2). Add it as a conclusion."
    )


def filed_elsewhere(filed_under: Sequence[str], said_in: Sequence[str]) -> str:
    return (
        f"It is filed under {named('session', filed_under)}, though it was said in "
        f"{listed(said_in)}. A recall limited to any other session misses it."
    )


def has_other_sessions(filed_under: Sequence[str], peer: str, others: int) -> str:
    return (
        f"It is filed under {named('session', filed_under)}. A recall limited to another session "
        f"misses it, and {peer} has {counted(others, 'other session')}."
    )


def joined_later(message_id: str, peers: Sequence[str]) -> str:
    return (
        f"Honcho's search with peer_perspective misses message {message_id} for {listed(peers)}, "
        "whose joined_at is later. On 3.0 it moves with every post."
    )
