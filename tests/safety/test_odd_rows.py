"""Rows that Honcho's columns allow but its code does not expect."""

from itertools import product

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.demo.builder import AGENT, USER
from tests.safety.commands import DATABASE_COMMANDS

pytestmark = pytest.mark.slow
ODD_VALUES = [
    *(None, "yes", "", -1.5, 10**30, True, {}, {"a": None}),
    *([], [None, "x", {"a": 1}, 1.5], [[]], [["x", None], [2, 1]], [10**30], [[1, 10**30]]),
]


def configurations(odd):
    features = ("reasoning", "summary", "peer_card", "dream")
    flags = {"observe_me": odd, "observe_others": odd}
    switches = {"enabled": odd, "use": odd, "create": odd}
    return [odd, flags | dict.fromkeys(features, odd), dict.fromkeys(features, switches)]


def internal_metadata(odd):
    keys = "message_ids source_ids premise_ids summaries dream peer_card ada_peer_card kind"
    dream = {"last_dream_at": odd, "last_dream_document_count": odd}
    summaries = {
        "honcho_chat_summary_short": odd,
        "honcho_chat_summary_long": {"content": odd, "created_at": odd},
    }
    return [odd, dict.fromkeys(keys.split(), odd), {"dream": dream, "summaries": summaries}]


def payloads(odd):
    keys = ("observers", "observer", "observed", "session_name", "configuration")
    return [odd, dict.fromkeys(keys, odd), {"observed": "ada", "observers": [odd]}]


def odd_json(sample):
    shapes = [
        shape
        for odd in ODD_VALUES
        for shape in zip(configurations(odd), internal_metadata(odd), payloads(odd), strict=True)
    ]
    for number, (configuration, internal, payload) in enumerate(shapes):
        name = f"odd{number}"
        stored = {"metadata": internal, "internal_metadata": internal}
        settings = stored | {"configuration": configuration}
        sample.add("workspaces", name=name, **settings)
        sample.session(name, {"ada": configuration, "bot": AGENT, name: configuration}, **settings)
        sample.once("peers", name=name).update(settings)
        for processed, speaker in enumerate(("ada", name)):
            message = sample.say(name, speaker, f"rye {number}", metadata=internal)
            sample.enqueue(message, [], payload=payload, processed=bool(processed))
            sample.enqueue(message, [], payload=payload, error="ValueError: no")
            sample.derive([message], f"rye {number}", "bot", internal_metadata=internal)
            sample.note("bot", speaker, "rye", level="deductive", source_ids=internal)
        sample.once("collections", observer=name, observed=name).update(stored)
    for odd in ODD_VALUES:
        sample.note("bot", "ada", "rye", level="deductive", source_ids=odd)


def missing_ids_and_cycles(sample):
    gone = {"id": 999_999, "session_name": "chat", "peer_name": "ada"}
    sample.derive([gone], "rye, from a message that is gone", "bot")
    sample.enqueue(gone, ["nobody"], processed=False)
    sample.enqueue(gone, ["nobody"], work_unit_key="no colons", error="")
    deduction = sample.note("bot", "ada", "rye", level="deductive", source_ids=["gone"])
    sample.add("document_sources", derived_id=deduction["id"], source_id="gone", position=0)
    sample.add("conclusion_source_messages", conclusion_id=deduction["id"], message_id="gone")
    sample.card("bot", "nobody", ["rye"])

    first, second, own = (sample.note("bot", "ada", "rye", level="deductive") for _ in range(3))
    for row, premise in ((first, second), (second, first), (own, own)):
        row["source_ids"] = [premise["id"]]


def longest_values(sample):
    session, peer = "s" * 512, "p" * 512
    sample.session(session, {peer: USER, "bot": AGENT})
    for filler in ("x", "임", "1", "\n", "1. "):
        text = ("rye " + filler * 65_535)[:65_535]
        sample.derive([sample.say(session, peer, text)], text, "bot")
    sample.summary(session, text)
    sample.card("bot", peer, [text])
    sample.add("workspaces", name="w" * 512)


@pytest.mark.parametrize(
    ("sample", "spoil"),
    [
        *product([None, "default"], [odd_json, missing_ids_and_cycles]),
        (None, longest_values),
    ],
    indirect=["sample"],
)
def test_odd_rows_neither_crash_nor_vanish(sample, load, audit, command_line, spoil):
    spoil(sample)
    database, reports = load(sample), {}
    every_format = [f"--output={name}=report.{name}" for name in FORMATS if name != "json"]
    for name in DATABASE_COMMANDS:
        arguments = command_line(name, database)
        if "--json" in arguments and name != "export":
            arguments += ["--limit=0", "--output=-", *every_format]
        result = audit(*arguments)
        assert result.code in (0, 1), (name, result.err)
        reports[name] = result

    messages, observations = sample.tables["messages"], sample.tables["documents"]
    listed = reports["messages"].json["messages"]
    assert {row["public_id"] for row in listed} == {row["public_id"] for row in messages}
    drawers = reports["drawers"].json["drawers"]
    assert sum(row["observations"] for row in drawers) == len(observations)
    trace = reports["trace"].json
    assert {row["id"] for row in trace["observations"]} == {row["id"] for row in observations}
    said = {row["public_id"] for row in messages if "rye" in row["content"]}
    assert {row["public_id"] for row in trace["messages"]} == said
    speakers = {(row["session"], row["speaker"]) for row in reports["config"].json["routes"]}
    assert speakers >= {(row["session_name"], row["peer_name"]) for row in messages}
