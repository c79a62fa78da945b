"""How much a value looks like a secret, whatever stands around it."""

import re
from enum import IntEnum
from functools import lru_cache

from .credential_words import STATE

_STAND_IN = (
    r"^\$(?:[{(]|(?-i:[A-Z0-9_]+|[a-z_]+)\W*$)|"
    r"\*\*\*|\.\.\.|…|xxxx|example|redacted|placeholder|changeme|(?:^|[_-])your|"
    r"[_-]here$|^(?:my|db)?[_-]?(?:pass|passwd|password|pw|pwd|secret|token)$"
)
PLACEHOLDER = re.compile(rf"^[<{{\[%]|{_STAND_IN}", re.IGNORECASE)
_TEMPLATE = re.compile(
    rf"^[<{{\[].*[>}}\]]$|^[<{{\[]+[a-z_]*$|^%(?:\w+%|\(|[sd]\b)|\[masked|{_STAND_IN}",
    re.IGNORECASE,
)
_CALL = r"^[A-Za-z_][\w.]*[(\[]"
_REFERENCE = (
    r"^[~.]{0,2}/[\w.]+/|^\w+://|^[a-z_]\w*(?:\.[a-z_]+)+$|"
    r"^[A-Z]+(?:_[A-Z0-9]+)+$|^(?:None|null|true|false|string)$"
)
# Code, paths and variable names follow "password =" far more often than passwords do.
CODE, REFERENCE = re.compile(f"{_CALL}|{_REFERENCE}"), re.compile(_REFERENCE)
# Names are made of whole words, which sets them apart from random letters.
_CAMEL = r"[a-z]+(?:[A-Z][a-z]{2,}|Id|DB|API|JWT|URL)+"
_PASCAL = r"(?:[A-Z][a-z]{2,})+"
_MEMBER = rf"(?:{_CAMEL}|{_PASCAL}|[a-z_]+|[A-Z]+(?:_[A-Z0-9]+)*)"
UNQUOTED_CODE = re.compile(
    rf"(?:{_CAMEL}|[a-z_]+|{_PASCAL}(?=\.[A-Z_]{{3}}|\.[a-z]+[A-Z]))(?:\??\.{_MEMBER})+!?"
    rf"|(?=\w*(?:Pass|Pwd|Secret|Key|Token|Hash|Input|Value)|pass|secret|token){_CAMEL}"
    rf"|{_PASCAL}(?:Str|String|Bytes|Field|Type)"
)
VARIABLE = re.compile(rf"{_CAMEL}|(?:[a-z]+_)+(?:password|pwd|hash|input)")
DATE_OR_COMPOUND = re.compile(
    r"^[\d.:T/-]+$|^(?:\d+|[a-z]+\d*)(?:[-_][a-z]+)+$"
    r"|^(?:[A-Z]{2,6}|[A-Z][a-z]+)-?\d{1,5}(?:-[A-Z]{2,4})?(?:-[a-z]+)*-[a-z]+ed$"
)
_TECHNICAL = re.compile(
    rf"{_REFERENCE}|^[~.]{{0,2}}/[a-z._/-]+$|^\.[a-z.]+$|^--?[a-z-]+(?:=|$)|^[A-Z]:\\|\]\("
    r"|^[A-Za-z_][A-Za-z_.]*(?:\d{0,3}|\d[a-z_.]+)[(\[](?!\d{2,}[)\]])|^\w+=[\"'{$<]"
    r"|^[A-Za-z_-]+=(?:[a-z]*|\d+|True|False|None)$|^[a-z_]+\[\d+\]"
    r"|^[\w.+-]+@[a-z0-9-]+(?:\.[a-z]+)+$|^[a-z][\w.-]*(?:/[a-z0-9_.-]+)+/?$|^[A-Z]{2,6}-\d{1,5}$"
    r"|^[\w./-]+\.(?:py|[jt]sx?|json|ya?ml|toml|txt|md|sh|sql|env|pem|conf|com|org|net|io)(?::\d+)?$"
    r"|^v?\d+(?:[.:/,-]\d+)+(?:T[\d:.+]+Z?)?$|^[#v]\d{1,5}$|^\d+(?:[-+][a-z]+)+$"
    r"|(?i:^(?:hmac-?)?(?:sha|md|aes|rsa|argon|pbkdf|base|utf|oauth|fido|wpa|tls|[hre]s|ed|scram-sha)"
    r"-?\d{1,5}(?:id?|d)?(?:[-_][a-z]+\d*)*$|^1password|^(?:2fa|auth0|k8s|ec2|ipv[46])(?:-[a-z]+)*$"
    r"|^\d+(?:st|nd|rd|th|[ap]m|[smhdxk]|ms|[kmg]b|(?:bit|byte|char|day|hour|min)s?)$)"
)
_STATE = re.compile(STATE)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORDS = re.compile(r"[^\W\d_]+(?:[-_./'’ ][^\W\d_]+)*[!?]*")


class Look(IntEnum):
    TALK = 0
    """Code, a placeholder, a technical term, or something that is said about passwords."""
    WORD = 1
    """`swordfish`, `4821`: a secret only where nothing else could stand."""
    MIXED = 2
    """`swordfish42`: a secret where a sentence points to it, but hosts look the same."""
    RANDOM = 3


class Certainty(IntEnum):
    HIDE = 0
    """Worth masking, and too plain or too like a name to raise an alarm over."""
    LIKELY = 1
    """Long and random, with nothing to say what it is."""
    SURE = 2


def is_jumble(value: str) -> bool:
    """A generated password, whose brackets would otherwise pass for code or for a template."""
    runs, pieces = re.findall("[A-Za-z0-9]+", value), _PIECE.findall(value)
    if len(value) < 8 or re.search(r"\s|\[masked|\*\*\*|\.\.\.|://", value) or not pieces:
        return False
    switches = len(pieces) - len(runs)
    has_both_cases = value != value.lower() and value != value.upper()
    is_choppy = switches >= 3 or (switches == 2 and len(set(re.findall(r"[\W_]", value))) >= 3)
    return has_both_cases and is_choppy and sum(map(len, pieces)) < 2.8 * len(pieces)


def is_placeholder(value: str) -> bool:
    return bool(_TEMPLATE.search(value)) and not is_jumble(value)


def is_state(word: str) -> bool:
    return bool(_STATE.fullmatch(word.lower().rstrip("!?")))


@lru_cache(maxsize=1024)
def look(value: str) -> Look:
    if re.search(r"[(\[{<]", value) and is_jumble(value):
        return Look.RANDOM
    if len(value) < 4 or is_placeholder(value) or _TECHNICAL.search(value):
        return Look.TALK
    if UNQUOTED_CODE.fullmatch(value) or not any(map(str.isalnum, value)):
        return Look.TALK
    if any(map(_is_random, re.split(r"[-_.:/ ]", value))):
        return Look.RANDOM
    if _WORDS.fullmatch(value):
        if is_state(value) or VARIABLE.fullmatch(value):
            return Look.TALK
        is_run_on = re.fullmatch(r"[a-z]{18,}", value)
        return Look.MIXED if is_run_on else Look.WORD
    return Look.MIXED if len(value) >= 6 else Look.WORD


def _is_random(chunk: str) -> bool:
    """Random text switches between cases and digits far more often than a name does."""
    pieces = _PIECE.findall(chunk)
    if len(chunk) < 8 or len(pieces) < 4:
        return False
    longest_mean = 2.7 if chunk.isalpha() else 3.5 if len(chunk) < 20 else 6
    return sum(map(len, pieces)) / len(pieces) < longest_mean
