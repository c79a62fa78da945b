"""Which values a text states, and whether another text backs them in some spelling."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache

from .amount_patterns import LARGEST, SMALLEST, Spellings
from .amounts import (
    MYRIAD,
    SMALL_IN_WORDS,
    TENS_IN_WORDS,
    Numeral,
    Value,
    amounts_in,
    numerals_in,
    unscaled_values_in,
    values_of,
)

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
# Digits between or after letters belong to a name or a hash, but v starts a version.
_IN_A_NAME = re.compile(r"(?<=[A-Za-uw-z_])|(?<=[A-Za-z0-9_]v)|[0-9.,]+[A-Za-z]+[0-9]")
# Numbers that are even partly in words are not worked out. _AMOUNT stands for one in digits.
_AMOUNT = "\ufffc"
_WHOLE_IN_WORDS = (
    r"hundert|tausend|\bmille?\b|(?<![0-9] )тысяч"
    r"|[일이삼사오육칠팔구십][백천]|[일삼사오육칠팔구십백천][만억]|[백천만] ?원"
    r"|[一二三四五六七八九十两][百千万]"
    rf"|(?<!\w)[백천만] ?{_AMOUNT}|{_AMOUNT} ?[백천](?![가-힣])"
)
_FRACTION_WORDS = {
    r"\bhalf\b|절반|[간년월] 반": r"50*",
    r"\bquarters?\b": r"[27]50*",
    **{rf"\bpoint {word}\b": rf"{digit}\d*" for digit, word in enumerate(SMALL_IN_WORDS[:10])},
}
_WHOLE_WORDS = {
    r"(?<![0-9] )\bhundred": range(100, 10**4),
    r"(?<![0-9] )\bthousand": range(500, 10**6),
    r"(?<![0-9] )\bmillion": range(250_000, 10**9),
    r"\bdozen": range(12, 1201, 12),
}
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
    scaled = [numeral for numeral in numerals_in(source) if numeral.is_scaled]
    unscaled = unscaled_values_in(source)
    known = unscaled.union(*(numeral.values for numeral in scaled))
    # The 410 of 410만 backs "410".
    known.update(*(values_of(digits) for numeral in scaled for digits in numeral.digits))
    if _MONEY.search(statement) and not _OTHER_CURRENCY.search(statement):
        known |= _sums_without_myriad(source)
    rest = _without(source, scaled)
    return [
        numeral.text
        for numeral in numerals_in(statement)
        if not _IN_A_NAME.match(statement, numeral.start)
        and not _is_backed(numeral, known, unscaled)
        and not _may_be_in_words(numeral, rest)
    ]


def _is_backed(numeral: Numeral, known: set[Value], unscaled: set[Value]) -> bool:
    if numeral.values & known:
        return True
    digits = numeral.digits[0]
    # A screen is 4K and a pension 401k, so before a k the digits alone decide.
    if not numeral.is_scaled or numeral.text[-1] in "kK":
        is_small = digits.isdigit() and len(digits.lstrip("0")) <= 2
        return is_small or all(values_of(item) & known for item in digits.split(","))
    # The source may have them with a scale that we cannot read.
    return bool(values_of(digits) & unscaled)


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
            word = SMALL_IN_WORDS[lead] if lead < 20 else TENS_IN_WORDS[lead // 10 - 2]
            word = "(?:one|a|the|hundred)" if lead == 1 else word
            yield f"(?:^|[^a-z]){word}(?:[ -][a-z]+){{0,{0 if count < 20 else 4}}}[ -]{scale}"
        elif 4 * value in (size, 2 * size):
            yield f"(?:half|quarter)(?: of)? (?:a )?{scale}"


def _without(text: str, numerals: list[Numeral]) -> str:
    starts = [0, *(numeral.end for numeral in numerals)]
    ends = [*(numeral.start for numeral in numerals), len(text)]
    return _AMOUNT.join(text[start:end] for start, end in zip(starts, ends, strict=True))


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


def _may_be_in_words(numeral: Numeral, source: str) -> bool:
    """Whether the source has a number word that could stand for this value."""
    _, point, fraction = numeral.text.partition(".")
    if point and not numeral.is_scaled:
        words = [word for word, digits in _FRACTION_WORDS.items() if re.fullmatch(digits, fraction)]
    elif _has(_WHOLE_IN_WORDS, source):
        return True
    else:
        values = [int(value) for value in numeral.values if isinstance(value, Decimal)]
        words = [word for word, span in _WHOLE_WORDS.items() if any(v in span for v in values)]
    return any(_has(word, source) for word in words)
