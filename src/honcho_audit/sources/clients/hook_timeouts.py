"""How long a hook waits for Honcho."""

import re
from collections.abc import Iterable

_NUMBER = r"""["']?(\d[\d_]*(?:\.\d+)?)"""
_SECONDS = re.compile(
    r"(?:--max-time[ =]\s*|--timeout[ =]|(?<![\w-])g?timeout\s+"
    # Of requests' (connect, read) pair, the second limits the wait for an answer.
    rf"|(?<![\w-])timeout\s*=\s*(?:\(\s*[\d.]+\s*,\s*|httpx\.Timeout\()?){_NUMBER}"
)
_MILLISECONDS = re.compile(rf"(?:AbortSignal\.timeout\(|[{{,]\s*timeout:\s*){_NUMBER}")
# Only curl's -m is a timeout, so the search stops at the next command.
_CURL_SHORT = re.compile(rf"\bcurl\b(?:(?!\|\s*\w+ |&&)[\s\S])*?\s-[a-zA-Z]*m\s*{_NUMBER}")
_OTHER_COMMAND = re.compile(r"\$\((?![^()]*\bcurl\b)[^()]*\)")


def shortest_timeout(statements: Iterable[str]) -> float | None:
    seconds = []
    for text in statements:
        stated = _SECONDS.findall(text) + _CURL_SHORT.findall(_OTHER_COMMAND.sub("", text))
        seconds += [float(number.replace("_", "")) for number in stated]
        seconds += [float(number.replace("_", "")) / 1000 for number in _MILLISECONDS.findall(text)]
    return min(seconds, default=None)
