"""Why a replay shows less than it was asked to."""

from collections.abc import Iterable

from ...honcho import Drawer
from ...states import NotReplayed
from ...text import counted, listed

NOT_JUDGED = "a replay is shown and not judged"
CHOOSE_OTHERS = "--until and --limit choose other prompts."
NO_PROMPT = (
    "No message in scope is a prompt: an agent's are not, nor those of someone whose drawer is "
    "not read. Name the speaker with -p, or another --reader."
)
_REASONS = {
    NotReplayed.NO_VECTOR: "No vector is stored for {prompts}. Honcho may not have got to it, "
    "EMBED_MESSAGES may be off, or the vectors may be in another store.",
    NotReplayed.BAD_VECTOR: "The stored vector of {prompts} cannot be read.",
    NotReplayed.NOTHING_COMPARABLE: "For {prompts}, no observation in the drawer has a vector of "
    "the same length. They may be in another store, or from another embedding model.",
}


def not_replayed(reason: NotReplayed, prompts: int, *, others_were: bool) -> str:
    opening = "Not replayed. " if others_were else ""
    return opening + _REASONS[reason].format(prompts=counted(prompts, "prompt"))


def empty_drawers(drawers: Iterable[Drawer]) -> str:
    names = listed(map(str, drawers))
    return f"There was nothing in {names} when these prompts came. See `audit drawers`."


def not_comparable(lacking: int, held: int, drawer: Drawer) -> str:
    return (
        f"{lacking:,} of {counted(held, 'observation')} in {drawer} could not be compared: the "
        "vector is missing, unreadable or of another length."
    )


def unasked(drawers: Iterable[Drawer]) -> str:
    names = listed(f"{drawer.workspace}/{drawer.argument}" for drawer in drawers)
    return f"None of these prompts asks {names}."
