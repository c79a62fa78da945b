"""Values that some row shows to be secret, and that other rows may have without a label."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from .credential_values import Certainty, Look, is_state, look
from .credential_words import CJK
from .credentials import MASK, RANDOM_TOKEN, find_credentials
from .folding import Span

_SHORTEST, _PIN_LENGTH = 5, 4
# What a package sets as its password is also the name of the package.
_DEFAULTS = re.compile(
    "(?i)postgres(?:ql)?|honcho|admin|guest|redis|mysql|docker|minioadmin|ollama"
)
_TOKEN = re.compile(rf"[^\s\"'`“”„‘’«»{CJK}]{{{_SHORTEST},}}")
_DISTINCTIVE = re.compile(
    r"[^\W\d_][!-/:-@]?[0-9]|[0-9][!-/:-@]?[^\W\d_]|\A[0-9]{5,}\Z|[a-z][A-Z]|[A-Za-z]{15}"
    r"|[^\W_][!#$%&*+@^~][^\W_]|[#$%&@^~]\Z"
)


def is_distinctive(value: str) -> bool:
    """Whether no innocent text is likely to have it."""
    return bool(_DISTINCTIVE.search(value)) and (value.isdigit() or len(value) > _SHORTEST)


def distinctive_words(text: str) -> Iterator[str]:
    """The words that could be a secret, were another row to say so."""
    for token in _TOKEN.findall(text.replace(MASK, " ")):
        word = token.strip(".,;:!?()[]{}<>*_…")
        is_number_or_time = re.fullmatch(r"#[0-9]+|[0-9T:.Z+-]*[:-][0-9T:.Z+-]*", word)
        if is_distinctive(word) and not is_number_or_time:
            yield word


def pieces_of(word: str) -> list[str]:
    """What to look for in other rows, where other marks may stand around it."""
    pieces = [p for p in re.findall(r"[^\W_]+", word) if is_distinctive(p) and look(p)]
    return pieces or ([word] if look(word) >= Look.MIXED else [])


@dataclass
class KnownSecrets:
    certainties: dict[str, Certainty] = field(default_factory=dict)
    """Every value that was seen to be secret, also those too plain to look for elsewhere."""
    _by_start: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each spelling to look for, with its value."""

    def learn(self, text: str) -> None:
        for found in find_credentials(text):
            value = found.value_in(text)
            known = self.certainties.get(value, found.certainty)
            self.certainties[value] = max(known, found.certainty)
            # A random token is masked wherever it stands.
            if found.kind != RANDOM_TOKEN and _is_worth_spreading(value, text):
                for spelling in spellings_of(value):
                    self._by_start.setdefault(spelling[:_PIN_LENGTH], {})[spelling] = value

    def places_in(self, text: str) -> Iterator[tuple[Span, str]]:
        """Where each known value stands."""
        if self._by_start:
            for start in range(len(text)):
                for spelling, value in self._by_start.get(
                    text[start : start + _PIN_LENGTH], {}
                ).items():
                    end = start + len(spelling)
                    if text.startswith(spelling, start) and _stands_apart(text, start, end):
                        yield (start, end), value

    def are_in(self, text: str) -> bool:
        """A random name that is only masked to be safe, such as a document's, does not count."""
        own = {
            c.value_in(text)
            for c in find_credentials(text)
            if c.kind != RANDOM_TOKEN or c.certainty
        }
        elsewhere = any(self.places_in(text))
        return bool(own or elsewhere)

    def hide(self, text: str) -> str:
        pieces, position = [], 0
        for (start, end), _ in self.places_in(text):
            if start >= position:
                pieces += [text[position:start], MASK]
            position = max(position, end)
        return "".join([*pieces, text[position:]])


def spellings_of(value: str) -> set[str]:
    """Escaped or not, in lower case, and without a mark that may only have ended its sentence."""
    others = {unquote(value), value.rstrip("!?"), value.lower()}
    escaped = {quote(value, safe=""), json.dumps(value)[1:-1]}
    return {value, *escaped, *filter(is_distinctive, others)}


def _is_worth_spreading(value: str, text: str) -> bool:
    if is_distinctive(value):
        return True
    if value.isdigit():
        # A year or a round number stands in too many innocent rows.
        return len(value) == _PIN_LENGTH and not re.fullmatch("(?:19|20)..|..00", value)
    # A word that its own text has again is the user's name too, as in postgres:postgres.
    is_a_word = len(value) > _SHORTEST and not is_state(value)
    return is_a_word and not _DEFAULTS.fullmatch(value) and text.count(value) == 1


def _stands_apart(text: str, start: int, end: int) -> bool:
    value, sides = text[start:end], text[max(start - 1, 0) : start] + text[end : end + 1]
    if value.isdigit() and len(value) == _PIN_LENGTH:
        is_joined = re.search(r"(?:[A-Za-z0-9][-./:]?|[0-9] |#)\Z", text[max(start - 2, 0) : start])
        return not (is_joined or re.match("[-./:]?[A-Za-z0-9]| [0-9]", text[end : end + 2]))
    if value.isdigit():
        return not re.search("[0-9]", sides)
    return is_distinctive(value) or not re.search("[A-Za-z]", sides)
