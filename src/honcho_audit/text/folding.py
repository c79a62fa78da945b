"""Text without the differences that a reader does not see. queries/match/folded.sql is its twin."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from functools import cache

Span = tuple[int, int]

# Unicode's default ignorable code points.
_IGNORABLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
INVISIBLE = f"[{_IGNORABLE}]"

SEPARATOR = "\u2063"
"""Stands where NFKC alone would join two numbers, or part one. Folded text has no other."""
# Superscripts, subscripts, fractions and circled numbers.
_RAISED = "\u00b2\u00b3\u00b9\u00bc-\u00be\u2070-\u2089\u2150-\u215f\u2460-\u249b"
_THIN_SPACE = "[\u00a0\u2007\u2009\u202f]"
NEEDS_SEPARATOR = f"([0-9])(?:{_THIN_SPACE}(?=[0-9]{{3}})|(?=[{_RAISED}]))"

# Text with no character from these ranges is its own fold. The dashes, quotation marks, arrows,
# boxes and emoji that are common in chat are left out, since such rows are then tested sooner.
CHANGEABLE = (
    "\u00a0-\u00be\u00df\u0130-\u0133\u013f\u0140\u0149\u017f\u01c4-\u01cc\u01f1-\u01f3"
    "\u02b0-\u0387\u03d0-\u03f9\u0483-\u0489\u0587-\u2011\u2017\u2024-\u2189\u222c-\u2230"
    "\u2329\u232a\u2460-\u24ea\u2a0c-\u2adc\u2c7c-\u3000\u302a-\u303a\u3099-\u309f\u30ff"
    "\u3131-\u33ff\ua66f-\uabff\uf900-\U0001f251\U0001fbf0-\U0001fbf9\U0002f800-\U000e0fff"
)
# These fold together with the character before them.
_ATTACHED = f"{_IGNORABLE}{_RAISED}\u0300-\u036f\u1161-\u11ff\u3099\u309a\u314f-\u3163\uff9e\uff9f"
_compiled = cache(re.compile)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """NFKC, without invisible characters, and with ß as ss."""
    if text.isascii():
        return text
    visible = _compiled(INVISIBLE).sub("", text)
    separated = _compiled(NEEDS_SEPARATOR).sub(rf"\1{SEPARATOR}", visible)
    return unicodedata.normalize("NFKC", separated).replace("ß", "ss").replace("ẞ", "SS")


def unfolded(text: str, spans: list[Span]) -> list[Span]:
    """Where some spans of fold(text) lie in the NFC text itself."""
    folded_edges, edges = [0], [0]
    for cluster in _compiled(f"(?s).[{_ATTACHED}]+|[{CHANGEABLE}]").finditer(text):
        start = folded_edges[-1] + cluster.start() - edges[-1]
        folded_edges += [start, start + len(fold(cluster[0]))]
        edges += cluster.span()

    # Odd indexes are the starts of clusters. A span that cuts one takes all of it.
    def start_of(position: int) -> int:
        at = bisect_right(folded_edges, position) - 1
        return edges[at] if at % 2 else edges[at] + position - folded_edges[at]

    def end_of(position: int) -> int:
        at = max(bisect_left(folded_edges, position) - 1, 0)
        is_in_cluster = at % 2 == 1
        return edges[at + 1] if is_in_cluster else edges[at] + position - folded_edges[at]

    found: list[Span] = []
    for start, end in spans:
        earliest = found[-1][1] if found else 0
        first, last = max(start_of(start), earliest), min(end_of(end), len(text))
        if first < last:
            found.append((first, last))
    return found
