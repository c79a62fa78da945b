"""Long random tokens, which may be the key of a provider that no pattern knows."""

import re
from collections.abc import Iterator

from .credential_values import Certainty, is_jumble

_RUN = re.compile(r"[A-Za-z0-9_+/=.~-]{20,}")
# As password managers make them.
_RUN_WITH_SYMBOLS = re.compile(r"(?<![^\s\"'`])[!#-&(-_a-~]{16,128}+(?![^\s\"'`])")
_SYMBOL = re.compile("[!@#$%^&*]")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_PRONOUNCEABLE = re.compile(
    r"(?i)(?:(?:[bcdfgp][lr]?|s(?:[cpt]r?|[hklmnwy]|ch|pl)?|[ctwp]h|th?r|tw|kn|wr|qu|[hjklmnrtvwyz])?"
    r"[aeiouy]{1,2}(?:[lmnr]?[bcdfgklmnprstvwxz]|ck|[cst]h|ght?|[cfpsx]t|s[kp]|[nt]ch|ll|ff|ss)?s?)+"
)
_SHORT_WORD = re.compile(
    r"(?i)a[nst]|b[ey]|i[dfnst]|o[fknr]|to|up|no|db|ui|io|url|xml|sql|html?|https?|ssl|tls|cfg|ctx"
    r"|src|std|str|ptr|pkg|cpu|gpu|jwt|css|pdf|png|svg|tcp|rpc|dns|ssh|cmd|msg|fmt|tmp"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_HEX = re.compile(rf"(?i){_UUID}|(?<![0-9])(?![0-9]++(?![a-f]))[0-9a-f]{{28,}}")
_HASH_LENGTHS = (32, 36, 40, 56, 64, 96, 128)
_HEX_PIECES = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:0x|[gI])?[0-9a-f]{4,}|[0-9A-F]{4,})(?![A-Za-z0-9])"
)
_PREFIX = re.compile(r"(?:[A-Za-z]{2,10}[0-9]{0,2}[_.-](?:(?:[a-z]{2,7}[0-9]?|v[0-9])[_.-]){0,2})?")
_HONCHO_ID = re.compile(r"[A-Za-z0-9_-]{21}")
_KEY_WORD = re.compile(r"(?i)\b(?:[rs]k|api|dapi|auth|token|secret)(?![g-z])|(?:key|pat|live)\b")
# What the things are called whose names are random and no secret.
_NAME_WORDS = (
    "u?u?ids?|guid|hash|sha[0-9]*|md5|digest|checksum|integrity|etag|nonce|salt|signature|sig|commit"
    "|fingerprint|base64|cursor|public|pub|pk|cid|address|wallet|doc|document|sheet|folder|file"
    "|video|tmp|temp|cache|chunk|build|container|pod|job|task|trace|span|order|item|page|event|evt"
    "|req|request|resp|response|msg|message|call|toolu|srvtoolu|chatcmpl|cmpl|gen|run|thread|asst"
    "|batch|ses|session|conv|org|proj|prj|project|team|user|usr|acct|cus|pi|pm|ch|in|sub|price|prod"
    "|cs|dpl|rs|vs|app|dev|img|git|rev|ref|tag|log|bug|ssh-rsa|ssh-ed25519|nistp[0-9]+|h1"
)
_NAMED_BEFORE = re.compile(
    rf"(?:(?i:(?<![a-z])(?:{_NAME_WORDS}))|Id|ID)(?: key)?(?: is)?[ :=,\"'`*(_-]{{0,5}}\Z"
)
_NAMED_BY_PREFIX = re.compile(rf"(?i)(?:{_NAME_WORDS})[_.-]")
_SHORTEST_PART, _SHORTEST_KEY = 20, 24
# Beyond this it is an encoded file.
_LONGEST_KEY = 400
# Names in code stay below the first, and random letters and digits lie around 0.4.
_WORTH_MASKING, _WORTH_AN_ALARM = 0.15, 0.22

Token = tuple[int, int, Certainty]


def random_tokens(text: str) -> Iterator[Token]:
    """Hashes, UUIDs, paths, names in code and Honcho's own ids are not among them."""
    for run in _RUN.finditer(text):
        value = run[0].rstrip(".")
        if re.match("(?i)sha[0-9]+-", value):
            continue
        # In NAME=value and in a path, only a part may be random.
        is_path = "/" in value and not _is_base64(value)
        for part in re.finditer(r"[^/=]+=*(?![^/])|[^/=]+" if is_path else "[^=]+=*$|[^=]+", value):
            if len(part[0]) < _SHORTEST_PART or _HONCHO_ID.fullmatch(part[0].strip(".")):
                continue
            start, end = run.start() + part.start(), run.start() + part.end()
            if token := _judged(text, start, end):
                yield (*token[:2], Certainty.HIDE) if is_path else token
    for run in _RUN_WITH_SYMBOLS.finditer(text):
        if _SYMBOL.search(run[0]) and is_jumble(run[0]) and _wordiness(run[0]) < 0.55:
            yield *run.span(), Certainty.HIDE


def _is_base64(value: str) -> bool:
    parts = value.rpartition("=")[2] or value.rstrip("=").rpartition("=")[2]
    return (
        not re.search(r"[._~-]|\A/+[a-z]{3,}/", parts) and _wordiness(parts[:_LONGEST_KEY]) < 0.45
    )


def _judged(text: str, start: int, end: int) -> Token | None:
    prefix = _PREFIX.match(text, start, end)[0]  # type: ignore[index]
    body = text[start + len(prefix) : end]
    is_named = bool(_NAMED_BEFORE.search(text[max(start - 24, 0) : start]))
    has_key_prefix = bool(_KEY_WORD.search(re.sub("[_.-]", " ", prefix or body[:4])))
    is_id = (is_named or bool(_NAMED_BY_PREFIX.match(prefix))) and not has_key_prefix
    if hexadecimal := _HEX.search(body):
        certainty = _of_hex(prefix, body, hexadecimal[0], is_id=is_id, is_key=has_key_prefix)
        if certainty is not None:
            return start + len(prefix), end, certainty
    switching = _switching(body[:_LONGEST_KEY])
    if switching < _WORTH_MASKING:
        return None
    is_like_a_key = _SHORTEST_KEY <= end - start <= _LONGEST_KEY and switching >= _WORTH_AN_ALARM
    # Serial and licence numbers come in capitals, in short groups.
    is_a_serial = body.isupper() and not re.search(f"[A-Z0-9]{{{_SHORTEST_PART}}}", body)
    if is_id or is_a_serial or not is_like_a_key or _is_in_a_block(text, start, end):
        return start + len(prefix), end, Certainty.HIDE
    has_parts = bool(prefix) or "." in body
    return start + len(prefix), end, Certainty.SURE if has_parts else Certainty.LIKELY


def _of_hex(prefix: str, body: str, digits: str, *, is_id: bool, is_key: bool) -> Certainty | None:
    """None for what is plainly a hash or a UUID: alone, named, in a file's name or after a word."""
    if is_key:
        return Certainty.SURE
    if is_id or re.search(r"\.[a-z]{1,8}\Z", body) or len(digits) < 32:
        return None
    words = re.findall("[A-Za-z]+", prefix + body.replace(digits, " ").removeprefix("0x"))
    if any(len(word) > 1 and not (_is_word(word) and len(word) > 3) for word in words):
        return Certainty.LIKELY if prefix else Certainty.HIDE
    return None if len(digits) in _HASH_LENGTHS else Certainty.HIDE


def _is_in_a_block(text: str, start: int, end: int) -> bool:
    """Certificates and encoded files come in lines of one length."""
    before, after = text[max(start - 42, 0) : start], text[end : end + 12]
    is_below = re.search(r"(?:[A-Za-z0-9+/]{38}|-----)\s+\Z", before) and "\n" in before[-3:]
    is_above = end - start in (64, 76) and re.match(r"\r?\n[A-Za-z0-9+/=]{4}", after)
    return bool(is_below or is_above)


def _switching(body: str) -> float:
    """How often it changes between cases and digits, for each character that is not in a hash."""
    rest = _HEX_PIECES.sub("", re.sub(r"\.[a-z]{1,5}\Z", "", body))
    chunks = re.findall("[A-Za-z0-9]+", rest)
    length = sum(map(len, chunks))
    if length < 17 or max(map(len, chunks)) < 7 or len(set(rest)) < 11 or _wordiness(rest) > 0.55:
        return 0
    switching = (len(_PIECE.findall(rest)) - len(chunks)) / length
    has_few_vowels = len(re.findall("(?i)[aeiou]", rest)) < 0.3 * length
    is_one_jumble = len(chunks) == 1 and length >= _SHORTEST_KEY and has_few_vowels
    return max(switching, _WORTH_MASKING) if is_one_jumble else switching


def _wordiness(text: str) -> float:
    """The share of its letters and digits that stand in words, or in long numbers."""
    pieces = _PIECE.findall(text)
    in_words = sum(len(piece) for piece in pieces if _is_word(piece))
    return in_words / max(sum(map(len, pieces)), 1)


def _is_word(piece: str) -> bool:
    if piece.isdigit():
        return len(piece) >= 6
    if _SHORT_WORD.fullmatch(piece):
        return True
    return 3 <= len(piece) <= 14 and bool(_PRONOUNCEABLE.fullmatch(piece))
