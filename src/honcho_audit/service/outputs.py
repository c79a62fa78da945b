"""Where a report goes, and in which format."""

import os
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import UsageError, one_of
from ..files import Inputs
from ..present import formats
from ..records import Record

FORMATS = [module.name for module in pkgutil.iter_modules(formats.__path__)]
_BY_SUFFIX = {".json": "json", ".md": "markdown", ".csv": "csv", ".html": "html", ".xml": "junit"}


class Destination(Record):
    format: str
    path: Path | None = None
    """None is standard output."""

    @property
    def summary(self) -> Path | None:
        name = os.getenv("GITHUB_STEP_SUMMARY")
        return Path(name) if name and self.format == "github" else None


@dataclass
class RunFiles:
    """What one run has learnt so far of the files that it reads and writes."""

    inputs: Inputs = field(default_factory=Inputs)
    knows_inputs: bool = False
    """False until the settings are read, and with --also, whose folders are searched late."""
    configured_format: str | None = None


def destinations(options: Mapping[str, Any], configured_format: str | None) -> list[Destination]:
    if options.get("json") and options.get("format") not in (None, "json"):
        raise UsageError("--json and --format disagree.", "Give only one.")
    asked = "json" if options.get("json") else options.get("format")
    default = one_of(asked or configured_format or "table", FORMATS, "--format")
    names = options.get("outputs") or ["-"]
    chosen = []
    for name in names:
        prefix, _, rest = name.partition("=")
        own_format = None
        if prefix in FORMATS and rest:
            own_format, name = prefix, rest
        path = None if name == "-" else Path(name)
        if path and not own_format and (len(names) > 1 or not asked):
            own_format = _BY_SUFFIX.get(path.suffix.lower())
        chosen.append(Destination(own_format or default, path))
    if len({target.path and target.path.resolve() for target in chosen}) < len(chosen):
        raise UsageError("Two outputs go to the same place.", "Give each -o its own file.")
    return chosen
