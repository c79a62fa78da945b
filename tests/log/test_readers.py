"""The readers that --log gives to each command."""

import json
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests import corpus
from tests.log.writing import chat_panel, derivation, request, write_log

HIDDEN = "The log hides the target of calls to"


@pytest.fixture
def split(sample):
    sample.session("code", {"ada": UNSET, "coder": UNSET})
    sample.derive([sample.say("code", "ada", "Pick a limit.")], "ada asked for a limit.")
    sample.derive([sample.say("code", "coder", "It is 0.61.")], "coder chose 0.61.")
    sample.derive([sample.say("chat", "ada", "I have 731 bees.")], "ada has 731 bees.", "bot")
    sample.note("bot", "bot", "bot keeps 954 notes.")
    return sample


def asks(peer):
    return write_log(*[request(f"peers/{peer}/chat")] * 5)


@pytest.mark.slow
def test_a_peer_that_nobody_asks_is_found_with_no_client_file(split, audit, findings):
    trace = audit(split, "trace", "0.61", "--log", asks("ada"), "--json")
    assert (trace.code, trace.json["verdict"]) == (1, "stranded")
    assert "coder" in [f["subject"] for f in findings(split, "unread-drawer", "--log", asks("ada"))]
    assert audit(split, "trace", "0.61", "--log", asks("coder")).code == 0


@pytest.mark.slow
def test_a_hidden_target_may_be_any_drawer_and_that_is_said(split, load, audit):
    database, log = load(split), asks("bot")
    for text in ("731", "954"):
        trace = audit(database, "trace", text, "--log", log, "--json").json
        assert trace["verdict"] == "stored"
        assert "does not show whether a call reads it" in trace["headline"]
        assert f"{HIDDEN} bot" in trace["warnings"][0]
    rows = audit(database, "drawers", "--log", log, "--json").json["drawers"]
    assert {(row["observer"], row["read"], row.get("maybe_read")) for row in rows} == {
        *(("bot", True, True), ("ada", False, None), ("coder", False, None))
    }
    assert "which drawer of bot is read" in audit(database, "check", "--log", log).text


@pytest.mark.parametrize(
    ("entries", "flags"),
    [
        ([request("peers/bot/chat"), chat_panel("a", 9, 9, "bot", "ada")], []),
        ([request("peers/bot/context?target=ada", method="GET")], []),
        ([request("peers/bot/chat")], ["--reader", "bot:ada"]),
    ],
)
@pytest.mark.slow
def test_a_known_target_leaves_the_other_drawers_unread(split, audit, entries, flags):
    trace = audit(split, "trace", "954", "--log", write_log(*entries), *flags, "--json").json
    assert trace["verdict"] == "stranded"
    assert HIDDEN not in str(trace["warnings"])


def test_a_hidden_body_may_name_a_scope(split, audit):
    split.note("scope.work", "coder", "coder chose 0.61.")
    assert audit(split, "trace", "0.61", "--log", asks("ada"), "--json").json["verdict"] == "stored"


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        (derivation(1, 5), "shows no recall"),
        (request("peers/ada/chat", 401), "refused 1 recall from ada, with status 401"),
        (request("peers/ada/chat", workspace="other"), "other/ada, which this database lacks"),
        (request("conclusions/query"), "can read any drawer"),
    ],
)
@pytest.mark.slow
def test_a_log_that_names_no_reader_checks_no_recall(split, audit, line, warning):
    trace = audit(split, "trace", "0.61", "--log", write_log(line), "--json").json
    assert (trace["verdict"], trace["recall_checked"]) == ("stored", False)
    assert warning in str(trace["warnings"])


@pytest.mark.slow
def test_a_reader_that_the_log_never_shows_is_in_doubt(split, load, audit):
    database, flags = load(split), ["--log", asks("ada"), "--reader", "coder"]
    trace = audit(database, "trace", "0.61", *flags)
    assert "may be read" in trace.text and "Storage is sound" not in trace.text
    assert "shows no answered call that reads coder's" in trace.text
    assert "No call in the log reads coder's" in audit(database, "check", *flags).text
    of_the_deriver = ["--log", write_log(derivation(1, 5)), "--reader", "coder"]
    assert "may be read" not in audit(database, "trace", "0.61", *of_the_deriver).text


@pytest.mark.parametrize(("others", "sure"), [(49, True), (300, False)])
def test_a_stray_call_is_no_proof_of_a_reader(split, audit, others, sure):
    lines = [
        request(f"peers/{peer}/context", method="GET") for peer in ["coder", *["ada"] * others]
    ]
    text = audit(split, "trace", "0.61", "--log", write_log(*lines)).text
    assert ("may have been made by hand" in text, "may be read" in text) == (not sure, not sure)


@pytest.mark.parametrize("flags", [[], ["--reader", "coder"]])
@pytest.mark.slow
def test_a_peer_that_is_asked_in_vain_is_not_to_be_asked_as_well(split, audit, flags):
    log = write_log(*[request("peers/ada/chat"), request("peers/coder/chat", 401)] * 5)
    trace = audit(split, "trace", "0.61", "--log", log, *flags, "--json").json
    assert "Honcho refused every such call (5, status 401)" in trace["next"]


def test_recall_asks_what_the_log_leaves_no_doubt_of(split, load, audit):
    words = (load(split), "recall", "Limit?", "--dry-run", "--url", "http://127.0.0.1:9", "--log")
    assert audit(*words, asks("coder")).code == 0
    open_choice = audit(*words, asks("bot"))
    assert open_choice.code == 2 and "bot:ada" in open_choice.text


def test_a_short_log_is_called_short(split, audit):
    log = write_log(request("peers/ada/chat"))
    assert "only 1 recall" in audit(split, "trace", "0.61", "--log", log).text


def test_one_empty_drawer_beside_known_readers_is_no_fault(sample, findings):
    log = write_log(request("peers/ada/context?target=bot", method="GET"))
    assert findings(sample, "unread-drawer", "--log", log, "--reader", "bot:ada") == []


def test_init_keeps_the_log_for_a_plain_run(split, load, audit):
    database = load(split)
    assert audit(database, "init", "--log", asks("ada")).code == 0
    assert audit(database, "trace", "0.61", "--json").json["verdict"] == "stranded"


def test_no_output_replaces_the_log(split, audit):
    before = asks("ada").read_text()
    assert audit(split, "check", "--log", "honcho.log", "-o", "honcho.log").code == 2
    assert Path("honcho.log").read_text() == before


@corpus.needs_corpus
@pytest.mark.parametrize("path", sorted(corpus.FOLDER.glob("live/log-*.expected.json")), ids=str)
@pytest.mark.slow
def test_the_logs_of_a_real_server(audit, path):
    answers = json.loads(path.read_text())
    source = ["--dump", path.parent / answers["dump"], "--log", path.parent / answers["log"]]
    rows = audit("drawers", *source, "--json").json["drawers"]
    assert [row["observer"] for row in rows if row["read"]] == answers["asked_observers"]
    assert [row["observer"] for row in rows if not row["read"]] == answers["unread"]
    cost = audit("pipeline", *source, "--json").json["cost"]
    assert answers["dialectic"].items() <= cost["dialectic"].items()
    assert cost["deriver"]["calls"] == cost["deriver"]["batches"]
