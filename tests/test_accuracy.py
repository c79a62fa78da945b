"""Floors under the accuracy benchmark, at or below the figures in the docs."""

from statistics import fmean

import pytest

from benchmarks.accuracy import Trial, load_trial
from tests.corpus import FOLDER, needs_corpus

pytestmark = [needs_corpus, pytest.mark.slow]
FLOORS = {
    "content-a": {
        Trial.right_source: 0.85,
        Trial.kept_first: 0.75,
        Trial.kept_among: 0.9,
        Trial.barren_empty: 0.8,
        Trial.among_closest: 0.78,
        Trial.correction_shown: 0.75,
        Trial.changes_listed: 8 / 12,
        Trial.repeats_listed: 4 / 5,
        Trial.look_alikes_apart: 1,
        Trial.misattributed_listed: 6 / 8,
        Trial.invented_listed: 5 / 10,
    },
    "talk-a": {Trial.right_source: 0.91, Trial.among_closest: 0.72},
}


@pytest.mark.parametrize("name", FLOORS)
def test_no_measure_is_under_its_floor(new_database, name):
    trial = load_trial(new_database(), FOLDER / f"meaning/{name}.expected.json")
    shares = {measure: fmean(measure(trial)) for measure in FLOORS[name]}
    assert {m.__name__: share for m, share in shares.items() if share < FLOORS[name][m]} == {}
    if healthy := trial.answers.get("healthy"):
        assert max(trial.list_lengths()[healthy]) <= 6
