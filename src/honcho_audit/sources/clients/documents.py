"""JSON settings of any shape. No error here quotes a file, since these files hold API keys."""

import json
import re
from pathlib import Path
from typing import Any

import json5

from ...errors import UsageError
from ...honcho import as_flag, dig
from ...records import Record
from ...settings.files import read_text


def read_json(path: Path) -> dict[str, Any]:
    try:
        document = _parsed(read_text(path))
    except (ValueError, RecursionError) as error:
        line = re.search(r"<string>:(\d+)", str(error))
        place = f"{path}, line {line[1] if line else 1}"
        raise UsageError(f"{place}: this is not valid JSON.", "Correct that line.") from None
    if not isinstance(document, dict):
        raise UsageError(f"{path}, line 1: this is not a JSON object.", "Check the path.")
    return document


def _parsed(text: str) -> Any:
    """The JSON5 parser takes many seconds for each megabyte, so it gets only what needs it."""
    try:
        return json.loads(text)
    except ValueError:
        return json5.loads(text)


class Layers(Record):
    """JSON objects, of which the first that has a key wins. Values of a wrong type are unset."""

    tables: tuple[Any, ...]

    def value(self, *path: str) -> Any:
        values = (dig(table, *path) for table in self.tables)
        return next((value for value in values if value not in (None, "")), None)

    def text(self, *path: str) -> str | None:
        value = self.value(*path)
        return value if isinstance(value, str) else None

    def texts(self, *path: str) -> list[str]:
        """A list's strings, or a single string as a list."""
        value = self.value(*path)
        items = value if isinstance(value, list) else [value]
        return [item for item in items if isinstance(item, str)]

    def texts_or(self, default: list[str], *path: str) -> list[str]:
        """An empty list is a choice, and is not replaced by the default."""
        return self.texts(*path) if isinstance(self.value(*path), list) else default

    def flag(self, default: bool, *path: str) -> bool:
        value = as_flag(self.value(*path))
        return default if value is None else value

    def number(self, *path: str) -> float | None:
        value = str(self.value(*path))
        return float(value) if re.fullmatch(r"\d{1,9}(\.\d+)?", value) else None

    def table(self, *path: str) -> dict[str, Any]:
        value = self.value(*path)
        return value if isinstance(value, dict) else {}
