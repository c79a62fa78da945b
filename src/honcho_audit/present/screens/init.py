"""The commented honcho-audit.toml that `audit init` writes."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from ...answers.init import InitAnswer
from ...files import STANDARD_INPUT, expanded
from ...honcho import Reader
from ...settings.model import DumpSource, Settings
from ...settings.toml_file import FILE_VERSION
from ...text import counted, listed, mask, visible
from ..blocks import Screen, View

MOST_SUGGESTIONS = 12


def printed_screen(text: str, answer: InitAnswer, view: View) -> Screen:
    return Screen(_next_step(answer), script_lines=text.splitlines())


def written_screen(path: Path, answer: InitAnswer, view: View) -> Screen:
    headline = visible(f"Wrote {path}. {_next_step(answer)}")
    return Screen(headline, script_lines=[headline])


def _value(value: object) -> str:
    """As TOML on one line, so that no stored name can end a comment."""
    text = mask(json.dumps(value, ensure_ascii=False))
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def settings_text(
    answer: InitAnswer, settings: Settings, folder: Path, files: dict[str, Path]
) -> str:
    """`files` are the files that this run was given, by their settings key."""
    if isinstance(settings.source, DumpSource) and settings.source.path != STANDARD_INPUT:
        files = files | {"dump": settings.source.path}
    paths = [f"{key} = {_value(os.path.relpath(path, folder))}" for key, path in files.items()]
    sections = [_source(answer, settings, paths), _readers(answer, settings, folder), _gates()]
    sections += [_thresholds(settings), _lists(answer)]
    return "\n\n".join("\n".join(section) for section in sections) + "\n"


def _source(answer: InitAnswer, settings: Settings, paths: list[str]) -> Iterator[str]:
    yield "# Settings for honcho-audit. A flag or an environment variable overrides this file."
    yield f"format_version = {FILE_VERSION}\n"
    yield "# Give the connection in HONCHO_AUDIT_DSN, so that no password is committed."
    yield from paths
    yield f"schema = {_value(answer.schema)}"
    if settings.tenant:
        yield f"tenant = {_value(settings.tenant)}"
    names = answer.workspaces[:MOST_SUGGESTIONS]
    yield f"\n# Without this, every workspace is audited. Found: {_value(names)}"
    workspace = settings.workspace
    yield f"{'' if workspace else '# '}workspace = {_value(workspace or next(iter(names), ''))}"


def _next_step(answer: InitAnswer) -> str:
    if not answer.read:
        return "No client was found, so list your readers in it. Then run `audit check`."
    clients = listed(dict.fromkeys(name for names in answer.read.values() for name in names))
    return f"`audit check` now covers recall{clients and f' by {clients}'}."


def _portable(path: Path, folder: Path) -> str:
    """A project's own file by its relative path, and one in the home folder by ~."""
    whole, home = path.absolute(), expanded("~")
    in_project = whole.is_relative_to(folder.absolute()) and not home.is_relative_to(
        folder.absolute()
    )
    if whole.is_relative_to(home) and not in_project:
        return f"~/{whole.relative_to(home)}"
    return os.path.relpath(path, folder)


def _readers(answer: InitAnswer, settings: Settings, folder: Path) -> Iterator[str]:
    yield "# The drawers that your clients really ask. The database cannot tell, and until some"
    yield "# are listed recall is not checked."
    yield "readers = ["
    yield from (f"  {_value(str(reader))}," for reader in settings.readers)
    for row in answer.drawers[:MOST_SUGGESTIONS]:
        clients = answer.read.get(row.drawer)
        read = "maybe read" if row.drawer in answer.maybe_read else "read"
        about = counted(row.observations, "observation") + (
            f", {read} by {_value(clients)}" if clients else ""
        )
        yield f"  # {_value(str(Reader(*row.drawer)))},  # {about}"
    yield "]"
    yield "# Or take them from the clients' own files. In CI, which lacks those, use readers."
    paths = [_portable(path, folder) for path in settings.client_paths]
    yield f"{'' if paths else '# '}clients = {_value(paths or ['~/.claude/settings.json'])}\n"
    logs = [_portable(path, folder) for path in settings.log_paths if path.is_file()]
    yield "# Or from Honcho's own log, which also gives `audit pipeline` the cost of recall."
    yield f"{'' if logs else '# '}logs = {_value(logs or ['honcho.log'])}\n"
    reference, agents = settings.reference, settings.agents
    yield "# An agent whose settings are right, and the agents to compare with it."
    yield f"{'' if reference else '# '}reference = {_value(reference or 'hermes')}"
    yield f"{'' if agents else '# '}agents = {_value(agents or answer.agents)}"


def _gates() -> Iterator[str]:
    yield '# fail_on = "warning"    # The default is "error".'
    yield '# max_latency = "45m"    # Turns on slow-derivation.'
    yield '# max_silence = "3d"     # A speaker who is quiet for longer is an error.'


def _thresholds(settings: Settings) -> Iterator[str]:
    yield "# Honcho's own thresholds. env_file or honcho_config can supply them instead."
    yield "# [honcho]"
    for name, entry in settings.thresholds.described().items():
        yield f"# {name} = {_value(entry.value)}"


def _lists(answer: InitAnswer) -> Iterator[str]:
    yield "# A fact that `audit check` must find. Optional: workspace, reader, max_latency, absent."
    yield '# [[expect]]\n# text = "a value that an agent must recall"'
    faults = {(f.check, f.workspace): None for f in answer.findings if f.is_fault}
    for check, workspace in list(faults)[:MOST_SUGGESTIONS]:
        yield (
            f"\n# Found today. Repair it, or accept it with a reason (see `audit explain {check}`)."
        )
        yield f"# [[ignore]]\n# check = {_value(check)}"
        if workspace:
            yield f"# workspace = {_value(workspace)}"
        yield '# reason = ""'
