"""All that a format gets: a judged answer and its screen, with credentials masked."""

from collections.abc import Mapping, Sequence
from dataclasses import field, fields, is_dataclass, replace
from datetime import datetime
from enum import Enum
from functools import cache, lru_cache, partial
from operator import is_
from pathlib import Path
from typing import Any, TypeVar

from ..answers.base import Answer
from ..records import Record
from ..text import Quote, counted, listed, mask, minute
from .blocks import Block, Code, Event, FindingBlock, Lead, Quoted, Screen, Sheet, Tone
from .findings import fresh, severity_counts

Value = TypeVar("Value")
# Stored text was masked in full when it was quoted.
_mask = lru_cache(maxsize=4096)(partial(mask, spare_ids=True))
_FORMATS_WITH_TEXT = ("table", "json", "markdown", "csv")
_WITHOUT_TEXT = {bool, int, float, datetime, type(None)}


class Report(Record):
    command: str
    answer: Answer
    screen: Screen
    is_failure: bool = False
    """The run stopped before it had an answer."""
    include_text: bool = False
    fits_a_screen: bool = False
    """Nothing asked for more than the usual, so a terminal may cut it."""
    parts: Mapping[str, "Report"] = field(default_factory=dict)
    """Other reports to show before it, each under its command line."""

    @property
    def headline(self) -> str:
        opening = "INCOMPLETE. So far: " if self.answer.errored and not self.is_failure else ""
        ignored = listed(dict.fromkeys(row.check for row in self.answer.ignored))
        return opening + self.screen.headline + (f" Ignored: {ignored}." if ignored else "")

    @property
    def tone(self) -> Tone:
        return "bad" if self.answer.errored else self.screen.tone

    @property
    def body(self) -> Sequence[Block]:
        return [Code(self.screen.script.rstrip())] if self.screen.script else self.screen.blocks

    @property
    def provenance(self) -> str:
        answer = self.answer
        return answer.source and f"{answer.source} · as of {minute(answer.scope.as_of)} UTC"

    @property
    def outcome(self) -> str:
        """'1 error and 2 warnings. Exit 1.'"""
        answer = self.answer
        failed = f"{counted(len(answer.errored), 'check')} not completed" if answer.errored else ""
        parts = [severity_counts(fresh(answer.findings)), failed, f"Exit {answer.exit_code}."]
        return ". ".join(filter(None, parts))

    def fit_for(self, format_name: str) -> "Report":
        """Formats for CI logs and artifacts, which more people read, lose the stored text."""
        is_asked_for = self.include_text or (format_name == "html" and self.answer.about_text)
        if is_asked_for or format_name in _FORMATS_WITH_TEXT:
            return self
        # A command's own fields may quote rows, so only those of every answer are kept.
        shared = {entry.name: getattr(self.answer, entry.name) for entry in fields(Answer)}
        shared["findings"] = [replace(finding, quotes=()) for finding in self.answer.findings]
        blocks = [
            _bare(block) for block in self.screen.blocks if not isinstance(block, Quoted | Sheet)
        ]
        screen = Screen(self.screen.headline, self.screen.tone, blocks)
        return Report(self.command, Answer(**shared), screen)


def _bare(block: Block) -> Block:
    if isinstance(block, Event):
        return replace(block, quote=None, notes=())
    if isinstance(block, Lead):
        return replace(block, events=[replace(e, quote=None, notes=()) for e in block.events])
    return replace(block, quotes=()) if isinstance(block, FindingBlock) else block


def masked(value: Value) -> Value:
    """With credentials masked everywhere, since names and errors can hold them too.

    Only the parts that change are copied.
    """
    copy: Any = value
    if isinstance(value, str | Path) and not isinstance(value, Enum):
        copy = value if (text := _mask(str(value))) == value else text
    elif isinstance(value, dict):
        if changed := _masked_parts([*value, *value.values()]):
            copy = dict(zip(changed[: len(value)], changed[len(value) :], strict=True))
    elif isinstance(value, list | tuple):
        if changed := _masked_parts(value):
            copy = getattr(value, "_make", type(value))(changed)
    else:
        names = _field_names(copy.__class__)
        if changed := _masked_parts([getattr(value, name) for name in names]):
            copy = replace(copy, **dict(zip(names, changed, strict=True)))
    return copy  # type: ignore[no-any-return]


@cache
def _field_names(kind: type) -> list[str]:
    return [f.name for f in fields(kind)] if is_dataclass(kind) and kind is not Quote else []


def _masked_parts(parts: Sequence[Any]) -> list[Any] | None:
    """None where all stay as they are."""
    changed = [part if type(part) in _WITHOUT_TEXT else masked(part) for part in parts]
    return None if all(map(is_, changed, parts)) else changed
