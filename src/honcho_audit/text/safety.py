"""Characters that a terminal, a log or a parser would act on."""

import json
import re
from itertools import islice

# Control characters, line separators, direction overrides and what XML forbids.
_UNESCAPED_BY_JSON = "\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
_UNSAFE = re.compile(f"[\0-\x1f{_UNESCAPED_BY_JSON}]")
_UNSAFE_IN_JSON = re.compile(f"[{_UNESCAPED_BY_JSON}]")


def visible(text: str, keep: str = "") -> str:
    """Unsafe characters written out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def safe_json(value: object) -> str:
    """JSON that keeps other scripts readable."""
    return _escaped(json.dumps(value, ensure_ascii=False))


def safe_json_document(value: object) -> str:
    """Likewise, indented and with a last line end. dumps() would hold all its pieces at once."""
    pieces = json.JSONEncoder(ensure_ascii=False, indent=2).iterencode(value)
    stretches = iter(lambda: _escaped("".join(islice(pieces, 10_000))), "")
    return "".join([*stretches, "\n"])


def _escaped(document: str) -> str:
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", document)


def code_span(text: str) -> str:
    """Markdown that shows the text as it is, on one line."""
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{visible(text)}{padding}{fence}" if text else ""


def code_block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return "\n".join([fence + language, visible(text, keep="\n\t"), fence])


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
