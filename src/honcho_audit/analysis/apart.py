"""What sets some rows apart from the rest: one condition on a trait, or two together."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..traits import ORDERED, Condition, Distinction, Trait

Traits = Mapping[Trait, Any]
GOOD_FIT = 0.85
# A second condition can fit anything a little better, so it has to fit much better, or exactly.
_WORTH_A_SECOND, _NEARLY_EXACT, _EXACT = 0.08, 0.95, 0.999
_FEWEST_ROWS, _MOST_VALUES = 2, 3


class _Row(NamedTuple):
    traits: Traits
    is_failing: bool


class _Fit(NamedTuple):
    score: float
    condition: Condition


def set_apart(failing: Sequence[Traits], others: Sequence[Traits]) -> Distinction:
    """A trait that a row lacks, or has as None, never holds for it."""
    rows = [*(_Row(t, True) for t in failing), *(_Row(t, False) for t in others)]
    times = [traits[Trait.TIME] for traits in failing if traits.get(Trait.TIME)]
    conditions = _conditions(rows, len(failing)) if others and len(failing) >= _FEWEST_ROWS else []
    within = [row for row in rows if all(c.holds(row.traits) for c in conditions)]
    return Distinction(
        conditions=conditions,
        failing_within=sum(row.is_failing for row in within),
        within=len(within),
        failing=len(failing),
        first_at=min(times, default=None),
        last_at=max(times, default=None),
    )


def _conditions(rows: list[_Row], failing: int) -> list[Condition]:
    fits = list(_fits(rows, failing))
    # Where most rows fail, nearly any condition fits.
    needed = max(GOOD_FIT, _score(failing, len(rows), failing) + 0.01)
    best_score, best = 0.0, list[Condition]()
    for fit in fits:
        # Traits come with the most telling first, so a later one has to be plainly better.
        if fit.score > best_score + 0.02:
            best_score, best = fit.score, [fit.condition]
    to_beat = min(best_score + _WORTH_A_SECOND, _EXACT)
    for first in fits if best_score < _NEARLY_EXACT else ():
        narrowed = [row for row in rows if first.condition.holds(row.traits)]
        for second in _fits(narrowed, failing):
            if second.score > to_beat and second.condition.trait is not first.condition.trait:
                best_score, best = second.score, [first.condition, second.condition]
                to_beat = best_score + 0.02
    return best if best_score >= needed else []


def _score(hits: int, selected: int, failing: int) -> float:
    """The harmonic mean of how many of the selected fail, and how many failures are selected."""
    return 2 * hits / (selected + failing)


def _fits(rows: list[_Row], failing: int) -> Iterator[_Fit]:
    """The best condition on each trait."""
    for trait in Trait:
        pairs = [(v, row.is_failing) for row in rows if (v := row.traits.get(trait)) is not None]
        every = Counter(value for value, _ in pairs)
        hits = Counter(value for value, is_failing in pairs if is_failing)
        if hits and (len(every) > 1 or len(pairs) < len(rows)):
            find = _ranges if trait in ORDERED else _sets
            yield max(find(trait, every, hits, failing), key=lambda fit: fit.score)


def _sets(trait: Trait, every: Counter[Any], hits: Counter[Any], failing: int) -> Iterator[_Fit]:
    values = sorted(hits, key=lambda value: (-hits[value] / every[value], -hits[value], value))
    for size in range(1, _MOST_VALUES + 1):
        for chosen in (values[:size], [value for value, _ in hits.most_common(size)]):
            score = _score(sum(hits[v] for v in chosen), sum(every[v] for v in chosen), failing)
            # Naming each failing row's own session explains nothing.
            yield _Fit(score - 0.03 * (len(chosen) - 1), Condition(trait, values=chosen))


def _ranges(trait: Trait, every: Counter[Any], hits: Counter[Any], failing: int) -> Iterator[_Fit]:
    values = sorted(every)
    for end, order in (("least", values[::-1]), ("most", values)):
        score, value = _best_start(order, every, hits, failing)
        yield _Fit(score, Condition(trait, **{end: value}))
    if trait is Trait.TIME:
        # An outage has a start and an end.
        later = [value for value in values if value >= min(hits)]
        score, last = _best_start(later, every, hits, failing)
        yield _Fit(score - 0.02, Condition(trait, least=later[0], most=last))


def _best_start(
    order: list[Any], every: Counter[Any], hits: Counter[Any], failing: int
) -> tuple[float, Any]:
    """How well the best run from the start of `order` fits, and the value at which it ends."""
    found = selected = 0
    best = (-1.0, None)
    for value in order:
        found, selected = found + hits[value], selected + every[value]
        if (score := _score(found, selected, failing)) > best[0]:
            best = (score, value)
    return best
