"""What a balance is."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any, Protocol, TypeVar

from ..analysis.apart import set_apart
from ..present.sentences.apart import apart
from ..records import IfAny, Record, ScreenOnly
from ..states import BalanceState, MemoryStage
from ..traits import Trait


class Weight(IntEnum):
    """How likely a balance that does not add up is to be a cause."""

    REMARK = 0
    SYMPTOM = 1
    USUAL = 2
    CAUSE = 3


class WhyStep(Record):
    text: str
    command: IfAny[Sequence[str]] = None


def step(text: str, *words: str, workspace: str | None = None) -> WhyStep:
    """With `words`, those of an audit command."""
    scope = ("-w", workspace) if workspace else ()
    return WhyStep(text, ["audit", *words, *scope] if words else None)


class Balance(Record, kw_only=True):
    """Only `evidence` may hold stored text or a line of the log."""

    stage: ScreenOnly[MemoryStage]
    workspace: str | None = None
    """Null for what is about the whole server."""
    what: str
    expected: str
    seen: str
    state: BalanceState = BalanceState.OK
    basis: str
    """Where the expectation comes from."""
    evidence: Sequence[str] = ()
    summary: ScreenOnly[str] = ""
    """For its stage's line, so about 75 characters."""
    cause: ScreenOnly[str] = ""
    """For the headline."""
    step: ScreenOnly[WhyStep | None] = None
    weight: ScreenOnly[Weight] = Weight.USUAL
    covers: ScreenOnly[Sequence[str]] = ()
    """The checks whose findings in its workspace it explains better."""

    @property
    def is_off(self) -> bool:
        return self.state in (BalanceState.BROKEN, BalanceState.ODD)


Balances = Iterator[Balance]


def broken_if(is_sure: object) -> BalanceState:
    return BalanceState.BROKEN if is_sure else BalanceState.ODD


class HasTraits(Protocol):
    @property
    def traits(self) -> Mapping[Trait, Any]: ...


Row = TypeVar("Row", bound=HasTraits)


def what_sets_apart(rows: Iterable[Row], is_failing: Callable[[Row], object], noun: str) -> str:
    """A sentence about the failing rows."""
    sides: tuple[list[Mapping[Trait, Any]], ...] = ([], [])
    for row in rows:
        sides[not is_failing(row)].append(row.traits)
    return apart(set_apart(*sides), noun)


def share(part: int, whole: int, noun: str) -> str:
    """'3 of 8 turns', or 'all 8 turns'."""
    if part == whole:
        return f"all {whole:,} {noun}s" if whole > 1 else f"the only {noun}"
    return f"{part:,} of {whole:,} {noun}s"
