"""Which of the server's files a file is, since copies and examples have all sorts of names."""

import io
import re
from pathlib import Path
from typing import Literal

from ..honcho.server_keys import SECTIONS, is_honchos, last_release_that_read

ServerFileKind = Literal["env", "toml", "compose"]
_SERVICES = re.compile(r"(?m)^services:")
_HEADING = re.compile(rf"(?mi)^[ \t]*\[(?:app|{'|'.join(SECTIONS)})(?:\.[\w.]+)?\][ \t]*(?:#.*)?$")
_ASSIGNED = re.compile(r"(?m)^[ \t]*(?:export +)?(\w+)[ \t]*=")
_CODE_SUFFIX = re.compile(r"\.(?:(?:ba|z)?sh|py|[mc]?[jt]s|json[5c]?|md)")
_CALLS_HONCHO = re.compile(r"(?m)^[^#\n]*(?:/workspaces/|\b(?:curl|wget|import)\s)")


def server_file_kind(path: Path, text: str) -> ServerFileKind | None:
    """None for anything else, such as a script that sets one of Honcho's variables."""
    suffix = path.suffix.lower()
    if suffix == ".toml":
        return "toml"
    if _CODE_SUFFIX.fullmatch(suffix) or text.startswith("#!"):
        return None
    if _SERVICES.search(text):
        return "compose"
    if suffix == ".env" or path.name.startswith(".env"):
        return "env"
    if _HEADING.search(text):
        return "toml"
    names = (name.upper() for name in _ASSIGNED.findall(text))
    has_a_setting = any(is_honchos(name) or last_release_that_read(name) for name in names)
    return "env" if has_a_setting and not _CALLS_HONCHO.search(text) else None


def stray_lines(text: str) -> tuple[list[int], int]:
    """The numbers of the lines that Honcho skips in a .env, and how many values it sets."""
    from dotenv.parser import parse_stream

    lines = list(parse_stream(io.StringIO(text)))
    # The parser counts the blank lines before a statement as its start.
    stray = [
        number + start.removesuffix(start.lstrip()).count("\n")
        for start, number in (line.original for line in lines if line.error)
    ]
    return stray, sum(line.value is not None for line in lines)
