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
@pytest.mark.slow
def test_nothing_of_another_person_is_counted_or_printed(audit, load, scope, workspace):
    database = load(two_people(workspace))
    for line in LINES:
        result = audit(database, *shlex.split(f"{line} {scope} --json"))
        assert result.code in (0, 1), line
        text = result.text
        assert not any(word in text for word in ("ulrich", "dialysis", "nurse", "clinic")), line
    assert audit(database, "trace", "4821", *scope.split(), "--json").json["verdict"] == "lost"
    assert audit(database, "check", "--expect", "4821", *scope.split()).code == 1


@pytest.mark.parametrize("scope", [["-p", "ada"], ["-s", "chat"]])
def test_an_id_outside_the_scope_is_refused(audit, load, scope):
    sample = healthy()
    sample.session("aside", {"zed": USER})
    said = sample.say("aside", "zed", "I owe money.")
    (noted,) = sample.derive([said], "zed owes money.")
    database = load(sample)
    for words in (
        ["trace", f"--id={said['public_id']}"],
        ["trace", f"--id={noted['id']}"],
        ["plan", f"--forget-id={noted['id']}"],
    ):
        result = audit(database, *words, *scope)
        assert result.code == 3 and "in this scope" in result.err and "money" not in result.text


def test_neither_context_nor_later_rows_come_from_outside_the_scope(audit, load):
    sample = healthy()
    first = sample.derive([sample.say("chat", "ada", "Locker 3318.")], "ada has locker 3318.")
    sample.say("chat", "bot", "Whisper.")
    sample.session("aside", {"ada": USER})
    sample.derive([sample.say("aside", "ada", "Locker 5120 now.")], "ada has locker 5120.")
    sample.deduce(first, "ada swims.")["session_name"] = "aside"
    database = load(sample)
    assert "Whisper" not in audit(database, "grep", "3318", "-C", "2", "-p", "ada").text
    assert all(word in audit(database, "trace", "3318").text for word in ("5120", "swims"))
    for words in (["trace", "3318"], ["plan", "--forget", "3318"]):
        text = audit(database, *words, "-s", "chat").text
        assert "has locker" in text and "5120" not in text and "swims" not in text
