"""-p, -s and -w never widen."""

import shlex

import pytest

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.examples import healthy

LINES = [
    *("trace 4821", "trace 'which patient'", "trace 48210", "grep 4821 --in all", "messages"),
    *("memory", "plan --forget 4821", "plan", "drawers", "config", "pipeline", "check"),
    "check --expect 4821",
]


def two_people(workspace):
    sample = healthy("default")
    sample.say("chat", "ada", "My locker is 4821.")
    sample.workspace = workspace
    sample.session("ward", {"ulrich": USER, "nurse": AGENT})
    said = sample.say("ward", "ulrich", "I am patient 4821 for dialysis.")
    own, _ = sample.derive([said], "ulrich is patient 4821 for dialysis.", "nurse")
    sample.dream_away(own)
    sample.card("nurse", "ulrich", ["Patient 4821, dialysis", "Patient 48 210, dialysis"])
    sample.summary("ward", "ulrich (4821) spoke of dialysis.")
    return sample


@pytest.mark.parametrize(
    ("scope", "workspace"), [("-p ada", "home"), ("-s chat", "home"), ("-w home", "clinic")]
)
def test_nothing_of_another_person_is_counted_or_printed(audit, load, scope, workspace):
    database = load(two_people(workspace))
    for line in LINES:
        text = audit(database, *shlex.split(f"{line} {scope} --json")).text
        assert not any(word in text for word in ("ulrich", "dialysis", "nurse", "clinic")), line
    assert audit(database, "trace", "4821", *scope.split(), "--json").json["verdict"] == "lost"
    assert audit(database, "check", "--expect", "4821", *scope.split()).code == 1
