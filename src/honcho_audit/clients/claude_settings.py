"""Claude Code's settings.json, and the hook scripts that it names."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from honcho_audit.clients.documents import Layers
from honcho_audit.clients.hook_script import hook_client
from honcho_audit.errors import UsageError
from honcho_audit.honcho.client import Client
from honcho_audit.honcho.routing import dig
from honcho_audit.settings.files import read_text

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
        words = shlex.split(command)
    except ValueError:
        yield UsageError(f"{path}: the {name}'s command has an open quote.", "Close it.")
        return
    # `PEER=x script.sh` overrides the script's own default.
    given = dict(word.split("=", 1) for word in words if re.fullmatch(r"\w+=[\w.-]+", word))
    for word in words:
        is_script = word.endswith(_SCRIPT_SUFFIXES)
        if "=" in word or not (is_script or "/" in word):
            continue
        script = _locate(path, word)
        if not is_script and not script.is_file():
            continue
        try:
            text = read_text(script)
        except UsageError as error:
            # Without a script's suffix, what cannot be read as text is the interpreter.
            yield from [UsageError(f"{error.cause} {path} names it.", error.remedy)] * is_script
            continue
        for variable, value in given.items():
            text = re.sub(rf"\$\{{{variable}:?-[^}}]*\}}", value, text)
        if client := hook_client(script, text, script.name, timeout):
            yield client


def _locate(settings: Path, word: str) -> Path:
    """Also looks beside the settings, which may be a copy from another machine."""
    folder = settings.absolute().parent
    project = folder.parent if folder.name == ".claude" else folder
    word = re.sub(r"\$\{?CLAUDE_PROJECT_DIR(:-[^}]*)?\}?", lambda _: str(project), word)
    named = project / os.path.expanduser(os.path.expandvars(word))  # noqa: PTH111
    copied = project / re.sub(r"^(~|\$\{?HOME\}?)/", "", word)
    return next((place for place in (named, copied) if place.is_file()), named)
