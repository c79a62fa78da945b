from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from honcho_audit.analysis.leads import repeats
from honcho_audit.analysis.meaning.differences import StatedFact
from honcho_audit.analysis.memory.pairs import Belief, paired

START = datetime(2026, 3, 1, tzinfo=UTC)


def beliefs(texts):
    return [
        Belief(str(n), None, batch=n, in_scope=True, fact=StatedFact(text, START + timedelta(n)))
        for n, text in enumerate(texts)
    ]


def linked(rows, likeness=0.9):
    return [paired(a, b, likeness, by_vectors=True) for a, b in combinations(rows, 2)]


def ids(groups):
    return [[int(row.id) for row in group.rows] for group in groups]


@pytest.mark.parametrize("kind", ["close", "alike"])
@pytest.mark.parametrize(("first", "other"), [("at 6", "at 9"), ("with Bo", "with Cy")])
def test_a_group_admits_no_other_number_or_name(kind, first, other):
    # The last is tied to the two that have no value, so only the group can keep it out.
    texts = [
        f"ada swims {first}.",
        "ada likes a dip.",
        "ada is often in the pool.",
        f"ada bathes {other}.",
    ]
    rows = beliefs(texts)
    pairs = linked(rows[:3]) + linked(rows[1:], 0.85)
    assert ids(repeats.judge(**{"close": [], kind: pairs})) == [[0, 1, 2]]


@pytest.mark.parametrize(
    "texts",
    [
        [f"ada ran {number} km." for number in range(4, 9)],
        [f"ada met {name}." for name in ("Bo", "Cy", "Di", "Ed")],
        [f"ada waters the {bed} bed at dawn." for bed in ("north", "east", "top", "low")],
        [f"ada's {who} has diabetes." for who in ("mother", "father", "sister", "brother")],
    ],
)
def test_look_alikes_are_no_repeat(texts):
    assert repeats.judge(linked(beliefs(texts))) == []


def test_alike_pairs_add_to_a_close_group_and_never_split_it():
    rows = beliefs(["ada is brief.", "ada hates waffle.", "ada cuts it short.", "ada is terse."])
    close, alike = linked(rows[:3]), linked(rows[1:], 1.2)
    assert ids(repeats.judge(close)) == [[0, 1, 2]]
    assert ids(repeats.judge(close, alike)) == [[0, 1, 2, 3]]


def by_words(texts):
    rows = beliefs(texts)
    return repeats.propose(None, "ada", rows, [None] * len(rows))


def test_words_alone_tell_a_repeat_from_a_series():
    same = ["ada likes rye bread.", "ada really likes rye bread.", "ada always likes rye bread."]
    assert ids(repeats.judge(by_words(same))) == [[0, 1, 2]]
    for frame in ("ada likes {} bread.", "ada reviewed the {} timeout."):
        assert repeats.judge(by_words(map(frame.format, ("spelt", "corn", "soda", "job")))) == []


def test_a_denial_is_proposed_and_then_judged_to_be_no_repeat():
    pairs = by_words(["ada likes rye.", "ada really likes rye.", "ada does not like rye."])
    assert (len(pairs), repeats.judge(pairs)) == (3, [])
