"""honcho-audit.toml: which keys exist and what each may hold."""

from datetime import date
from pathlib import Path
from typing import Any

from honcho_audit.errors import UsageError, suggest
from honcho_audit.honcho.thresholds import VARIABLES
from honcho_audit.settings.files import read_toml

DEFAULT_PATH = Path("honcho-audit.toml")
FILE_VERSION = 1

_KINDS: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "a path": (str,),
    "true or false": (bool,),
    "a whole number": (int,),
    "a duration": (str, int, float),
    "a time": (str, date),
    "a list of texts": (list, str),
    "a list of paths": (list, str),
    "a number or boolean": (int, bool),
}
KEYS: dict[str, Any] = {
    "format_version": "a whole number",
    **dict.fromkeys(("dsn", "schema", "tenant", "workspace", "session", "peer"), "text"),
    **dict.fromkeys(("reference", "format", "fail_on", "url"), "text"),
    **dict.fromkeys(("dump", "env_file", "honcho_config", "baseline"), "a path"),
    **dict.fromkeys(("since", "until", "as_of"), "a time"),
    **dict.fromkeys(("readers", "agents", "only", "skip"), "a list of texts"),
    **dict.fromkeys(("timeout", "max_latency", "max_silence"), "a duration"),
    **dict.fromkeys(("clients", "also"), "a list of paths"),
    "question": [
        {
            **dict.fromkeys(("ask", "workspace", "reader"), "text"),
            **dict.fromkeys(("expect", "reject", "levels"), "a list of texts"),
            "repeat": "a whole number",
            "deadline": "a duration",
        }
    ],
    "limit": "a whole number",
    "honcho": dict.fromkeys(VARIABLES, "a number or boolean"),
    "ignore": [
        {**dict.fromkeys(("check", "reason", "workspace", "subject"), "text"), "expires": "a time"}
    ],
    "expect": [
        {
            **dict.fromkeys(("text", "name", "workspace", "reader"), "text"),
            "max_latency": "a duration",
            "absent": "true or false",
        }
    ],
}
# A repeatable flag's own name works as a key too.
_ALIASES = {"reader": "readers", "agent": "agents", "client": "clients", "level": "levels"}


def read_settings_file(path: Path) -> dict[str, Any]:
    values = _table(read_toml(path), KEYS, path, "")
    if values.get("format_version", FILE_VERSION) > FILE_VERSION:
        raise UsageError(f"{path} was written for a later release.", "Upgrade honcho-audit.")
    return values


def _table(table: object, keys: dict[str, Any], path: Path, within: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise UsageError(f"{path}: {within.rstrip('.')} must be a table.", "See docs/settings.md.")
    values = {}
    for typed_key, value in table.items():
        key = typed_key.replace("-", "_")
        key = key if key in keys else _ALIASES.get(key, key)
        if key not in keys:
            misplaced = within and key in KEYS
            remedy = "Move it above the first [table]." if misplaced else suggest(key, keys)
            raise UsageError(f"{path}: unknown key {within}{typed_key}.", remedy)
        if key in values:
            raise UsageError(f"{path}: {within}{key} is set twice.", f"Remove {typed_key}.")
        values[key] = _value(value, keys[key], path, within + key)
    return values


def _value(value: Any, kind: Any, path: Path, name: str) -> Any:
    if isinstance(kind, dict):
        return _table(value, kind, path, f"{name}.")
    if isinstance(kind, list):
        if not isinstance(value, list):
            raise UsageError(f"{path}: {name} must be a list of tables.", f"Write [[{name}]].")
        return [_table(item, kind[0], path, f"{name}[{n}].") for n, item in enumerate(value, 1)]
    items = value if isinstance(value, list) else [value]
    if (
        not isinstance(value, _KINDS[kind])
        or (isinstance(value, bool) and bool not in _KINDS[kind])
        or (list in _KINDS[kind] and not all(isinstance(item, str) for item in items))
    ):
        quotes = " Put text in quotes." if str in _KINDS[kind] else ""
        raise UsageError(f"{path}: {name} must be {kind}.", f"Correct its value.{quotes}")
    if "path" in kind:
        items = [path.parent / Path(item).expanduser() for item in items]
    elif kind == "a time":
        items = [str(value)]
    return items if list in _KINDS[kind] else items[0]
