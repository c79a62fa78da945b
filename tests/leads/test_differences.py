from datetime import UTC, datetime

import pytest

from honcho_audit.analysis.meaning.differences import StatedFact, speaks_of_change

TOLD = datetime(2026, 3, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "is_change"),
    [
        *[(text, False) for text in ("ada likes the movie Heat.", "ada lives in New York.")],
        *[(text, False) for text in ("ada owns a Switch.", "ada types in lowercase.")],
        *[(text, True) for text in ("ada moved to Leeds.", "ada has a new job.", "Now ada rows.")],
    ],
)
def test_only_a_whole_word_in_lower_case_speaks_of_change(text, is_change):
    assert speaks_of_change(text) is is_change


@pytest.mark.parametrize(
    ("old", "new", "recounts"),
    [
        ("25,000 won", "30k won", True),
        ("25,000 won", "25k won", False),
        ("2,000 won", "7 million won", False),
        ("$40", "$55", True),
        ("40%", "55%", True),
        ("at 10:30", "at 10:45", True),
        ("by May 18", "by June 2", True),
        ("3 hours", "4 cats", False),
    ],
)
def test_another_number_with_the_same_unit(old, new, recounts):
    old, new = (StatedFact(f"ada settled on {value}.", TOLD) for value in (old, new))
    assert new.recounts(old) is recounts


@pytest.mark.parametrize(
    ("when", "is_of_one_day"),
    [
        ("this morning", True),
        ("on March 9, 2026", True),
        ("on May 1, 2019", False),
        ("daily", False),
    ],
)
def test_a_diary_entry(when, is_of_one_day):
    assert StatedFact(f"ada ran {when}.", TOLD).is_of_one_day is is_of_one_day
