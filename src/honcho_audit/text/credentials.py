"""Finding and masking credentials: by their shape, by their sentence, or as random tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from .credential_context import implied_secrets
from .credential_escapes import unescaped
from .credential_tokens import random_tokens
from .credential_values import (
    CODE,
    DATE_OR_COMPOUND,
    PLACEHOLDER,
    REFERENCE,
    UNQUOTED_CODE,
    VARIABLE,
    Certainty,
    Look,
    is_jumble,
    is_placeholder,
    look,
)

MASK = "[masked]"
_MOST_PASSES = 6
_ROW_ID = re.compile(r"(?:--(?:forget-)?id=)?[A-Za-z0-9_-]{21}")


@dataclass(frozen=True)
class Shape:
    name: str
    hint: str
    """Lower-case text that every match contains: `|` separates choices, and `*` is any text."""
    pattern: str
    """Group 1 is the secret."""
    labelled: Literal["assigned", "mentioned"] | None = None
    """Only the word before the value marks it. After a mere mention, it must look secret too."""

    @cached_property
    def hint_starts(self) -> list[str]:
        return [hint.partition("*")[0] for hint in self.hint.split("|")]


_START = r"(?<![A-Za-z0-9])"
_AFTER_A_LABEL = ("=", ":", '"', "'", " =", " :", "  ", " is", "는")
_BOLD_END = r"(?:(?:\*\*?|__) +)?"
_VALUE = r"[\"'`]?([!#-&(-+\--:<-_a-~]{8,})"
_KEY_BODY = r"((?=[\w-]{0,160}?[A-Za-z0-9]{16})[A-Za-z0-9_-]{20,})"
SHAPES = (
    Shape("GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_", _START + r"gh[pousr]_([A-Za-z0-9]{30,})"),
    Shape("GitHub token", "_pat_", _START + r"github_pat_([A-Za-z0-9_]{30,})"),
    Shape("GitLab token", "glpat-", _START + r"glpat-([A-Za-z0-9_-]{20,})"),
    Shape("API key", "sk-", _START + "sk-" + _KEY_BODY),
    Shape("Honcho key", "hch-", _START + "hch-" + _KEY_BODY),
    Shape("Stripe key", "k_live_|k_test_", _START + r"[sr]k_(?:live|test)_([A-Za-z0-9]{20,})"),
    Shape("API key", "hf_|gsk_|npm_|xai-", _START + r"(?:hf_|gsk_|npm_|xai-)([A-Za-z0-9]{30,})"),
    Shape("PyPI token", "pypi-", _START + r"pypi-(AgE[A-Za-z0-9_-]{40,})"),
    Shape("Slack token", "xox", _START + r"xox[abeprs]-([0-9][A-Za-z0-9-]{19,})"),
    Shape("Slack webhook", "slack.com/serv", r"hooks\.slack\.com/services/([A-Za-z0-9/]{30,})"),
    Shape(
        "Discord webhook",
        "/api/webhooks/",
        r"discord(?:app)?\.com/api/webhooks/[0-9]{17,20}/([A-Za-z0-9_-]{60,})",
    ),
    Shape("AWS key", "akia|asia", _START + r"(?:AKIA|ASIA)([A-Z0-9]{16})(?![A-Za-z0-9])"),
    Shape("Google key", "aiza", _START + r"AIza([A-Za-z0-9_-]{35})"),
    Shape("Telegram bot token", ":aa", r"(?<![0-9])[0-9]{8,10}:(AA[A-Za-z0-9_-]{33})"),
    Shape("JSON web token", ".eyj", r"(?a)(?<![\w-])(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{16,})"),
    Shape(
        "password in a URL",
        "://*@",
        r"://[^\s/:@]{0,200}:((?!\d+/)[^\s/][^\s\"']{0,200})@[\w\[]",
    ),
    Shape(
        "token in a URL", "://*@", r"://([A-Za-z0-9_-]{24,})(?::(?:x-oauth-basic)?)?@(?!\S*sentry)"
    ),
    Shape(
        "authorization header",
        "bearer |: basic ",
        r"(?i:bearer|authorization: basic) +([A-Za-z0-9._~+/=-]{20,})",
        labelled="mentioned",
    ),
    Shape(
        "password",
        "_pass|_pwd|passw|passp|비밀번호",
        r"""(?i:passw(?:or)?d|passphrase|_pass|_pwd|비밀번호)(?:["'`]|\*\*)? *[=:] *"""
        rf"""{_BOLD_END}["'`]?"""
        r"""((?<=")[^"\n]{4,200}(?=")|(?<=')[^'\n]{4,200}(?=')|[^\s"'`]{4,})""",
        labelled="assigned",
    ),
    Shape(
        "password",
        "passw|passp|secret",
        r"(?i:(?:passw(?:or)?d|passphrase|secret) (?:for|of|on|to) (?:[\w.@'-]+ ){1,4}?is:? +"
        r"|--passw(?:or)?d +(?!-))" + _VALUE,
        labelled="mentioned",
    ),
    Shape(
        "password",
        "curl ",
        r"(?a:\b)curl (?:(?:\\\n|(?!&&)[^\n|;\\]){0,300}?\s)??(?:-[a-zA-Z]{0,5}u *|--user[ =])"
        r"""["']?[^\s:"']{1,100}:([^\s"'`]{4,})""",
        labelled="assigned",
    ),
    Shape(
        "password or key",
        "passw|passp|secret|비밀번호|"
        + "|".join(word + end for word in ("key", "token") for end in _AFTER_A_LABEL),
        # The first letters spare most places in a long log the trial of each word.
        r"(?=[abprstABPRST_비])"
        r"(?i:passw(?:or)?d|passphrase|secret(?:[_-]?key[_-]?base)?(?:\*\*)?|비밀번호"
        r"|(?:api|access|auth|secret|private|bot|refresh)[_ -]?(?:key|token)|_token|(?a:\b)token)"
        r"[\"']? *(?:[=:]|(?<= )is |는 ) *" + _BOLD_END + _VALUE,
        labelled="mentioned",
    ),
)
_LABELLED_KINDS = {shape.name for shape in SHAPES if shape.labelled}
RANDOM_TOKEN, _IMPLIED = "long random token", "stated password or key"

_KEY_HEADER = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,30}-----")
_KEY_LINE = re.compile(r"[A-Za-z0-9+/=]{20,}")
# Quote marks, line numbers and fields such as "Version:" may stand between a key's lines.
_KEY_GAP = 200


@dataclass(frozen=True)
class Credential:
    kind: str
    start: int
    end: int
    certainty: Certainty

    @property
    def is_labelled(self) -> bool:
        """Whether only the text around the value gives it away."""
        return self.kind in (*_LABELLED_KINDS, _IMPLIED, "password in a URL", "token in a URL")

    def value_in(self, text: str) -> str:
        return text[self.start : self.end]


# A report quotes one text several times: as an excerpt, whole, and once for each copy.
@lru_cache(maxsize=256)
def find_credentials(text: str) -> tuple[Credential, ...]:
    """Spans may overlap, since a shape and the sentence around it can mark the same value."""
    meant, edges = unescaped(text)
    if meant == text:
        return tuple(_credentials(text))
    lengths = [length for length, _ in edges]

    def placed(found: Credential) -> Credential:
        first = edges[bisect_right(lengths, found.start) - 1]
        at = bisect_left(lengths, found.end)
        last = edges[at if lengths[at : at + 1] == [found.end] else at - 1]
        is_after_a_blank = last[0] == found.end and text[last[1] - 1] == "\\"
        end = last[1] + found.end - last[0] - is_after_a_blank
        return replace(found, start=first[1] + found.start - first[0], end=end)

    # What looks like an escape may also be part of a password.
    as_written = (found for found in _credentials(text) if found.is_labelled)
    return tuple(dict.fromkeys([*map(placed, _credentials(meant)), *as_written]))


def _credentials(text: str) -> Iterator[Credential]:
    shaped = [*_private_keys(text), *_shaped(text)]
    yield from shaped
    # A known key keeps its prefix, which tells the reader what to revoke.
    known = [found for found in shaped if found.kind not in _LABELLED_KINDS]
    known_ends = {found.end for found in known}
    for start, end, certainty in implied_secrets(text):
        if end not in known_ends:
            yield Credential(_IMPLIED, start, end, certainty)
    covered = bytearray(len(text))
    for found in known:
        covered[found.start : found.end] = b"\1" * (found.end - found.start)
    for start, end, certainty in random_tokens(text):
        if not covered[end - 1] and not is_placeholder(text[start:end]):
            yield Credential(RANDOM_TOKEN, start, end, certainty)


def _private_keys(text: str) -> Iterator[Credential]:
    position = 0
    while header := _KEY_HEADER.search(text, position):
        start, position = None, header.end()
        while line := _KEY_LINE.search(text, position, position + _KEY_GAP):
            if "-----" in text[position : line.start()]:
                break
            start = line.start() if start is None else start
            position = _KEY_LINE.match(text, line.start()).end()  # type: ignore[union-attr]
        if start is not None:
            footer = text.find("-----END", position, position + _KEY_GAP)
            if footer > 0:
                position += len(text[position:footer].rstrip())
            yield Credential("private key", start, position, Certainty.SURE)


def _shaped(text: str) -> Iterator[Credential]:
    lowered = text.lower()
    for shape in SHAPES:
        if not any(map(lowered.__contains__, shape.hint_starts)):
            continue
        for match in re.finditer(shape.pattern, text):
            value = match[1].rstrip(".,;)") if shape.labelled else match[1]
            is_no_value = PLACEHOLDER.search(value) or (shape.labelled and _is_code(value, match))
            if is_no_value and not (re.search(r"[(\[{<%$]", value) and is_jumble(value)):
                continue
            if shape.labelled == "mentioned" and look(value) is Look.TALK:
                continue
            plain = bool(shape.labelled) and (len(value) < 8 or _is_wording(value))
            if not (plain and shape.labelled == "mentioned"):
                certainty = Certainty.SURE if not plain and _looks_random(value) else Certainty.HIDE
                end = match.start(1) + len(match[1].rstrip(".,;") if shape.labelled else match[1])
                yield Credential(shape.name, match.start(1), end, certainty)


def _is_code(value: str, match: re.Match[str]) -> bool:
    label = match.string[match.start() : match.start(1)]
    if label.endswith(("'", '"')):
        return bool(REFERENCE.search(value))
    if CODE.search(value):
        return True
    if not re.search("[=:]", label):
        return False
    name = value.rstrip(",;)}")
    return bool(
        UNQUOTED_CODE.fullmatch(name) or (label.endswith(" = ") and VARIABLE.fullmatch(name))
    )


def _is_wording(value: str) -> bool:
    plain_words = re.fullmatch(r"[A-Za-z]?[a-z]*(?:[-_/ ][A-Za-z]+)*[.:!?]?", value)
    return bool(plain_words or DATE_OR_COMPOUND.search(value) or not value.isascii())


def _looks_random(value: str) -> bool:
    variety = len(set(value))
    return variety >= 12 or (variety >= 5 and bool(re.search(r"[^A-Za-z_-]|[a-z][A-Z]", value)))


def mask(text: str, *, spare_ids: bool = False) -> str:
    """For names, errors and our own sentences, where a random token names a session or a peer.

    `spare_ids` is for sentences in which a row's id may stand near the word "password".
    """
    return _masked(text, tokens=False, spare_ids=spare_ids)


def mask_stored(text: str) -> str:
    return _masked(text, tokens=True, spare_ids=False)


def _masked(text: str, *, tokens: bool, spare_ids: bool) -> str:
    """Masking the result again changes nothing."""
    # A mask can bring a label within reach of another value, so repeat until the text settles.
    for _ in range(_MOST_PASSES):
        pieces, position = [], 0
        for found in sorted(find_credentials(text), key=lambda credential: credential.start):
            is_id = found.kind == _IMPLIED and _ROW_ID.fullmatch(text, found.start, found.end)
            if (spare_ids and is_id) or (found.kind == RANDOM_TOKEN and not tokens):
                continue
            if found.start >= position:
                pieces += [text[position : found.start], MASK]
            position = max(position, found.end)
        masked = "".join([*pieces, text[position:]])
        if masked == text:
            return text
        text = masked
    return MASK


def mask_strictly(text: str) -> str:
    """For errors that repeat an argument: any password in a connection string, however plain."""
    text = re.sub(r"(?<!\S)((?>\S*?:/+[^\s/:@]*:))\S*@", rf"\1{MASK}@", text)
    return mask(re.sub(r"(?i)(password\s*=\s*)('[^']*'|[^\s&]+)", rf"\1{MASK}", text))
