"""A pattern for every spelling of one whole number, in syntax that Python and Postgres share."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from .amounts import MYRIAD, UNITS, WORDS
from .folding import SEPARATOR

SMALLEST, LARGEST = 1000, 10**16 - 1

_LARGE = [unit for unit in UNITS if unit >= MYRIAD]
_SMALL = [unit for unit in UNITS if unit < MYRIAD]
# Any Hangul but 원 may make a word of the unit before it, as in 만들기 or 조각.
_HANGUL = "가-웏웑-힣"
_WORD_ENDS = "(?![A-Za-z0-9_])"
_GROUP_MARK = f"[,{SEPARATOR}]"


def digit_guards(digits: str) -> tuple[str, str]:
    """What keeps each end of the text that is a digit from being part of a longer number."""
    before = after = ""
    if re.match("[0-9]", digits):
        before = r"(?<![0-9])(?<![0-9]\.)"
        if re.match("[0-9]{3}(?![0-9])", digits):
            before += f"(?<![0-9]{_GROUP_MARK})"
    if re.search(r"[0-9]\Z", digits):
        after = r"(?![0-9])(?!\.[0-9])"
        if re.search(r"(?<![0-9.])[0-9]{1,3}\Z", digits):
            after += f"(?!{_GROUP_MARK}[0-9]{{3}}(?![0-9]))"
    return before, after


@dataclass(frozen=True)
class Spellings:
    value: int
    whole: bool = True
    """Without this, the pattern has no lookarounds: it finds too much, but far faster."""

    @property
    def pattern(self) -> str:
        higher = [unit for unit in UNITS if unit > self.value]
        before = digit_guards(str(self.value))[0] + _not_after(higher)
        return f"{self._guard(before)}(?:{'|'.join(self._alternatives())})"

    def _guard(self, lookarounds: str) -> str:
        return lookarounds if self.whole else ""

    def _alternatives(self) -> Iterator[str]:
        for digits in (str(self.value), f"{self.value:,}"):
            before = f"(?<![0-9]{_GROUP_MARK})" if re.match("[0-9]{3},", digits) else ""
            spelt = digits.replace(",", _GROUP_MARK) + r"(?:\.00?)?"
            yield self._guard(before) + spelt + self._guard(_after_digits(digits))
        scaled = [*self._in_english(), self._in_myriads()]
        # Neither 4,1 million nor .1 million holds "1 million".
        yield self._guard(r"(?<![0-9],)(?<![ $]\.)") + f"(?:{'|'.join(scaled)})"

    def _in_english(self) -> Iterator[str]:
        for word, factor in {"k": 1000, **WORDS}.items():
            if number := _mantissa(self.value, factor):
                lower = [name for name, smaller in WORDS.items() if smaller < factor]
                rest = f"(?! [0-9]{{1,3}} (?:{'|'.join(lower)}))" if lower else ""
                before = "(?<![A-Za-z_])" + ("(?<!illion )" if word == "thousand" else "")
                yield self._guard(before) + number + _word(word) + self._guard(_WORD_ENDS + rest)

    def _in_myriads(self) -> str:
        groups = [(self.value // unit % MYRIAD, unit) for unit in (*_LARGE, 1)]
        groups = [(count, unit) for count, unit in groups if count]
        parts = [
            self._count(count, ends=unit == 1) + (self._unit(unit) if unit > 1 else "")
            for count, unit in groups
        ]
        last = groups[-1][1]
        spellings = [" ?".join(parts) + (self._guard(_after_unit(last)) if last > 1 else "")]
        # 2.5만, and the 25천 and 4.1백만 of financial tables.
        for units in ([1000], [100, MYRIAD], [1000, MYRIAD], *([unit] for unit in _LARGE)):
            factor = units[0] * (units[1] if units[1:] else 1)
            if self.value >= factor and (number := _mantissa(self.value, factor)):
                signs = "".join(map(self._unit, units))
                spellings.append(number + signs + self._guard(_after_unit(units[-1])))
        # 1천 200만 does not hold "200만".
        before = _not_after([unit for unit in _SMALL if unit > groups[0][0]])
        return f"{self._guard(before)}(?:{'|'.join(spellings)})"

    def _count(self, count: int, *, ends: bool) -> str:
        """Up to 9999, as 2500, 2천 500 or 2천 5백."""
        digits = f"{count:,}".replace(",", ",?")
        digits += self._guard(_after_digits(str(count))) if ends else ""
        if not (unit := next((unit for unit in _SMALL if unit <= count), None)):
            return digits
        spelt = f"{count // unit}{self._unit(unit)}"
        if count % unit:
            spelt += f" ?{self._count(count % unit, ends=ends)}"
        elif ends:
            spelt += self._guard(_after_unit(unit))
        return f"(?:{digits}|{spelt})"

    def _unit(self, unit: int) -> str:
        return _any_unit([unit]) if self.whole else f" ?{_signs([unit])}"


def any_scaled() -> str:
    """Part of every spelling that is not digits alone."""
    words = "|".join(map(_word, ("k", *WORDS)))
    return f"[0-9](?: ?{_signs(list(UNITS))}|{words})"


def _signs(units: list[int]) -> str:
    return f"[{''.join(UNITS[unit] for unit in units)}]"


def _any_unit(units: list[int]) -> str:
    signs = _signs(units)
    # 만큼 is a particle, and 조 starts many words.
    joined = signs + ("(?!큼)" if MYRIAD in units else "")
    joined += f"(?!(?<=조)[{_HANGUL}])" if max(UNITS) in units else ""
    return f"(?:{joined}| {signs}(?![{_HANGUL}]))"


def _word(word: str) -> str:
    return ("" if word == "k" else "[ -]?") + "".join(f"[{c}{c.upper()}]" for c in word)


def _mantissa(value: int, factor: int) -> str | None:
    """The 4.1 of 4.1 million, unless nobody would write the value on that scale."""
    number = Decimal(value) / factor
    whole, _, fraction = f"{number:,f}".partition(".")
    if not Decimal("0.1") <= number < 10**6 or len(fraction) > 3:
        return None
    return whole.replace(",", ",?") + (rf"\.{fraction}0*" if fraction else r"(?:\.0+)?")


def _not_after(units: list[int]) -> str:
    """The 만 of 2만 or of 만 5천 starts a number, but not that of 하지만."""
    if not units:
        return ""
    counts = f"[0-9 \n{''.join(UNITS[unit] for unit in _SMALL)}]"
    signs = _signs(units)
    return f"(?<!{counts}{signs})(?<!{counts}{signs} )(?<!^{signs})(?<!^{signs} )"


def _after_digits(digits: str) -> str:
    words = "|".join(map(_word, ("k", *WORDS)))
    return f"{digit_guards(digits)[1]}(?!{_any_unit([*UNITS])}|(?:{words}){_WORD_ENDS})"


def _after_unit(unit: int) -> str:
    """Refuses what would go on with the number: the 3백 after 5천, but not the 2년 after 50만."""
    width = len(str(unit)) - 1
    every = "".join(UNITS.values())
    lower = [other for other in UNITS if other < unit]
    goes_on = ["[0-9]", f" [0-9]{{1,{min(width, 2)}}}(?![0-9A-Za-z{_HANGUL}{every}%:/]|[.,][0-9])"]
    if width >= 3:
        long = f"[0-9]{{3,{width}}}" + ("|[0-9],[0-9]{3}" if width > 3 else "")
        goes_on.append(f" (?:{long})(?![0-9{every}년年]|[.,][0-9])")
    if unit < MYRIAD:
        goes_on += [_any_unit(_LARGE), f" [0-9]{{1,{width}}}{_signs(_LARGE)}"]
    if lower:
        # 2천만 3천만 is two numbers.
        another = f"(?!{_signs([u for u in _LARGE if u >= unit])})" if unit >= MYRIAD else ""
        digits = "[0-9][0-9,.]*" if unit >= MYRIAD else f"[0-9]{{1,{width}}}"
        goes_on.append(f" {digits}{_signs(lower)}{another}")
        goes_on.append(f" ?[일이삼사오육칠팔구]?{_signs(lower)}+(?![{_HANGUL}])")
    return f"(?!{'|'.join(goes_on)})"
