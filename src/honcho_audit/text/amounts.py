"""Reading a number that is grouped or scaled, such as 25,000, 25k or 2만 5천."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

MYRIAD = 10**4
# Korean, Japanese and Chinese count in myriads, and within a myriad by thousands and hundreds.
UNITS = {
    10**12: "조兆",
    10**8: "억億亿",
    MYRIAD: "만万萬",
    1000: "천千",
    100: "백百",
    10: "십十",
}
WORDS = {"thousand": 1000, "million": 10**6, "billion": 10**9, "bn": 10**9, "trillion": 10**12}

_FACTORS = {sign: unit for unit, signs in UNITS.items() for sign in signs} | WORDS | {"k": 1000}
_SIGN = f"[{''.join(UNITS.values())}]"
_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20})(?:\.[0-9]{1,6})?(?![0-9]|\.[0-9])"
# After a space, a unit may as well be the start of a word, as in 만들기.
_PART = re.compile(
    rf" ?({_DIGITS})(?:((?:{_SIGN}(?!큼)| {_SIGN}(?!(?!원)[가-힣])){{1,3}})"
    rf"|(?ai:(k|[ -]?(?:{'|'.join(WORDS)}))(?![a-z0-9_])))?"
)
# The digit comes first, so that the search can skip to it. Group 1 is the rest of a bare number.
_START = re.compile(
    r"[0-9](?<![A-Za-z0-9_].)(?<![0-9][.,].)(?!(?<=0)[0-9])"
    rf"([0-9]{{0,19}}(?![.,]?[0-9]|[ -]?(?:{_SIGN}|(?ai:k|{'|'.join(WORDS)}))))?"
)


class Amount(NamedTuple):
    start: int
    end: int
    value: Decimal


def amounts_in(text: str) -> Iterator[Amount]:
    """Each number, at its longest. Versions and digits with leading zeros are not numbers."""
    position = 0
    while first := _START.search(text, position):
        position = first.end()
        if first[1] is not None:
            yield Amount(first.start(), position, Decimal(first[0]))
        elif readings := list(readings_at(text, first.start())):
            position = readings[-1].end
            yield readings[-1]


def readings_at(text: str, start: int) -> Iterator[Amount]:
    """The number that starts here, and again with each further part: 2만, then 2만 5천."""
    end, total, group = start, Decimal(0), Decimal(0)
    last_large = last_small = None
    while part := _PART.match(text, end):
        number = Decimal(part[1].replace(",", ""))
        names = [part[3].strip(" -").lower()] if part[3] else (part[2] or "").replace(" ", "")
        for factor in (_FACTORS[name] for name in names):
            if part[3] or factor >= MYRIAD:
                total, number = total + (size := (group + number) * factor), Decimal(0)
                if last_large and size >= last_large:
                    return
                group, last_large, last_small = Decimal(0), factor, None
            else:
                group, number = group + (size := number * factor), Decimal(0)
                if last_small and size >= last_small:
                    return
                last_small = factor
        if number >= (last_small or last_large or number + 1):
            return
        end = part.end()
        yield Amount(start, end, total + group + number)
        # English has no "2 million 500" without a scale, so what follows is another number.
        if not names or (part[3] and not ((rest := _PART.match(text, end)) and rest[3])):
            return
