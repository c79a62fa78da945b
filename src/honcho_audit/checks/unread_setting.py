"""What `audit clients` finds in the server's files. `audit why` has a balance for the same."""

from pathlib import Path
from typing import Any

from ..concerns import AuditCommand
from ..findings import Check, Finding, Found
from ..honcho.server_keys import DEFAULT_MODEL
from ..records import grouped
from ..settings.server_setup import ServerSetup
from ..settings.unread_keys import is_about_models, reasons_for, unread_values
from ..states import Severity, Stage
from ..text import listed, named

CHECK = Check(
    "unread-setting",
    68,
    Stage.DERIVER,
    Severity.WARNING,
    command="clients",
    heuristic=True,
    expects="Honcho reads each key of its settings",
)
_MOST_KEYS = 8
_REWRITE = "Write a setting as NAME=value, and start any other line with #."


def setting_findings(server: ServerSetup) -> Found:
    parts = [part.name for part in server.model_parts() if part.is_default]
    for path, unread in grouped(unread_values(server), lambda pair: pair[0].path).items():
        message = f"{'; '.join(reasons_for(unread, _MOST_KEYS))}."
        if parts and is_about_models(unread):
            message += f" The default, {DEFAULT_MODEL}, is used for {listed(parts, len(parts))}."
        yield _finding(path, message, len(unread))
    files = (*server.files, *(file for service in server.services for file in service.env_files))
    for path, lines in {file.path: file.skipped_lines for file in files}.items():
        if lines:
            where = f"{named('line', list(map(str, lines)))} of {path.name}"
            message = f"Honcho skips what is not NAME=value: {where}."
            yield _finding(path, message, len(lines), keys=[f"{path.name}: lines"], fix=_REWRITE)


def _finding(path: Path, message: str, count: int, **details: Any) -> Finding:
    rows, more = [("file", str(path))], AuditCommand(("explain", CHECK.id))
    return CHECK.finding(None, [path.name], message, count, rows=rows, more=more, **details)
