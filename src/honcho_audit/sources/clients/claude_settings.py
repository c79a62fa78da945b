"""Claude Code's settings.json, and the hook scripts that it names."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...honcho import Client, dig
from ...settings.files import read_text
from .command_line import Executed, executed_files
from .documents import Layers
from .hook_script import hook_client

_DEFAULT_TIMEOUTS = {"UserPromptSubmit": 30, "SessionEnd": 1.5}
_SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts")


def hook_clients(path: Path, root: dict[str, Any]) -> Iterator[Client | UsageError]:
    settings = Layers((root,))
    for event, groups in settings.table("hooks").items():
        for handler in (h for group in _items(groups) for h in _items(dig(group, "hooks"))):
            fields = Layers((handler,))
            timeout = fields.number("timeout") or _DEFAULT_TIMEOUTS.get(event, 600)
            command = fields.text("command") or ""
            for found in _read_command(path, command, f"{event} hook", timeout):
                if isinstance(found, Client) and settings.flag(False, "disableAllHooks"):
                    found = replace(
                        found, reads=(), stores=False, notes=("disableAllHooks is on.",)
                    )
                yield found


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _read_command(
    path: Path, command: str, name: str, timeout: float
) -> Iterator[Client | UsageError]:
    if inline := hook_client(path, command, name, timeout):
        yield inline
        return
    try:
        executed = list(executed_files(command, timeout))
    except ValueError:
        yield UsageError(f"{path}: the {name}'s command has an open quote.", "Close it.")
        return
    for run in executed:
        is_script = run.word.endswith(_SCRIPT_SUFFIXES)
        if not (is_script or "/" in run.word or run.folders):
            continue
        script = _locate(path, run)
        if not is_script and not script.is_file():
            continue
        try:
            text = read_text(script)
        except UsageError as error:
            # Without a script's suffix, what cannot be read as text is the interpreter.
            if is_script:
                yield UsageError(f"{error.cause} {path} names it.", error.remedy)
            continue
        # `PEER=x script.sh` overrides the script's own default.
        for variable, value in run.variables.items():
            text = re.sub(rf"\$\{{{variable}:?-[^}}]*\}}", value, text)
        if client := hook_client(script, text, script.name, run.timeout):
            yield client


def _locate(settings: Path, run: Executed) -> Path:
    """Also looks beside the settings, which may be a copy from another machine."""
    folder = settings.absolute().parent
    project = folder.parent if folder.name == ".claude" else folder
    named = copied = project
    for step in (*run.folders, run.word):
        step = re.sub(r"\$\{?CLAUDE_PROJECT_DIR(:-[^}]*)?\}?", lambda _: str(project), step)
        named /= os.path.expanduser(os.path.expandvars(step))  # noqa: PTH111
        copied /= re.sub(r"^(~|\$\{?HOME\}?)(?=/|$)", lambda _: str(project), step)
    return next((place for place in (named, copied) if place.is_file()), named)
