"""What the deriver's model answered, as Honcho's reasoning traces record it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from ..records import Record
from ..states import AnswerEnd
from .routing import dig

_CUT = ("length", "max_tokens")
# An empty list of facts takes about ten, with a code fence around it.
_TOKENS_OF_AN_EMPTY_ANSWER = 30
_TARGET = re.compile(r"(?m)^Target peer:\s+(\S+)")
_TURN = re.compile(r"(?m)^ *(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) (\S+): ?(.{0,24})")


class ModelAnswer(Record):
    place: str
    end: AnswerEnd
    tokens: int
    facts: int


@dataclass
class ModelAnswers:
    """A trace has no id or workspace. Its prompt shows each message's second and speaker."""

    by_turn: dict[tuple[str, str], list[tuple[str, ModelAnswer]]] = field(default_factory=dict)
    """With the message's opening, since a speaker may post several in one second."""

    def add(self, trace: Any, place: str) -> None:
        prompt, output = dig(trace, "input", "prompt"), trace["output"]
        if "deriver" not in str(trace["task_type"]) or not isinstance(prompt, str):
            return
        facts = dig(output, "content", "explicit")
        count, tokens = len(facts) if isinstance(facts, list) else 0, int(output["tokens"] or 0)
        answer = ModelAnswer(place, _end_of(output, count, tokens), tokens, count)
        target = _TARGET.search(prompt)
        for time, speaker, opening in _TURN.findall(prompt):
            if target and speaker == target[1]:
                self.by_turn.setdefault((time, speaker), []).append((opening, answer))

    def to(self, time: datetime, speaker: str, text: str | None = None) -> Iterator[ModelAnswer]:
        """The latest first, since a message can be in the prompts of two batches."""
        key = (f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S}", speaker)
        for opening, answer in reversed(self.by_turn.get(key, ())):
            if text is None or _opens(text, opening):
                yield answer


def _opens(text: str, opening: str) -> bool:
    return "".join(text[:200].split()).startswith("".join(opening.split()))


def _end_of(output: Any, facts: int, tokens: int) -> AnswerEnd:
    """Honcho records the answer after parsing it, so what it could not parse looks empty."""
    reasons = [str(reason).lower() for reason in output["finish_reasons"] or ()]
    if any(reason.endswith(_CUT) for reason in reasons):
        return AnswerEnd.CUT
    if facts:
        return AnswerEnd.GAVE_FACTS
    if not tokens:
        return AnswerEnd.NONE
    thought = len(str(output.get("thinking_content") or "")) // 2
    is_short = tokens - thought <= _TOKENS_OF_AN_EMPTY_ANSWER
    return AnswerEnd.EMPTY if is_short else AnswerEnd.UNUSABLE
