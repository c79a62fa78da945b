"""Rough tests that Postgres runs, so that Python sees only the rows that may hold a credential."""

import re
import unicodedata
from functools import cache

from . import credential_words as words

# A value that is more than a plain word, or a label after which a plain word can be a password.
VALUE = (
    "[A-Za-z][-!#$%&*+@^~(=]?[0-9]|[0-9][A-Za-z]|[^#0-9][0-9]{5}|[a-z][A-Z]|[A-Za-z][#$%&@^~]"
    "|[A-Za-z][!*+][A-Za-z]|[A-Za-z]{15}|://|[Ss][Ss][WwPp]|[Pp][Ww][Dd]|_[Pp][Aa][Ss]|번"
)
# What every token without a label has, besides its length.
SWITCHES = (
    "[0-9][A-Za-z]+[0-9]|[A-Za-z][0-9]+[A-Za-z]|[a-z][A-Z][a-z]?[a-z]?[A-Z]|[A-Za-z]{16}|A[KS]IA"
)
LONG_RUN = "[A-Za-z0-9_+/=.~%-]{20}"
_COMMAND_SIGNS = r" -[pPauwU]|--user|:/|htpasswd|echo |auth|dentified|sig|bearer "


def _plain(*labels: str) -> str:
    """Without lookarounds, which Postgres is slow to try. It folds the case of ASCII alone."""
    pattern = re.sub(r"\(\?<?![^)]*\)", "", "|".join(labels))

    def cases(found: re.Match[str]) -> str:
        letter = found[0]
        is_cased = len(letter) == 1 and unicodedata.category(letter) == "Ll"
        return f"[{letter}{letter.upper()}]" if is_cased else letter

    return re.sub(r"\[[^]]*\]|[^\0-\x7f]", cases, pattern)


@cache
def password_labels() -> str:
    return _plain(words.PASSWORD, "_pass|pwd")


@cache
def any_label() -> str:
    return _plain(words.PASSWORD, words.LOGIN, words.PIN, words.KEY, _COMMAND_SIGNS)
