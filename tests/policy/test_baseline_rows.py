"""A baseline knows which rows were accepted, and gives no text away."""

import hashlib
import json
from pathlib import Path

import pytest

from tests.examples import EXAMPLES, healthy
from tests.text.test_credentials import noise


@pytest.fixture
def standing(audit):
    def of(sample, check, *more):
        result = audit(sample, "check", "--only", check, "--baseline", "b.json", "--json", *more)
        return [finding["baseline"] for finding in result.json["findings"]]

    return of


def accept(audit, sample, *more):
    assert audit(sample, "check", "--write-baseline", "b.json", *more).code == 0
    return json.loads(Path("b.json").read_text())


def test_an_accepted_leak_stays_accepted_and_the_next_is_new(audit, standing):
    sample, key = healthy(), f"ghp_{noise(36)}"
    said = sample.say("chat", "ada", f"Use {key}")
    assert accept(audit, sample)["format_version"] == 2
    sample.derive([said], f"ada deploys with {key}.")
    sample.summary("chat", f"ada gave {key}.")
    assert standing(sample, "secret-stored") == ["known"]
    sample.say("chat", "ada", f"Use ghp_{noise(37)}")
    assert standing(sample, "secret-stored") == ["new"]


def test_another_key_in_the_same_card_line_is_new(audit, standing):
    sample = healthy()
    sample.card("bot", "ada", [f"Token: ghp_{noise(36)}"])
    accept(audit, sample)
    assert standing(sample, "secret-stored") == ["known"]
    sample.card("bot", "ada", [f"Token: ghp_{noise(37)}"])
    assert standing(sample, "secret-stored") == ["new"]


@pytest.mark.parametrize(
    "check",
    [
        *("queue-errors", "queue-stalled", "embedding-failed", "machine-text", "secret-stored"),
        *("duplicate-messages", "dangling-premise", "ungrounded-value", "misfiled-subject"),
        *("wrong-speaker", "relayed-message", "one-sided-session", "silent-deriver"),
        *("double-dream", "stale-card", "prompt-example", "repeated-observation"),
    ],
)
@pytest.mark.slow
def test_a_fault_of_the_same_size_in_other_rows_is_new(audit, standing, check):
    before, after = healthy(), healthy()
    more = EXAMPLES[check](before, True) or []
    after.wait(days=30)
    after.derive([after.say("chat", "ada", "Back again.")], "ada is back again.", "bot")
    for _ in range(40):
        after.note("bot", "bot", "bot waits.", deleted_at=after.now)
    EXAMPLES[check](after, True)
    accept(audit, before, "--only", check, *more)
    assert set(standing(before, check, *more)) == {"known"}
    assert set(standing(after, check, *more)) == {"new"}


def old_key(*parts):
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def test_format_1_opens_whole_and_its_renewal_drops_the_guessable_digest(audit, settings):
    sample = healthy()
    sample.note("ada", "ada", "ada has locker 3318.")
    settings('[[expect]]\nname = "locker"\ntext = "3318"\nabsent = true')
    key = old_key("expected-fact", None, "3318 None True stored")
    entry = {"check": "expected-fact", "workspace": None, "severity": "error", "count": 1}
    old = {"kind": "honcho-audit baseline", "format_version": 1, "findings": {key: entry}}
    Path("b.json").write_text(json.dumps(old))
    result = audit(sample, "check", "--baseline", "b.json")
    assert result.code == 0 and "--write-baseline b.json" in result.text
    renewed = accept(audit, sample, "-p", "ada")
    assert key not in renewed["findings"]
    assert "format 1" not in audit(sample, "check", "--baseline", "b.json").text


@pytest.mark.parametrize("name", ['name = "locker"\n', ""])
@pytest.mark.slow
def test_the_file_is_the_same_whatever_text_must_be_absent(audit, settings, name):
    files = []
    for code in (3318, 9046):
        sample = healthy()
        sample.note("ada", "ada", f"ada has locker {code}.")
        sample.card("ada", "ada", [f"Locker {code}"])
        settings(f'[[expect]]\n{name}text = "{code}"\nabsent = true')
        files.append(accept(audit, sample))
    assert files[0] == files[1] and files[0]["findings"]


@pytest.mark.parametrize("count", ["Infinity", "NaN", '"many"', "null"])
def test_a_count_that_is_no_number_is_named_as_damage(audit, count):
    entry = f'{{"check": "card-full", "workspace": null, "severity": "info", "count": {count}}}'
    head = '"kind": "honcho-audit baseline", "format_version": 2'
    Path("b.json").write_text(f'{{{head}, "findings": {{"a": {entry}}}}}')
    result = audit("check", "--demo", "--baseline", "b.json")
    assert result.code == 2 and "is damaged" in result.err


ABSENT = '[[expect]]\ntext = "3318"\nabsent = true\n'


@pytest.mark.parametrize("place", ["message", "summary", "card line", "other workspace"])
@pytest.mark.slow
def test_a_new_place_with_an_absent_fact_is_new(audit, settings, standing, place):
    sample = healthy()
    sample.note("ada", "ada", "ada has locker 3318.")
    sample.card("bot", "ada", ["Locker 3318"])
    settings(ABSENT)
    accept(audit, sample)
    if place == "message":
        sample.say("chat", "ada", "It is 3318.")
    elif place == "summary":
        sample.summary("chat", "ada gave 3318.")
    elif place == "card line":
        sample.card("bot", "ada", ["Locker 3318", "Bank 3318"])
    else:
        sample.workspace = "work"
        sample.card("bot", "ada", ["Locker 3318"])
    assert standing(sample, "expected-fact") == ["new"]


def test_removing_part_of_an_accepted_absent_fact_is_nothing_new(audit, settings, standing):
    sample = healthy()
    sample.say("chat", "ada", "It is 3318.")
    noted = sample.note("ada", "ada", "ada has locker 3318.")
    sample.card("bot", "ada", ["Name: Ada", "Locker 3318"])
    settings(ABSENT)
    accept(audit, sample)
    sample.tables["documents"].remove(noted)
    sample.card("bot", "ada", ["Locker 3318"])
    assert standing(sample, "expected-fact") == ["known"]
