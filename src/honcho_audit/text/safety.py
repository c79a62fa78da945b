"""Characters that a terminal, a log or a parser would act on."""

import json
import re

# Control characters, line separators, direction overrides and what XML forbids.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str, keep: str = "") -> str:
    """Unsafe characters written out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def safe_json(value: object, indent: int | None = None) -> str:
    """JSON that keeps other scripts readable."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def code_span(text: str) -> str:
    """Markdown that shows the text as it is, on one line."""
    fence, padding = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{visible(text)}{padding}{fence}" if text else ""


def code_block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return "\n".join([fence + language, visible(text, keep="\n\t"), fence])


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
