"""Reading the small text files that configure a run."""

import io
import tomllib
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..files import note_inputs

MAX_FILE_BYTES = 8 * 2**20


def read_text(path: Path, most: int = MAX_FILE_BYTES) -> str:
    note_inputs(path)
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text.", "Save it again as UTF-8.") from None
    if len(text) > most:
        raise UsageError(
            f"{path} is over the {most // 2**20} MiB limit for a settings file.",
            "Check that it is the file you meant.",
        )
    return text


def read_toml(path: Path) -> dict[str, Any]:
    return toml_in(path, read_text(path))


def toml_in(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.", "Correct that line.") from None


def read_env_file(path: Path) -> dict[str, str]:
    return variables_in(read_text(path))


def variables_in(text: str) -> dict[str, str]:
    """Names come back in upper case, since Honcho ignores their case."""
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(text))
    return {name.upper(): value for name, value in values.items() if value}
