"""`audit export`: every drawer as a file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, groupby
from logging import getLogger
from pathlib import Path
from typing import Any

from ..analysis import Audit, require_rows
from ..checks.unfinished import EXPORT
from ..export.folder import ExportFolder
from ..export.formats import WRITERS, Exported, file_name
from ..honcho import Drawer
from ..records import Inline, Record, ScreenOnly
from ..states import FileState
from ..text import listed, mask
from .base import Answer


class FileRow(Record):
    drawer: Inline[Drawer]
    file: str
    state: FileState
    observations: int


class ExportAnswer(Answer):
    total: int
    files: Sequence[FileRow]
    stale: Sequence[str]
    folder: ScreenOnly[str]
    exported_drawers: ScreenOnly[int]


def export_answer(audit: Audit, path: Path, form: str) -> ExportAnswer:
    require_rows(audit)
    settings = audit.settings
    scope = (settings.tenant, settings.session, settings.since, settings.until)
    folder = ExportFolder(path, " ".join(map(str, scope)) if any(scope) else "all")
    try:
        files = list(_write_drawers(audit, folder, form))
    finally:
        folder.save_manifest()
    kept = [row.file for row in files if row.state is FileState.KEPT]
    names, suffixes = {row.file for row in files}, {Path(row.file).suffix for row in files}
    earlier = () if settings.workspace or settings.peer else folder.hashes
    stale = [
        n for n in earlier if n not in names and Path(n).suffix in suffixes and (path / n).exists()
    ]
    reason = f"Kept, as someone else wrote or edited them: {listed(kept, 10)}. Move them away."
    total = sum(row.observations for row in files if row.state is not FileState.KEPT)
    checks = [EXPORT.result(failure=reason)] if kept else []
    return ExportAnswer(total, files, stale, str(path), len(files) - len(kept), checks=checks)


def _write_drawers(audit: Audit, folder: ExportFolder, form: str) -> Iterator[FileRow]:
    taken: set[datetime] = set()
    for drawer, rows in groupby(audit.db.pages("export", Exported), lambda row: row.drawer):
        getLogger(__name__).info("Exporting %s", drawer)
        first = next(rows)
        # Denote wants an identifier of its own for each note, and drawers begin in pairs.
        identifier = (first.drawer_created_at or first.created_at).replace(microsecond=0)
        while identifier in taken:
            identifier += timedelta(seconds=1)
        taken.add(identifier)
        counter: Counter[str] = Counter()
        shown = _prepared(chain([first], rows), counter, reveal=audit.settings.reveal)  # noqa: B031
        title = drawer if audit.settings.reveal else drawer._make(map(mask, drawer))
        name = file_name(drawer, form, identifier)
        state = folder.write(name, WRITERS[form](title, identifier, shown))
        yield FileRow(drawer, name, state, counter["rows"])


def _prepared(
    rows: Iterable[Exported], counter: Counter[str], *, reveal: bool
) -> Iterator[Exported]:
    for row in rows:
        counter["rows"] += 1
        texts: dict[str, Any] = {
            name: mask(text)
            for name in ("workspace", "observer", "observed", "session", "content")
            if (text := getattr(row, name))
        }
        yield row if reveal else replace(row, **texts)
