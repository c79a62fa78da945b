"""Why a match is not scripted, and what else to know before a fact is forgotten."""

from collections.abc import Sequence

from ...states import MatchDoubt
from ...text import counted, listed

WHY_DOUBTFUL = {
    MatchDoubt.NEAR: "a near match",
    MatchDoubt.JOINED: "part of a longer word or code",
    MatchDoubt.DIGIT_GROUP: "one of several groups of digits",
    MatchDoubt.THOUSANDS: "spelt with a k, which may not mean a thousand",
    MatchDoubt.ZEROS: "with other zeros, as a version may be",
    MatchDoubt.UNSPACED: "may be part of a longer word",
    MatchDoubt.LOWER_CASE: "in lower case",
    MatchDoubt.CAPITALS: "in other capitals",
    MatchDoubt.LONGER_NAME: "part of a longer name",
    MatchDoubt.OTHER_SENSE: "may be a date or a common word",
    MatchDoubt.SEVERAL_USES: "the number has several uses",
    MatchDoubt.SAYS_MORE: "the line says other things too",
    MatchDoubt.NO_SECRET: "has the masked value, which may be no secret there",
}
NARROWED = "Rows outside -s and -p were not searched, and may have it too."


def outside_the_window(rows: int) -> str:
    return f"Left alone, as outside --since and --until: {counted(rows, 'row')}."


def inside_words(rows: int) -> str:
    return (
        "Left alone, as the text is only part of a longer word or number there: "
        f"{counted(rows, 'row')}. `audit grep --substring --in all TEXT` shows them, with their "
        "ids."
    )


def respelt(observations: int) -> str:
    return (
        f"In {counted(observations, 'observation')} the number is spelt otherwise, and may mean "
        "something else. --reveal shows how."
    )


def many_statements(count: int) -> str:
    return f"That is {count:,} different statements. Check that each is the one fact."


def several_workspaces(count: int) -> str:
    return f"It is in {count:,} workspaces; -w keeps the plan to one."


def several_peers(peers: Sequence[str]) -> str:
    return f"It is in what is remembered of {listed(peers)}; -p keeps the plan to one peer."


def without_replacement(ids: Sequence[str]) -> str:
    return (
        f"Left: {listed(ids)}, judged outdated. What was to replace each is gone or judged wrong, "
        "so it may be all that remains of its fact. `audit review --wrong ID` has it removed."
    )


def kept_anyway(names: Sequence[str]) -> str:
    return f"--keep {listed(names)} spares nothing that this plan would remove."


def derived_again(ids: Sequence[str]) -> str:
    return (
        f"Left: {listed(ids)}. Honcho derived each again, from talk that the judge did not see, so "
        "it may be true by now. `audit review --wrong ID` has it removed."
    )


def left_without(drawers: Sequence[str]) -> str:
    return (
        f"An outdated row goes from {listed(drawers)}, which lacks the one that replaces it. "
        "--remember TEXT writes the new fact there, and --keep ID spares the old one."
    )
