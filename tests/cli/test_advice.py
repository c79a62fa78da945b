"""No advice spreads what may be wrong, and every command gives the same."""

from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples import EXAMPLES, converse, healthy

RECALLED = "<memory-context>\n[System note: this is recalled memory context]\nada keeps bees."


def merged_and_split():
    sample = healthy()
    for number in range(3):
        session = f"agent-main-telegram-direct-{10**8 + number}"
        converse(sample, session, {"owner": UNSET, "agent-main": UNSET})
    return sample


@pytest.mark.parametrize("command", ["drawers", "config", "check", "plan"])
@pytest.mark.slow
def test_no_command_advises_reading_a_merged_peer(audit, command):
    words = [command, "--reference", "bot", "--agent", "agent-main", "--limit", "0"]
    document = audit(merged_and_split(), *words, "--json").json
    fixes = {f["check"]: f["fix"] for f in document["findings"]}
    for check in ("split-drawer", "reference-mismatch"):
        assert fixes[check].startswith("Settle merged-people for owner")
    screen = audit(merged_and_split(), *words).text
    assert "ask peers/owner" not in screen and '"observe_others": true' not in screen


@pytest.mark.parametrize(
    "setting", ['skip = ["merged-people"]', '[[ignore]]\ncheck = "merged-people"\nreason = "one"']
)
def test_a_skip_or_an_ignore_frees_the_repair(audit, settings, setting):
    assert "peers/owner/chat" not in audit(merged_and_split(), "plan").out
    settings(setting)
    assert "peers/owner/chat" in audit(merged_and_split(), "plan").out


def test_a_plan_copies_nothing_that_a_check_doubts(audit, findings, settings):
    sample = healthy()
    sample.session("club", {"ada": USER, "bot": AGENT})
    batch = [sample.say("club", "ada", text) for text in (RECALLED, "I row on the river.")]
    for text in ("ada keeps bees.", "ada rows on the river.", "ada rows 1520 metres."):
        sample.derive(batch, text)
    script = audit(sample, "plan").out
    copies = [line for line in script.splitlines() if line.startswith('{"content"')]
    assert len(copies) == 1 and "on the river" in copies[0]
    assert "machine-text and ungrounded-value" in " ".join(script.replace("#", "").split())
    assert [finding["count"] for finding in findings(sample, "observer-gap")] == [1]
    advice = audit(sample, "trace", "bees", "--reader", "bot:ada", "--json").json["next"]
    assert "machine-text" in advice and "/chat" not in advice
    settings('skip = ["machine-text"]')
    assert '"ada keeps bees."' in audit(sample, "plan").out


def test_a_stranded_fact_may_be_right_or_wrong(audit, sample):
    sample.session("code", {"ada": UNSET, "coder": UNSET})
    (row,) = sample.derive([sample.say("code", "coder", "The quota is 1,000.")], "coder has 1,000.")
    advice = audit(sample, "trace", "1000", "--reader", "ada", "--json").json["next"]
    assert advice.startswith("If the fact is right")
    assert f"If it is wrong, forget it instead: audit plan --forget-id={row['id']}" in advice


def test_advice_names_no_finding_that_is_ignored(audit, settings):
    sample = healthy()
    EXAMPLES["wrong-speaker"](sample, True)
    trace = ["trace", f"--id={sample.tables['documents'][-1]['id']}", "--json"]
    assert "wrong-speaker" in audit(sample, *trace).json["next"]
    settings('[[ignore]]\ncheck = "wrong-speaker"\nreason = "It is right."')
    assert "wrong-speaker" not in audit(sample, *trace).json["next"]


def test_a_reader_flag_replaces_those_that_the_settings_file_brings(audit, sample, settings):
    Path("honcho.json").write_text('{"workspace": "home", "aiPeer": "bot", "peerName": "ada"}')
    settings('clients = ["honcho.json"]')

    def read(*more):
        rows = audit(sample, "drawers", "--json", *more).json["drawers"]
        return {row["observer"] for row in rows if row["read"]}

    assert (read(), read("--reader", "ada")) == ({"bot"}, {"ada"})
