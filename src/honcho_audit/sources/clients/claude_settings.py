"""The hooks in Claude Code's settings.json or a plugin's hooks.json, and the scripts they run."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import UsageError
from ...files import expanded
from ...honcho import Client, dig
from ...honcho.promises import RecallHook
from ...records import grouped
from ...settings.files import read_text
from .claude_layers import environment_of
from .documents import Layers
from .hook_script import client_of
from .scripts.languages import SUFFIXES
from .scripts.reading import walk_through
from .scripts.values import HOLE, Value, just
from .scripts.walk import MENTION, Start, Walk

_DEFAULT_TIMEOUTS = {"UserPromptSubmit": 30, "SessionEnd": 1.5}
_PLUGIN_ROOTS = ("CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "PLUGIN_ROOT")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


class WalkedHook(NamedTuple):
    name: str
    walk: Walk
    timeout: float | None
    started_by: RecallHook | None = None


def hook_clients(
    path: Path, root: dict[str, Any], merged: list[Layers]
) -> Iterator[Client | UsageError]:
    """One for each script, however many events start it."""
    runs: list[WalkedHook] = []
    enabled = [settings for settings in merged if not settings.flag(False, "disableAllHooks")]
    environments = {str(env): env for env in map(environment_of, enabled or merged)}
    for environment, (event, handler) in product(environments.values(), _handlers(root)):
        for found in _runs(path, environment, event, handler):
            if isinstance(found, UsageError):
                yield found
            else:
                started_by = RecallHook(event, is_async=handler.get("async") is True)
                runs.append(found._replace(started_by=started_by))
    # A command that cannot be read must not pass for part of one that can.
    readable = {run.name for run in runs if run.walk.calls and run.walk.path == path}
    runs = [
        run._replace(name=f"other {run.name}")
        if run.name in readable and not run.walk.calls
        else run
        for run in runs
    ]
    for (_, name), same in grouped(runs, lambda run: (run.walk.path, run.name)).items():
        reading = [run for run in same if any(call.kind == "read" for call in run.walk.calls)]
        timeout = min((run.timeout for run in reading or same if run.timeout), default=None)
        if client := client_of([run.walk for run in same], name, timeout):
            events = dict.fromkeys(run.started_by for run in reading if run.started_by)
            client = replace(client, recall_hooks=tuple(events) if enabled else ())
            if not enabled:
                notes = ("disableAllHooks is on.",)
                client = replace(
                    client, reads=(), stores=False, partly_read=False, unsettled=(), notes=notes
                )
            yield client


def _handlers(root: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Cursor lists handlers without a group, and Antigravity has named sets in place of `hooks`."""
    for events in [root["hooks"]] if "hooks" in root else root.values():
        if not isinstance(events, dict) or events.get("enabled") is False:
            continue
        for event, groups in events.items():
            for group in _items(groups):
                handlers = _items(dig(group, "hooks")) or [group]
                yield from ((event, handler) for handler in handlers if isinstance(handler, dict))


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _timeout(event: str, handler: dict[str, Any]) -> float | None:
    stated = Layers((handler,)).number("timeout")
    if event[:1].isupper():
        return stated or _DEFAULT_TIMEOUTS.get(event, 600)
    # Cursor's events start in lower case. Its plugins write 30000 for half a minute.
    return stated / 1000 if stated and stated >= 1000 else stated


def _places(path: Path, command: str) -> dict[str, str]:
    """The directories that a command may name."""
    folder = path.absolute().parent
    project = folder.parent if folder.name in (".claude", ".cursor", ".codex") else folder
    plugin = folder.parent if folder.name in ("hooks", ".claude-plugin") else folder
    ours = {name: os.getenv(name, "") for name in _VARIABLE.findall(command)}
    return {
        **{name: value for name, value in ours.items() if value.startswith("/")},
        **dict.fromkeys(("CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"), str(project)),
        **dict.fromkeys(_PLUGIN_ROOTS, str(plugin)),
        "PWD": str(plugin if folder.name == "hooks" else project),
        "HOME": str(expanded("~")),
    }


def _runs(
    path: Path, environment: dict[str, Any], event: str, handler: dict[str, Any]
) -> Iterator[WalkedHook | UsageError]:
    command, timeout = Layers((handler,)).text("command") or "", _timeout(event, handler)
    places = _places(path, json.dumps(handler))
    if isinstance(arguments := handler.get("args"), list):
        words = (str(word) for word in (command, *arguments))
        command = shlex.join(_VARIABLE.sub(lambda m: places.get(m[1], m[0]), w) for w in words)
    stated = places | environment
    variables: dict[str, Value] = {name: just(str(value)) for name, value in stated.items()}
    starts: list[Start] = []
    inline = walk_through(Start(path, "shell", [], variables), command, starts)
    scripts = []
    for start in starts:
        if found := _script(path, start, places, timeout):
            scripts.append(found)
        elif MENTION.search(start.path.name):
            inline.not_followed(start.path.name)
    yield from scripts
    if not command:  # Such as a hook that posts to an address or calls an MCP tool.
        inline.mentions_honcho = bool(MENTION.search(json.dumps(handler)))
    if inline.calls or inline.gaps or not scripts:
        yield WalkedHook(f"{event} hook", inline, timeout)


def _script(
    settings: Path, start: Start, places: dict[str, str], timeout: float | None
) -> WalkedHook | UsageError | None:
    script = start.path
    # The settings may be a copy from another machine, with the scripts beside them.
    if not os.path.isfile(script) and script.is_relative_to(places["HOME"]):  # noqa: PTH113
        below = script.relative_to(places["HOME"])
        copies = (
            Path(places["CLAUDE_PROJECT_DIR"], below),
            Path(settings.parent, *below.parts[1:]),
        )
        script = next(filter(os.path.isfile, copies), script)
    is_script = script.suffix in SUFFIXES and not re.search(r"[*?]", str(script))
    if HOLE in str(script) and is_script:
        cause = f"{settings} names {script.name.replace(HOLE, '…')} by a path that is computed."
        return UsageError(cause, "Name that script as well.")
    try:
        text = read_text(script) if is_script or os.path.isfile(script) else None  # noqa: PTH113
    except UsageError as error:
        # Without a script's suffix, what cannot be read as text is a compiled program.
        return (
            UsageError(f"{error.cause} {settings} names it.", error.remedy) if is_script else None
        )
    if text is None:
        return None
    walk = walk_through(start._replace(path=script), text)
    return WalkedHook(script.name, walk, min(filter(None, (timeout, start.timeout)), default=None))
