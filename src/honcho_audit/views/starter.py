"""`audit init`: a commented honcho-audit.toml, from what the database shows."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from honcho_audit.audit import Audit
from honcho_audit.checks.runner import all_checks, run_checks
from honcho_audit.errors import AuditError
from honcho_audit.honcho.drawer import Reader
from honcho_audit.report import Severity
from honcho_audit.settings.model import DumpSource
from honcho_audit.settings.toml_file import FILE_VERSION
from honcho_audit.text.credentials import mask

MOST_SUGGESTIONS = 12


def _value(value: object) -> str:
    """As TOML on one line, so that no stored name can end a comment."""
    text = mask(json.dumps(value, ensure_ascii=False))
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def starter_settings(audit: Audit, folder: Path, files: dict[str, Path]) -> str:
    """`files` are the files that this run was given, by their settings key."""
    audit.require_rows()
    if isinstance(audit.settings.source, DumpSource):
        files = files | {"dump": audit.settings.source.path}
    paths = [f"{key} = {_value(os.path.relpath(path, folder))}" for key, path in files.items()]
    sections = (_source(audit, paths), _readers(audit), _gates(), _thresholds(audit), _lists(audit))
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _source(audit: Audit, paths: list[str]) -> Iterator[str]:
    yield "# Settings for honcho-audit. A flag or an environment variable overrides this file."
    yield f"format_version = {FILE_VERSION}\n"
    yield "# Give the connection in HONCHO_AUDIT_DSN, so that no password is committed."
    yield from paths
    yield f"schema = {_value(audit.db.schema)}"
    if audit.settings.tenant:
        yield f"tenant = {_value(audit.settings.tenant)}"
    names = list(audit.rooms)[:MOST_SUGGESTIONS]
    yield f"\n# Without this, every workspace is audited. Found: {_value(names)}"
    workspace = audit.settings.workspace
    yield f"{'# ' * (not workspace)}workspace = {_value(workspace or next(iter(names), ''))}"


def _readers(audit: Audit) -> Iterator[str]:
    yield "# The drawers that your clients really ask. The database cannot tell, and until some"
    yield "# are listed recall is not checked."
    yield "readers = ["
    yield from (f"  {_value(str(reader))}," for reader in audit.settings.readers)
    for row in sorted(audit.drawers.values(), key=lambda row: -row.observations)[:MOST_SUGGESTIONS]:
        yield f"  # {_value(str(Reader(*row.drawer)))},  # {row.observations:,} observations"
    yield "]"
    yield "# Or take them from the clients' own files; `audit clients` finds those."
    yield '# clients = ["~/.claude/settings.json"]\n'
    roles = [item for roles in audit.comparison.roles.values() for item in roles.items()]
    inferred = sorted({peer for peer, r in roles if r.kind == "agent" and r.basis != "reference"})
    reference, agents = audit.settings.reference, audit.settings.agents
    yield "# An agent whose settings are right, and the agents to compare with it."
    yield f"{'# ' * (not reference)}reference = {_value(reference or 'hermes')}"
    yield f"{'# ' * (not agents)}agents = {_value(agents or inferred)}"


def _gates() -> Iterator[str]:
    yield '# fail_on = "warning"    # The default is "error".'
    yield '# max_latency = "45m"    # Turns on slow-derivation.'
    yield '# max_silence = "3d"     # A speaker who is quiet for longer is an error.'


def _thresholds(audit: Audit) -> Iterator[str]:
    yield "# Honcho's own thresholds. env_file or honcho_config can supply them instead."
    yield "# [honcho]"
    for name, entry in audit.settings.thresholds.described().items():
        yield f"# {name} = {_value(entry['value'])}"


def _lists(audit: Audit) -> Iterator[str]:
    findings, results = run_checks(audit, all_checks())
    for result in results:
        if result.outcome == "errored":
            raise AuditError(
                f"Check {result.id} could not run, so nothing was written.", result.reason or ""
            )
    yield "# A fact that `audit check` must find. Optional: workspace, reader, max_latency, absent."
    yield '# [[expect]]\n# text = "a value that an agent must recall"'
    faults = {(f.check, f.workspace): None for f in findings if f.severity != Severity.INFO}
    for check, workspace in list(faults)[:MOST_SUGGESTIONS]:
        yield (
            f"\n# Found today. Repair it, or accept it with a reason (see `audit explain {check}`)."
        )
        yield f"# [[ignore]]\n# check = {_value(check)}"
        if workspace:
            yield f"# workspace = {_value(workspace)}"
        yield '# reason = ""'
