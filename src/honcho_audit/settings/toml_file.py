"""honcho-audit.toml: which keys exist and what each may hold."""

from datetime import date, datetime
from enum import Enum
from pathlib import Path
from typing import Any

from ..errors import UsageError, suggest
from ..files import expanded
from ..honcho import VARIABLES
from .files import read_toml
from .model import is_dsn

DEFAULT_PATH = Path("honcho-audit.toml")
FILE_VERSION = 1


class Kind(Enum):
    """What a value must be, in words and as TOML types."""

    TEXT = "text", (str,)
    PATH = "a path", (str,)
    FLAG = "true or false", (bool,)
    WHOLE = "a whole number", (int,)
    DURATION = "a duration", (str, int, float)
    TIME = "a time", (str, date, datetime)
    TEXTS = "a list of texts", (list, str)
    PATHS = "a list of paths", (list, str)
    PLACES = "a list of paths or connection strings", (list, str)
    THRESHOLD = "a number or boolean", (int, bool)


def _keys(**names: str) -> dict[str, Any]:
    return {key: Kind[kind.upper()] for kind, keys in names.items() for key in keys.split()}


KEYS = _keys(
    text="dsn schema tenant workspace session peer reference format fail_on url",
    path="dump env_file honcho_config baseline review_file",
    whole="format_version limit",
    time="since until as_of",
    duration="timeout max_latency max_silence",
    texts="readers agents only skip",
    paths="clients logs",
    places="also",
)
KEYS["honcho"] = dict.fromkeys(VARIABLES, Kind.THRESHOLD)
KEYS["ignore"] = [_keys(text="check reason workspace subject", time="expires")]
KEYS["expect"] = [_keys(text="text name workspace reader", duration="max_latency", flag="absent")]
KEYS["question"] = [
    _keys(text="ask workspace reader", texts="expect reject levels")
    | _keys(whole="repeat", duration="deadline")
]
# A repeatable flag's own name works as a key too.
_ALIASES = {name: f"{name}s" for name in ("reader", "agent", "client", "log", "level")}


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
    (words, types), items = kind.value, value if isinstance(value, list) else [value]
    if type(value) not in types or (list in types and any(type(i) is not str for i in items)):
        quotes = " Put text in quotes." if str in types else ""
        raise UsageError(f"{path}: {name} must be {words}.", f"Correct its value.{quotes}")
    if kind in (Kind.PATH, Kind.PATHS):
        items = [path.parent / expanded(item) for item in items]
    elif kind is Kind.PLACES:
        items = [item if is_dsn(item) else path.parent / expanded(item) for item in items]
    elif kind is Kind.TIME:
        items = [str(value)]
    return items if list in types else items[0]
