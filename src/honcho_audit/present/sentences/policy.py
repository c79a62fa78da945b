"""Notes on ignores and baselines."""

from pathlib import Path

from ...settings.model import Ignore

IGNORED = "ignored in the settings file"
BASELINE_NOT_WRITTEN = "The baseline was not written, since a check did not complete."


def unused_ignore(ignore: Ignore) -> str:
    what = ignore.check + ("" if ignore.subject == "*" else f" of {ignore.subject}")
    if ignore.workspace:
        what += f" in {ignore.workspace}"
    if ignore.expired:
        return f"The ignore for {what} expired on {ignore.expires}, and no longer applies."
    return f"The ignore for {what} is unused, and can be removed."


def renew_baseline(path: Path) -> str:
    return (
        f"{path} has entries in format 1, which know counts and not rows: a new fault of the same "
        "size passes for the old one. Read today's findings, then renew it with "
        f"`audit check --write-baseline {path}`, without -w, --only or other scope options."
    )
