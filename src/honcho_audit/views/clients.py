"""`audit clients`: what each client writes and reads, side by side."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from honcho_audit.audit import Audit
from honcho_audit.checks.client_files import contradictions, file_findings, unread_by_files
from honcho_audit.checks.runner import run_checks
from honcho_audit.honcho.client import Client, Read
from honcho_audit.honcho.comparison import DEFAULT_REFERENCE
from honcho_audit.report import (
    Block,
    CheckResult,
    Column,
    FindingList,
    Heading,
    Paragraph,
    Record,
    Report,
    Severity,
    Table,
    worst_tone,
)
from honcho_audit.settings.model import Settings
from honcho_audit.settings.server import ServerFile, reasoning_levels
from honcho_audit.text.words import counted, duration, listed

COLUMNS = (
    *("name", "kind", "path", "workspace", "writes_as", "reads"),
    *("reasoning_level", "timeout_seconds", "store", "recall", "heuristic"),
)
LEFT_OUT = (
    "Without a database, these were left out: how much each drawer holds, whether the sessions "
    "agree with the files, and users that no file names. Add --dsn or --dump."
)


def clients_report(settings: Settings, servers: list[ServerFile], audit: Audit | None) -> Report:
    clients = settings.clients
    reference = (settings.reference or DEFAULT_REFERENCE).rpartition("/")[2]
    own = list(file_findings(clients, reference))
    checks: list[CheckResult] = []
    if audit:
        audit.require_rows()
        findings, checks = run_checks(audit, ["unread-drawer"])
        own += contradictions(clients, audit.all_rooms)
    else:
        findings, own = [], [*unread_by_files(clients), *own]
    findings += [f for f in own if not any(ignore.covers(f) for ignore in settings.ignores)]
    ran = {check.id for check in checks}
    checks += [
        CheckResult(name, "found")
        for name in dict.fromkeys(f.check for f in own)
        if name not in ran
    ]
    records = [_record(client, audit) for client in clients]
    levels = reasoning_levels(servers) if servers else []
    faults = list(dict.fromkeys(f.check for f in findings if f.severity != Severity.INFO))
    headline = f"{counted(len(clients), 'client')}. "
    headline += (
        f"Found: {listed(faults)}." if faults else f"No fault found{' in the files' * (not audit)}."
    )
    if unread := sum(f.count for f in findings if f.check == "unread-drawer" and not f.key):
        headline = f"Filled and never read: {counted(unread, 'observation')}. {headline}"
    return Report(
        "clients",
        headline,
        worst_tone(findings),
        [
            *_client_blocks(records),
            *_level_blocks(levels),
            FindingList(),
            *([] if audit else [Paragraph(LEFT_OUT, tone="quiet")]),
        ],
        data={"clients": records, "levels": levels, "left_out": None if audit else LEFT_OUT},
        csv_columns=COLUMNS,
        csv_rows=[record | {"reads": list(map(_read_text, record["reads"]))} for record in records],
        findings=findings,
        checks=checks,
    )


def _record(client: Client, audit: Audit | None) -> Record:
    reads: list[Read] = client.named_reads()
    users = list(client.users)
    if audit:
        readers = [reader for reader in audit.client_readers if reader.client == client.name]
        reads = [(reader.observer, reader.observed) for reader in readers] or reads
        users = list(client.rooms_by_user(audit.all_rooms)) or users

    def size(read: Read) -> int | None:
        if audit is None:
            return None
        return sum(
            row.observations
            for drawer, row in audit.drawers.items()
            if drawer[1:] == read and client.workspace in (None, drawer.workspace)
        )

    return {
        "name": client.name,
        "kind": client.kind,
        "path": str(client.path),
        "heuristic": client.heuristic,
        "workspace": client.workspace,
        "writes_as": list(filter(None, [*client.writes_as, *users, client.agent])) * client.stores,
        "reads": [{"observer": r[0], "observed": r[1], "observations": size(r)} for r in reads],
        "reasoning_level": client.reasoning_level,
        "chosen_level": client.chosen_level,
        "timeout_seconds": client.timeout_seconds,
        "hook_timeout_seconds": client.hook_timeout,
        "http_timeout_seconds": client.http_timeout,
        "store": client.stores,
        "recall": bool(client.reads or client.partly_read),
        "notes": client.notes,
    }


def _read_text(read: Record) -> str:
    size = "" if read["observations"] is None else f" ({read['observations']:,})"
    return f"{read['observer'] or 'its user'} → {read['observed'] or 'its user'}{size}"


def _client_blocks(records: Sequence[Record]) -> Iterator[Block]:
    if not records:
        return
    titles = ("client", "workspace", "level", "timeout", "store", "recall")
    yield Table(
        (*map(Column, titles), Column("writes as", detail=True), Column("reads", detail=True)),
        [
            (
                row["name"],
                row["workspace"] or "unknown",
                row["reasoning_level"] or "-",
                duration(row["timeout_seconds"]) if row["timeout_seconds"] else "-",
                *("on" if row[name] else "off" for name in ("store", "recall")),
                f"writes as {listed(row['writes_as'], 4)}" if row["writes_as"] else None,
                f"reads {listed(map(_read_text, row['reads']), 4)}" if row["reads"] else None,
            )
            for row in records
        ],
    )
    for row in records:
        basis = " Heuristic: read as text, never run." * row["heuristic"]
        path = row["path"].replace(f"{Path.home()}/", "~/", 1)
        yield Paragraph(" ".join([f"{row['name']}: {path}.{basis}", *row["notes"]]), tone="quiet")


def _level_blocks(levels: list[Record]) -> Iterator[Block]:
    if levels:
        yield Heading("Reasoning levels on the server")
        yield Table(
            (
                *map(Column, ("level", "model")),
                *(Column(title, True) for title in ("tool iterations", "output cap")),
                Column("assumed", detail=True),
            ),
            [
                (
                    *(row[key] for key in ("level", "model", "tool_iterations", "output_tokens")),
                    f"default: {', '.join(row['assumed'])}".replace("_", " ")
                    if row["assumed"]
                    else None,
                )
                for row in levels
            ],
        )
