"""Which values a text states, and whether another text backs them in some spelling."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache

from .amount_patterns import LARGEST, SMALLEST, Spellings
from .amounts import MYRIAD, Amount, amounts_in, readings_at

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_YEAR = r"(?:19|20)\d\d(?![.,]?\d)"
_DATE_OR_TIME = re.compile(
    rf"(?<![\d.])(?:{_YEAR}[-/]\d\d?(?:[-/]\d\d?)?|(?:19|20)\d\d\. ?\d\d?\. ?\d\d?(?!\d)"
    rf"|\d\d?[./-]\d\d?[./-]{_YEAR}|{_YEAR}(?: ?[년年]|s\b| г)"
    r"|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:[+-]\d{4})?|\d\d?\.\d\d ?[ap]\.?m\b)"
    rf"|\b{_MONTH}\.?(?: \d\d?(?:st|nd|rd|th)?)?,? (?:of )?{_YEAR}"
    r"|\b(?:in|since|until|by|before|after|during|around|year|early|mid|late|spring|summer|autumn"
    rf"|fall|winter|Q[1-4])[ -](?:of )?{_YEAR}",
    re.IGNORECASE,
)
# Without a month or a preposition, only a year near the present is likelier than an amount.
_BARE_YEAR = re.compile(
    r"(?<![\w.,$€£₩#:=])(?<!port )20[23]\d(?![.,]?\d|\w)"
    r"(?! ?(?:%|(?:dollars|euros?|won|usd|eur|tokens|ms|[kmg]b|km|kg|k?cal\w*|rows|steps)\b))",
    re.IGNORECASE,
)
_NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
# Digits after a letter belong to a name or a hash, unless the letter is the v of a version.
_STATED = re.compile(rf"(?<![A-Za-z0-9_])(?<![0-9][.,])v?({_NUMBER})(?![A-Za-z]*[0-9])")
_SCALES: dict[str, int | Decimal] = {
    **dict.fromkeys(("백", "百", "hundred"), 100),
    **dict.fromkeys(("k", "thousand", "grand", "천", "千", "тыс"), 1000),
    **dict.fromkeys(("만", "万"), 10**4),
    **dict.fromkeys(("m", "million", "млн"), 10**6),
    **dict.fromkeys(("억", "亿", "億"), 10**8),
    **dict.fromkeys(("bn", "billion"), 10**9),
    **dict.fromkeys(("%", "percent", "퍼센트"), Decimal("0.01")),
}
_SCALE = "|".join(sorted(_SCALES, key=len, reverse=True))
# Only the end of a long list can be the number that is scaled, and the rest is passed over once.
_SCALED = re.compile(rf"(?<![0-9])((?>{_NUMBER}))(?: ?({_SCALE})(?![a-z]))?", re.IGNORECASE)
# Numbers that are even partly in words are not worked out. _AMOUNT stands for one in digits.
_AMOUNT = "\ufffc"
_WHOLE_IN_WORDS = (
    r"hundert|tausend|\bmille?\b|(?<![0-9] )тысяч"
    r"|[일이삼사오육칠팔구십][백천]|[일삼사오육칠팔구십백천][만억]|[백천만] ?원"
    r"|[一二三四五六七八九十两][百千万]"
    rf"|(?<!\w)[백천만] ?{_AMOUNT}|{_AMOUNT} ?[백천](?![가-힣])"
)
_DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SMALL_WORDS = (
    *_DIGIT_WORDS,
    *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_FRACTION_WORDS = {
    r"\bhalf\b|절반|[간년월] 반": r"50*",
    r"\bquarters?\b": r"[27]50*",
    **{rf"\bpoint {word}\b": rf"{digit}\d*" for digit, word in enumerate(_DIGIT_WORDS)},
}
_WHOLE_WORDS = {
    r"(?<![0-9] )\bhundred": range(100, 10**4),
    r"(?<![0-9] )\bthousand": range(500, 10**6),
    r"(?<![0-9] )\bmillion": range(250_000, 10**9),
    r"\bdozen": range(12, 1201, 12),
}
_LONGEST_NUMBER = 40
# Korean leaves 만 out of a sum of money. A counter, as in 1150개, or 원 itself rules that out.
_MAY_OMIT_MYRIAD = re.compile(
    r" ?(?:으로|로|에|이[고라면야었에요]|정도|쯤|짜리|까지|부터|밖에|씩|였|입니"
    r"|[이은는을를도임야]\b)"
    r"|(?![\w%])(?! (?:원|[개건명번회장]\b))"
)
_MONEY = re.compile(
    r"\b(?:won|krw|salary|rent|deposit|prices?|costs?|budget|fees?|pa(?:ys?|id)|worth|contract)\b"
    r"|₩|[0-9만억천] ?원|연봉|월급|월세|보증금|가격|비용|예산|계약|금액",
    re.IGNORECASE,
)
_OTHER_CURRENCY = re.compile(r"[$€£¥]|\b(?:dollars?|euros?|yen|usd|eur)\b|달러", re.IGNORECASE)


def ungrounded_values(statement: str, source: str, names: Iterable[str]) -> list[str]:
    """Dates, times, the given names and integers under 100 do not count."""
    for name in sorted(names, key=len, reverse=True):
        statement = re.sub(rf"(?<![\w.]){re.escape(name)}(?![0-9])", " ", statement, flags=re.I)
    statement = _BARE_YEAR.sub(" ", _DATE_OR_TIME.sub(" ", statement))
    source = unicodedata.normalize("NFKC", source)
    said = _scaled_amounts(source)
    rest = _without(source, said)
    unscaled = _values_in(rest)
    known = unscaled | {value for amount in said for value in _meanings(source, amount)}
    if _MONEY.search(statement) and not _OTHER_CURRENCY.search(statement):
        known |= _sums_without_myriad(source)
    # The 410 of 410만 backs "410".
    known |= {
        reading
        for start, end, _ in said
        for number in re.findall(_NUMBER, source[start:end])
        for reading in _readings(number)
    }

    found: dict[int, str] = {}
    stated = _scaled_amounts(statement)
    for amount in stated:
        text, values = statement[amount.start : amount.end], _meanings(statement, amount)
        digits = re.findall(_NUMBER, text)[0]
        # A screen is 4K and a pension 401k, so before a k the digits alone decide, as they do
        # when the source has them with a scale that we cannot read.
        in_k = text[-1] in "kK"
        if (in_k and _is_small(digits)) or set(_readings(digits)) & (known if in_k else unscaled):
            continue
        if not (values & known or any(_may_be_in_words(f"{v:.0f}", rest) for v in values)):
            found[amount.start] = text
    in_amounts = {at for amount in stated for at in range(amount.start, amount.end)}
    for match in _STATED.finditer(statement):
        number = match[1]
        if _is_small(number) or match.start(1) in in_amounts:
            continue
        listed = "," in number and all(set(_readings(part)) & known for part in number.split(","))
        if not (set(_readings(number)) & known or listed or _may_be_in_words(number, rest)):
            found[match.start()] = number
    return [found[start] for start in sorted(found)]


def spellings(number: str) -> list[str]:
    """The number as written, without thousands marks, and with them."""
    plain = number.replace(",", "")
    grouped = f"{Decimal(plain):,}" if re.fullmatch(r"[1-9]\d*(\.\d+)?", plain) else plain
    return list(dict.fromkeys([number, plain, grouped]))


def rough_spellings(value: int) -> tuple[str, ...]:
    """Patterns for a text that may state it, without lookarounds, for Python and Postgres."""
    digits = str(value)
    patterns = ["[,. ]?".join(digits)]
    if SMALLEST <= value <= LARGEST:
        patterns.append(Spellings(value, whole=False).pattern)
    if value >= 1000 and value % 100 == 0:
        patterns.append(f"{'[,.]?'.join(digits.rstrip('0'))}0* ?(?:[km]|grand|[천만억千万萬億])")
    return (*(f"(?:^|[^0-9]){pattern}(?:$|[^0-9])" for pattern in patterns), *_in_words(value))


def _in_words(value: int) -> Iterator[str]:
    """How it begins in English: "eighty" and then "thousand" for 87,000."""
    for scale, size in (("hundred", 100), ("thousand", 1000), ("million", 10**6)):
        count = value // size
        if 1 <= count < (100 if size == 100 else 1000):
            lead = int(str(count)[0]) if count >= 100 else count
            word = _SMALL_WORDS[lead] if lead < 20 else _TENS[lead // 10 - 2]
            word = "(?:one|a|the|hundred)" if lead == 1 else word
            yield f"(?:^|[^a-z]){word}(?:[ -][a-z]+){{0,{0 if count < 20 else 4}}}[ -]{scale}"
        elif 4 * value in (size, 2 * size):
            yield f"(?:half|quarter)(?: of)? (?:a )?{scale}"


def _is_small(number: str) -> bool:
    return number.isdigit() and len(number.lstrip("0")) <= 2


def _scaled_amounts(text: str) -> list[Amount]:
    return [a for a in amounts_in(text) if not re.fullmatch(_NUMBER, text[a.start : a.end])]


def _without(text: str, amounts: list[Amount]) -> str:
    edges = [0, *(edge for start, end, _ in amounts for edge in (start, end)), len(text)]
    return _AMOUNT.join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))


def _meanings(text: str, amount: Amount) -> set[Decimal]:
    """Its value, and what else a speaker may mean by it."""
    values, spelling = {amount.value}, text[amount.start : amount.end]
    if re.fullmatch(r"[0-9]{1,3}[.,][0-9]{3}[^0-9]+", spelling):
        values.add(amount.value * 1000 if "." in spelling else amount.value / 1000)
    *earlier, _ = readings_at(text, amount.start)
    if earlier and spelling[-1].isdigit():
        # In "50만 2년" another number follows, and 2万5 is short for 2万5千.
        head = earlier[-1].value
        values.add(head)
        if not spelling[-2].isdigit() and (unit := _SCALES.get(spelling[-2])):
            values.add(head + (amount.value - head) * unit / 10)
    if "억" in spelling and "만" not in spelling:
        values.add(amount.value + amount.value % MYRIAD * (MYRIAD - 1))
    return values


def _sums_without_myriad(source: str) -> set[Decimal]:
    lines = [_DATE_OR_TIME.sub(" ", line) for line in source.splitlines()]
    return {
        value * MYRIAD
        for line in lines
        if re.search("[가-힣]", line)
        for _, end, value in amounts_in(line)
        if 10 <= value < 10 * MYRIAD and line[end - 1] != "만" and _MAY_OMIT_MYRIAD.match(line, end)
    }


@lru_cache(maxsize=64)
def _has(pattern: str, source: str) -> bool:
    """A statement may ask the same of one long source for each of its numbers."""
    return bool(re.search(pattern, source, re.IGNORECASE))


def _may_be_in_words(number: str, source: str) -> bool:
    """Whether the source has a number word that could stand for this value."""
    _, point, fraction = number.partition(".")
    if point:
        words = [word for word, digits in _FRACTION_WORDS.items() if re.fullmatch(digits, fraction)]
    elif _has(_WHOLE_IN_WORDS, source):
        return True
    else:
        values = [int(value) for value in _readings(number) if isinstance(value, Decimal)]
        words = [word for word, span in _WHOLE_WORDS.items() if any(v in span for v in values)]
    return any(_has(word, source) for word in words)


def _readings(number: str) -> Iterator[Decimal | str]:
    """`1,250` is 1250, or 1.25 where the comma is the decimal mark."""
    yield number
    for thousands, point in ((",", "."), (".", ",")):
        grouped = rf"\d{{1,3}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}|\d+"
        if len(number) <= _LONGEST_NUMBER and re.fullmatch(
            rf"(?:{grouped})(?:[{point}]\d+)?", number
        ):
            yield Decimal(number.replace(thousands, "").replace(point, "."))


def _values_in(source: str) -> set[Decimal | str]:
    numbers = re.findall(_NUMBER, source)
    numbers += [f"0{fraction}" for fraction in re.findall(r"(?<![0-9])\.[0-9]+", source)]
    spaced = re.findall(r"(?<![0-9])[0-9]+(?:[ _'’-][0-9]{3,4})+", source)
    numbers += [re.sub(r"\D", "", number) for number in spaced]
    for number in set(numbers):
        if not re.fullmatch(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?", number):
            numbers += number.split(",")
        # Version 3.11.7 backs "3.11".
        numbers += re.findall(r"^\d+\.\d+(?=\.\d)", number)
    values = {reading for number in numbers for reading in _readings(number)}
    for number, scale in (found for found in _SCALED.findall(source) if found[1]):
        factor = _SCALES.get(scale.lower(), 1)
        values |= {r * factor for r in _readings(number) if isinstance(r, Decimal)}
    return values | {value * 100 for value in values if isinstance(value, Decimal) and value < 1.5}
