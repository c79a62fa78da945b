"""The one reader of numbers, such as 25,000, 25k or 2만 5천.

A search needs one value for each, which amounts_in() gives. To say that nobody stated a value
takes all that they may have meant, which numerals_in() gives.
"""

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
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
SMALL_IN_WORDS = _SMALL.split()
TENS_IN_WORDS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")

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
_CODE = re.compile(
    r"(?=[0-9.])(?<![0-9.,])(?:[0-9]+(?:\.[0-9]+){2,}|0[0-9]+|(?<=[A-Za-z_])[0-9.]*[0-9])"
)
_RUN = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_SPACED_GROUPS = re.compile(r"(?<![0-9])[0-9]+(?:[ _'’-][0-9]{3,4})+")
_LONGEST_RUN = 40
# These are too often something else for a search to go by them: 5 m may be a length.
_LOOSE_FACTORS: dict[str, int | Decimal] = {
    **_FACTORS,
    "hundred": 100,
    **dict.fromkeys(("grand", "тыс"), 1000),
    **dict.fromkeys(("m", "mio", "млн"), 10**6),
    "lakh": 10**5,
    "crore": 10**7,
    **dict.fromkeys(("%", "percent", "퍼센트"), Decimal("0.01")),
}
_LOOSE_SCALE = re.compile(rf" ?((?ai:{'|'.join(_LOOSE_FACTORS)}))(?![A-Za-z])")

Value = Decimal | str
"""Text for what has no value, such as version 3.11.7."""


class Amount(NamedTuple):
    start: int
    end: int
    value: Decimal


class Numeral(NamedTuple):
    """A number in digits, with its scale if it has one."""

    start: int
    end: int
    text: str
    values: set[Value]
    """All that it may mean."""

    @property
    def digits(self) -> list[str]:
        """The 2 and the 5 of 2만 5천."""
        return _RUN.findall(self.text)

    @property
    def is_scaled(self) -> bool:
        return not _RUN.fullmatch(self.text)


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


def codes_in(text: str) -> list[str]:
    """Versions, padded digits and the ends of names, which are not amounts."""
    return [code for found in _CODE.findall(text) if (code := found.strip("."))]


def numerals_in(text: str) -> Iterator[Numeral]:
    """Every digit of the text is in one of them."""
    amounts, position = {amount.start: amount for amount in amounts_in(text)}, 0
    while run := _RUN.search(text, position):
        start, position = run.span()
        if start in amounts and amounts[start].end > position:
            position = amounts[start].end
            values = _meanings(text, amounts[start])
        else:
            values = values_of(run[0])
        yield Numeral(start, position, text[start:position], values)


def values_of(digits: str) -> set[Value]:
    """`1,250` is 1250, or 1.25 where the comma is the decimal mark."""
    values: set[Value] = {digits}
    if len(digits) > _LONGEST_RUN:
        return values
    for thousands, point in (",.", ".,"):
        whole = rf"\d{{1,3}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|\d+"
        if re.fullmatch(rf"(?:{whole})(?:[{point}]\d+)?", digits):
            values.add(Decimal(digits.replace(thousands, "").replace(point, ".")))
    return values


def unscaled_values_in(text: str) -> set[Value]:
    """All that its numerals without a sure scale may stand for, alone or with what is beside."""
    spellings = {re.sub(r"\D", "", groups) for groups in _SPACED_GROUPS.findall(text)}
    values: set[Value] = set()
    for numeral in numerals_in(text):
        if numeral.is_scaled:
            continue
        spellings.add(numeral.text)
        if text.endswith(".", 0, numeral.start):
            spellings.add(f"0.{numeral.text}")
        if not re.fullmatch(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?", numeral.text):
            spellings.update(numeral.text.split(","))
        # Version 3.11.7 backs "3.11".
        spellings.update(re.findall(r"^\d+\.\d+(?=\.\d)", numeral.text))
        if scale := _LOOSE_SCALE.match(text, numeral.end):
            factor = _LOOSE_FACTORS[scale[1].lower()]
            values.update(v * factor for v in numeral.values if isinstance(v, Decimal))
    values.update(*map(values_of, spellings))
    percentages = {v * 100 for v in values if isinstance(v, Decimal) and v < 1.5}
    return values | percentages


def _meanings(text: str, amount: Amount) -> set[Value]:
    """Its value, and what else a speaker may mean by it."""
    values: set[Value] = {amount.value}
    spelling = text[amount.start : amount.end]
    if re.fullmatch(r"[0-9]{1,3}[.,][0-9]{3}[^0-9]+", spelling):
        values.add(amount.value * 1000 if "." in spelling else amount.value / 1000)
    *earlier, _ = readings_at(text, amount.start)
    if earlier and spelling[-1].isdigit():
        # In "50만 2년" another number follows, and 2万5 is short for 2万5千.
        head = earlier[-1].value
        values.add(head)
        if unit := _FACTORS.get(spelling[-2]):
            values.add(head + (amount.value - head) * unit / 10)
    if "억" in spelling and "만" not in spelling:
        values.add(amount.value + amount.value % MYRIAD * (MYRIAD - 1))
    return values
