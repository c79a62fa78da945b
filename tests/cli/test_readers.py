"""No all-clear for recall that was not shown."""

import json
import tomllib
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests.examples import converse
from tests.other_stores import write


def plugin(workspace):
    return json.dumps({"peerName": "ada", "workspace": workspace, "apiKey": "k"})


def test_init_writes_the_clients_of_this_database(audit, sample, load):
    converse(sample, "code", {"ada": UNSET, "claude": UNSET})
    write("home/.honcho/config.json", plugin("home"))
    write("home/.hermes/honcho.json", plugin("elsewhere"))
    write("home/.openclaw/openclaw.json", "{")
    database = load(sample)
    result = audit(database, "init")
    assert "covers recall by claude-honcho" in result.out and "openclaw.json" in result.err
    written = tomllib.loads(Path("honcho-audit.toml").read_text())
    assert written["clients"] == ["~/.honcho/config.json"]
    answer = audit(database, "check", "--json").json
    assert answer["recall_checked"] and "unread-drawer" in {f["check"] for f in answer["findings"]}


def test_init_keeps_a_client_that_it_was_given(audit, sample):
    write("hooks/config.json", plugin("home"))
    written = audit(sample, "init", "--client", "hooks/config.json", "-o", "-").out
    assert tomllib.loads(written)["clients"] == ["hooks/config.json"]


def test_a_fact_to_expect_needs_no_file(audit, sample, load):
    database = load(sample)
    assert audit(database, "check", "--expect", "rye", "--wait", "1s").code == 0
    result = audit(database, "check", "--expect", "rye", "--expect", "spelt", "--json")
    assert (result.code, [f["subject"] for f in result.json["findings"]]) == (1, ["spelt"])
    assert audit(database, "check", "--expect", "").code == 2
    assert audit(database, "check", "--expect", "spelt", "--skip", "expected-fact").code == 2


@pytest.mark.slow
def test_storage_is_called_sound_only_when_it_was_shown(audit, sample):
    def advice(text, *options):
        return audit(sample, "trace", text, "--json", *options).json["next"]

    sample.note("ada", "ada", "ada rows.", sync_state="failed")
    sample.note("bot", "ada", "ada swims.")
    sample.card("ada", "ada", ["Runs marathons"])
    write("config.json", plugin("home"))
    write("honcho.json", json.dumps({"peerName": "ada", "workspace": "home", "aiPeer": "bot"}))
    both = ("--client", "config.json", "--client", "honcho.json")
    assert advice("rye", *both).startswith("Storage is sound")
    assert advice("swims", *both).startswith("Not every client reads it.")
    assert "without an embedding" in advice("rows", "--reader", "ada")
    assert "Only a card" in advice("marathons", "--reader", "ada")
    assert "sound" not in advice("rye") + advice("--id=1", "--reader", "ada")
