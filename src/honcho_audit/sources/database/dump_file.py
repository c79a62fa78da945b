"""Opens a dump of any format as the plain text that pg_dump would have written."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO

from ...errors import UsageError
from ...files import STANDARD_INPUT, note_inputs
from .dump_archive import restored_folder
from .dump_packing import Unpacker, as_file


def require_dump(path: Path) -> None:
    """Catches a wrong path before a server is started for it."""
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise UsageError(
                "There is no dump on standard input.", "Pipe one into this command, or name a file."
            )
    elif not os.access(path, os.R_OK):
        reason = "Permission denied" if os.path.lexists(path) else "No such file or directory"
        raise UsageError(f"Cannot read {path}: {reason}.", "Check the path.")
    elif path.is_dir() and not (path / "toc.dat").is_file():
        raise UsageError(f"{path} is a folder, but not a pg_dump directory.", "Name the dump.")
    elif path.name == "toc.dat":
        raise UsageError(f"{path} is only the index of a pg_dump directory.", "Name its folder.")


@contextmanager
def open_dump(path: Path, scratch: Path | None = None) -> Iterator[IO[bytes]]:
    """What has to be unpacked to disk goes in `scratch`."""
    note_inputs(path)
    with ExitStack() as stack:
        if path == STANDARD_INPUT:
            script = Unpacker(scratch).script(sys.stdin.buffer)
        elif path.is_dir():
            note_inputs(*path.glob("*.dat*"))
            script = restored_folder(path)
        else:
            script = Unpacker(scratch).script(stack.enter_context(path.open("rb")))
        yield as_file(stack.enter_context(closing(script)))
