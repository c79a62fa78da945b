import random
from datetime import UTC, datetime, timedelta

import pytest

from honcho_audit.analysis.apart import set_apart
from honcho_audit.present.sentences.apart import apart
from honcho_audit.traits import Trait

START = datetime(2026, 5, 4, 8, 0, tzinfo=UTC)


def rows():
    chance = random.Random(4)
    return [
        {
            Trait.SESSION: f"s{number // 6}",
            Trait.SPEAKER: chance.choice(["ada", "bo"]),
            Trait.POSITION: number % 6 + 1,
            Trait.LENGTH: chance.randrange(10, 900),
            Trait.TIME: START + timedelta(minutes=number),
        }
        for number in range(60)
    ]


def told(fails):
    failing, others = ([row for row in rows() if fails(row) == side] for side in (True, False))
    return apart(set_apart(failing, others), "turn")


def minute(row):
    return (row[Trait.TIME] - START).seconds // 60


@pytest.mark.parametrize(
    ("fails", "words"),
    [
        (lambda row: row[Trait.SESSION] == "s3", "every turn in session s3 ("),
        (lambda row: row[Trait.SPEAKER] == "bo", "every turn of bo ("),
        (lambda row: row[Trait.POSITION] == 1, "every turn that opens a conversation ("),
        (lambda row: row[Trait.LENGTH] > 600, "characters or more ("),
        (lambda row: minute(row) >= 33, "every turn since 2026-05-04 08:33, and no other"),
        (lambda row: minute(row) <= 26, "every turn up to 2026-05-04 08:26, and no other"),
        (lambda row: 15 <= minute(row) <= 26, "every turn from 2026-05-04 08:15 to 08:26,"),
        (
            lambda row: minute(row) >= 30 and row[Trait.POSITION] > 1,
            "every turn after a conversation's first, since 2026-05-04 08:31, and no other",
        ),
        (
            lambda row: row[Trait.SPEAKER] == "bo" and minute(row) != minute_of_bos_first(),
            " of the ",
        ),
    ],
)
def test_it_names_what_the_failing_rows_share(fails, words):
    assert words in told(fails)


def minute_of_bos_first():
    return next(minute(row) for row in rows() if row[Trait.SPEAKER] == "bo")


@pytest.mark.parametrize("seed", range(20))
def test_rows_that_fail_at_random_get_only_their_dates(seed):
    chosen = set(random.Random(seed).sample(range(60), 15))
    assert told(lambda row: minute(row) in chosen).startswith("They date from ")


def test_one_row_or_all_rows_are_no_pattern():
    assert told(lambda row: minute(row) == 59) == "It dates from 2026-05-04 08:59."
    assert told(lambda row: True) == "They date from 2026-05-04 08:00 to 08:59."
