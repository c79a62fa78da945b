"""`audit export`: every drawer as a file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain, groupby, islice
from logging import getLogger
from pathlib import Path
from typing import Any

from .. import own_time
from ..analysis import Audit, quoter_of, require_rows
from ..analysis.meaning.sources import Source, sources_of
from ..analysis.rows import Card
from ..analysis.secrets import learn_every_secret
from ..checks.unfinished import EXPORT
from ..export.folder import ExportFolder
from ..export.formats import (
    WRITERS,
    Exported,
    card,
    card_file_name,
    file_name,
    identity,
    identity_in,
)
from ..honcho import Drawer
from ..present.sentences import gaps
from ..records import Inline, Record, ScreenOnly, plain
from ..states import FileState
from ..text import mask
from .base import Answer
from .rows import source_row

_PAGE_ROWS = 500
_UNKNOWN_TIME = datetime(1970, 1, 1, tzinfo=UTC)


class FileRow(Record):
    drawer: Inline[Drawer]
    file: str
    state: FileState
    observations: int


class CardFile(Record):
    drawer: Inline[Drawer]
    file: str
    state: FileState
    lines: int


class ExportAnswer(Answer):
    total: int
    files: Sequence[FileRow]
    cards: Sequence[CardFile]
    removed: Sequence[str]
    """Unedited files of an earlier export, whose drawers or cards are now empty."""
    stale: Sequence[str]
    """Files of an earlier export that this one neither renewed nor removed."""
    words_only: bool
    """Some of the source messages were chosen without stored vectors."""
    folder: ScreenOnly[str]
    exported_drawers: ScreenOnly[int]


def export_answer(audit: Audit, path: Path, form: str) -> ExportAnswer:
    require_rows(audit)
    settings = audit.settings
    scope = (settings.tenant, settings.session, settings.since, settings.until)
    folder = ExportFolder(path, " ".join(map(str, scope)) if any(scope) else "all")
    learn_every_secret(audit)
    rows = _SourcedRows(audit)
    identifiers = _Identifiers()
    try:
        files = list(_write_drawers(audit, rows, folder, form, identifiers))
        cards = list(_write_cards(audit, folder, form, identifiers))
    finally:
        folder.save_manifest()
    every: list[FileRow | CardFile] = [*files, *cards]
    kept = [row.file for row in every if row.state is FileState.KEPT]
    removed, stale = _outdated(audit, folder, form, {row.file for row in every})
    total = sum(row.observations for row in files if row.state is not FileState.KEPT)
    checks = [EXPORT.result(failure=gaps.edited_files_kept(kept))] if kept else []
    exported = sum(row.state is not FileState.KEPT for row in files)
    return ExportAnswer(
        total=total,
        files=files,
        cards=cards,
        removed=removed,
        stale=stale,
        words_only=rows.words_only,
        folder=str(path),
        exported_drawers=exported,
        checks=checks,
    )


def _outdated(
    audit: Audit, folder: ExportFolder, form: str, written: set[str]
) -> tuple[list[str], list[str]]:
    """Removes what would keep a forgotten fact. Gives that, and the earlier files that stay.

    Those of a workspace that this database lacks may be the only copy of another one's memory.
    """
    earlier = [name for name in folder.names() if name not in written]
    drawers = audit.db.rows("export_drawers", Drawer) if earlier else []
    ours = {identity(drawer, form) for drawer in drawers}
    empty = [name for name in earlier if identity_in(name, form) in ours]
    removed = [name for name in empty if folder.remove(name)]
    folder.save_manifest()
    is_partial = audit.scope.workspace or audit.scope.peer
    left = set(empty if is_partial else earlier) - set(removed)
    return removed, sorted(left)


@dataclass
class _SourcedRows:
    audit: Audit
    words_only: bool = False

    def __iter__(self) -> Iterator[Exported]:
        rows = self.audit.db.pages("export", Exported)
        while page := list(islice(rows, _PAGE_ROWS)):
            own_time.renew()
            sources = sources_of(self.audit, [row.id for row in page if row.messages])
            self.words_only |= any(source.by_words_alone for source in sources.values())
            yield from (self._with_source(row, sources.get(row.id)) for row in page)

    def _with_source(self, row: Exported, source: Source | None) -> Exported:
        return replace(row, content=_shown(self.audit, row.content), **plain(source_row(source)))


def _shown(audit: Audit, text: str) -> str:
    return text if audit.settings.reveal else quoter_of(audit).hide(text)


class _Identifiers:
    """Denote wants an identifier of its own for each note, and drawers begin in pairs."""

    def __init__(self) -> None:
        # For each second that is taken, a later one from which to look on.
        self._skip_to: dict[datetime, datetime] = {}

    def take(self, time: datetime) -> datetime:
        identifier, passed = time.replace(microsecond=0), []
        while identifier in self._skip_to:
            passed.append(identifier)
            identifier = self._skip_to[identifier]
        self._skip_to |= dict.fromkeys([*passed, identifier], identifier + timedelta(seconds=1))
        return identifier


def _write_cards(
    audit: Audit, folder: ExportFolder, form: str, identifiers: _Identifiers
) -> Iterator[CardFile]:
    for row in audit.db.stream("peer_cards", Card):
        identifier = identifiers.take(row.observer_created_at or _UNKNOWN_TIME)
        title = row.drawer if audit.settings.reveal else Drawer(*map(mask, row.drawer))
        lines = [_shown(audit, line) for line in row.lines]
        name = card_file_name(row.drawer, form, identifier)
        state = folder.write(name, card(title, identifier, lines, form))
        yield CardFile(row.drawer, name, state, len(lines))


def _write_drawers(
    audit: Audit,
    every_row: Iterable[Exported],
    folder: ExportFolder,
    form: str,
    identifiers: _Identifiers,
) -> Iterator[FileRow]:
    for drawer, rows in groupby(every_row, lambda row: row.drawer):
        getLogger(__name__).info("Exporting %s", drawer)
        first = next(rows)
        identifier = identifiers.take(first.drawer_created_at or first.created_at)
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
            for name in ("workspace", "observer", "observed", "session")
            if (text := getattr(row, name))
        }
        yield row if reveal else replace(row, **texts)
