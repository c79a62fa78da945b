"""Escapes and colour codes, which glue letters to a credential or to its label."""

import re

_ESCAPE = re.compile(
    r"(?:\x1b|\\(?:x1[bB]|u001[bB]|033|e)|\^\[)\[[0-9;]{0,20}[mK]"
    r"|\\(?:[nrt]|u00(?P<json>[0-7][0-9A-Fa-f]))|%(?P<url>[0-7][0-9A-F])|\\(?=[/\"])"
    r"|&(?:quot|amp|lt|gt|#x?[0-9]{1,4});"
)


def unescaped(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text as it was meant, and after each escape its length so far beside the original's."""
    pieces, edges, position, length = [], [(0, 0)], 0, 0
    for escape in _ESCAPE.finditer(text):
        piece = text[position : escape.start()] + _meaning(escape)
        pieces.append(piece)
        position, length = escape.end(), length + len(piece)
        edges.append((length, position))
    return "".join([*pieces, text[position:]]), edges


def _meaning(escape: re.Match[str]) -> str:
    if code := escape["json"] or escape["url"]:
        return chr(int(code, 16))
    if escape[0] == "\\":
        return ""
    return {r"\n": "\n", r"\r": "\r", "&quot;": '"'}.get(escape[0], " ")
