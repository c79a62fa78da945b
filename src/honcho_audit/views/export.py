"""`audit export`: every drawer as a file, and a report of what was written."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, groupby
from pathlib import Path

from honcho_audit.audit import Audit
from honcho_audit.export.folder import ExportFolder
from honcho_audit.export.formats import WRITERS, Exported, file_name
from honcho_audit.report import Block, CheckResult, Paragraph, Record, Report
from honcho_audit.text.credentials import mask
from honcho_audit.text.words import counted, listed, tallied


def export_report(audit: Audit, path: Path, form: str) -> Report:
    audit.require_rows()
    settings = audit.settings
    scope = (settings.tenant, settings.session, settings.since, settings.until)
    folder = ExportFolder(path, " ".join(map(str, scope)) if any(scope) else "all")
    try:
        files = list(_write_drawers(audit, folder, form))
    finally:
        folder.save_manifest()
    kept = [row["file"] for row in files if row["state"] == "kept"]
    names, suffixes = {row["file"] for row in files}, {Path(row["file"]).suffix for row in files}
    whole = not (settings.workspace or settings.peer)
    stale = [
        n
        for n in folder.hashes
        if whole and n not in names and Path(n).suffix in suffixes and (path / n).exists()
    ]
    states = Counter(f"{row['state']} file" for row in files)
    blocks: list[Block] = [Paragraph(f"{tallied(states) or 'No file'}, in {path}.")]
    if stale:
        blocks.append(
            Paragraph(f"Their drawers are now empty, and they were left: {listed(stale, 10)}.")
        )
    reason = f"Kept, as someone else wrote or edited them: {listed(kept, 10)}. Move them away."
    total = sum(row["observations"] for row in files if row["state"] != "kept")
    return Report(
        "export",
        f"Exported {counted(total, 'observation')} from "
        f"{counted(len(files) - len(kept), 'drawer')}.",
        "good",
        blocks,
        data={"total": total, "files": files, "stale": stale},
        checks=[CheckResult("export", "errored", reason)] * bool(kept),
    )


def _write_drawers(audit: Audit, folder: ExportFolder, form: str) -> Iterator[Record]:
    taken: set[datetime] = set()
    for drawer, rows in groupby(audit.db.pages("export", Exported), lambda row: row.drawer):
        audit.progress(f"Exporting {drawer}")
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
        yield {**drawer._asdict(), "file": name, "state": state, "observations": counter["rows"]}


def _prepared(
    rows: Iterable[Exported], counter: Counter[str], *, reveal: bool
) -> Iterator[Exported]:
    for row in rows:
        counter["rows"] += 1
        texts: Record = {
            name: mask(text)
            for name in ("workspace", "observer", "observed", "session", "content")
            if (text := getattr(row, name))
        }
        yield row if reveal else replace(row, **texts)
