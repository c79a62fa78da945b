"""What sets some rows apart, in words."""

from datetime import datetime

from ...text import listed, minute, named
from ...traits import Condition, Distinction, Trait


def apart(found: Distinction, noun: str) -> str:
    """A sentence, such as 'That is every turn after a conversation's first, since 3 November.'"""
    if not found.conditions:
        dates = "It dates" if found.failing == 1 else "They date"
        return f"{dates} {span(found.first_at, found.last_at)}." if found.first_at else ""
    ordered = sorted(found.conditions, key=lambda condition: condition.trait is Trait.TIME)
    is_exact = found.failing_within == found.within == found.failing
    words = ", ".join(map(_condition, ordered))
    if found.first_at and ordered[-1].trait is not Trait.TIME:
        words += f" ({span(found.first_at, found.last_at)})"
    if is_exact:
        return f"That is every {noun} {words}, and no other."
    return f"They are {found.failing_within:,} of the {found.within:,} {noun}s {words}."


def span(first: datetime | None, last: datetime | None) -> str:
    start, end = minute(first), minute(last)
    if start == end:
        return f"from {start}"
    return f"from {start} to {end[11:] if end[:10] == start[:10] else end}"


def _condition(condition: Condition) -> str:
    least, most, values = condition.least, condition.most, condition.values
    match condition.trait:
        case Trait.ORIGIN:
            return " or ".join(values)
        case Trait.SPEAKER:
            return f"of {listed(values)}"
        case Trait.SESSION | Trait.PROJECT:
            return f"in {named(condition.trait, values)}"
        case Trait.SCRIPT:
            return f"in {listed(values)} letters"
        case Trait.TIME if least and most:
            return span(least, most)
        case Trait.TIME:
            return f"since {minute(least)}" if least else f"up to {minute(most)}"
        case Trait.POSITION if least is not None:
            return f"after a conversation's first{f' {least - 1:,}' if least > 2 else ''}"
        case Trait.POSITION:
            return "that opens a conversation" if most == 1 else f"in a conversation's first {most}"
    if least is not None:
        return f"of {least:,} characters or more"
    return f"of at most {most:,} characters"
