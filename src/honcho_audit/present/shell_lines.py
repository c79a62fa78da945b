"""Folds a shell command with backslashes, so that it fits a screen and still means the same."""

import re
from collections.abc import Iterator

_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s'"])+"""
# An option stays beside its quoted value.
_PIECE = re.compile(rf"""(?:-\w (?=['"]))?{_WORD}""")
_CONTINUED = " \\"


def folded(line: str, width: int) -> Iterator[str]:
    if len(line) <= width:
        yield line
        return
    indent = line[: len(line) - len(line.lstrip())]
    hanging = indent if line.lstrip().startswith("-") else f"{indent}  "
    room, current = width - len(_CONTINUED), ""
    for piece in _PIECE.findall(line.removesuffix(_CONTINUED)):
        if current and len(f"{current} {piece}") > room:
            yield current + _CONTINUED
            current = hanging + piece
        else:
            current = f"{current} {piece}" if current else indent + piece
        # Within double quotes a line may end anywhere, but an indent would join the text.
        while piece.startswith('"') and len(current) > room and current.rfind("/", 0, room) > 0:
            cut = current.rfind("/", 0, room)
            yield current[:cut] + "\\"
            current = current[cut:]
    yield current + (_CONTINUED if line.endswith(_CONTINUED) else "")
