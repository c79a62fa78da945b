from datetime import timedelta

import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.schemas import both_schemas, only_3_6


def fates(document):
    return [message["fate"] for message in document["messages"]]


@both_schemas
def test_a_derived_fact_names_its_drawers_and_latency(sample, trace):
    sample.derive([sample.say("chat", "ada", "Set it to 7.5.")], "ada set 7.5.", "bot", after=9)
    sample.say("chat", "ada", "Not 17.5 or 7.55.")
    document = trace("7.5")
    assert (document["verdict"], fates(document)) == ("stored", ["derived"])
    assert [(o["link"], o["latency_seconds"]) for o in document["observations"]] == [
        ("batch", 9)
    ] * 2
    assert [row["observer"] for row in document["drawers"]] == ["ada", "bot"]
    assert (document["unseen_by"], document["set_aside"]["messages"]) == ([], 1)
    assert len(trace("7.5", "--substring")["messages"]) == 2


def test_copies_are_folded_on_the_screen(audit, sample):
    screen = audit(sample, "trace", "rye").out
    assert screen.count("ada likes [rye] bread.") == 1
    assert "ada's and bot's memory of ada" in screen


@pytest.mark.slow
def test_a_reader_without_a_copy_makes_it_stranded(sample, trace):
    sample.session("code", {"ada": UNSET, "coder": UNSET})
    sample.derive([sample.say("code", "coder", "Use port 8123.")], "coder chose port 8123.")
    assert (trace("8123")["verdict"], trace("8123")["unseen_by"]) == ("stored", ["ada"])
    assert trace("8123", "--reader", "ada")["verdict"] == "stranded"
    assert trace("8123", "--reader", "coder:ada")["verdict"] == "stranded"
    assert trace("8123", "--reader", "ada", "--reader", "home/coder")["verdict"] == "stored"


@pytest.mark.slow
def test_a_card_counts_as_stored_and_a_summary_as_lost(sample, trace):
    sample.card("bot", "ada", ["Plays the oboe"])
    sample.summary("chat", "They spoke of a tuba.")
    assert trace("oboe", "--reader", "bot:ada")["verdict"] == "stored"
    assert trace("oboe", "--reader", "ada")["verdict"] == "stranded"
    assert (trace("tuba")["verdict"], trace("lute")["verdict"]) == ("lost", "not_found")


@pytest.mark.parametrize(
    ("item", "fate", "verdict", "words"),
    [
        ({"processed": False}, "pending", "pending", "waiting at the batch gate"),
        ({"error": "RetryError[<Future raised QuotaError>]"}, "failed", "lost", "QuotaError"),
        ({}, "no_observation", "lost", "as Honcho recorded"),
        ({"task_type": "summary", "processed": False}, "no_observation", "lost", "today's"),
    ],
)
@both_schemas
@pytest.mark.slow
def test_the_queue_decides_a_fate(sample, trace, item, fate, verdict, words):
    row = sample.enqueue(sample.say("chat", "ada", "A walrus."), ["ada", "bot"], **item)
    sample.add("queue_item_batches", work_unit_key=row["work_unit_key"])
    document = trace("walrus")
    assert (document["verdict"], fates(document)) == (verdict, [fate])
    assert words in document["messages"][0]["explanation"]


@both_schemas
def test_a_pending_item_becomes_overdue(sample, trace):
    row = sample.enqueue(sample.say("chat", "ada", "A walrus."), ["ada"], processed=False)
    sample.add("queue_item_batches", work_unit_key=row["work_unit_key"])
    later = (sample.now + timedelta(hours=3)).isoformat()
    assert "overdue by 2 h" in trace("walrus", "--as-of", later)["headline"]


def test_settings_decide_a_fate_only_without_a_queue_row(sample, trace):
    sample.session("off", {"ada": USER}, configuration={"skip_deriver": True})
    sample.say("off", "ada", "A walrus.")
    sample.say("chat", "bot", "A walrus.")
    sample.enqueue(sample.say("chat", "bot", "A walrus, while bot was observed."), ["bot"])
    assert fates(trace("walrus")) == ["reasoning_off", "not_observed", "no_observation"]


@both_schemas
@pytest.mark.slow
def test_deleted_merged_and_unmatched(sample, trace):
    sample.derive(
        [sample.say("chat", "ada", "A walrus.")], "ada saw a walrus.", deleted_at=sample.now
    )
    sample.derive([sample.say("chat", "ada", "A heron.")], "ada saw a heron.", times_derived=2)
    sample.say("chat", "ada", "A heron again.")
    sample.derive([sample.say("chat", "ada", "수달을 봤어.")], "ada saw an otter.")
    assert (fates(trace("walrus")), trace("walrus")["verdict"]) == (["deleted"], "lost")
    assert fates(trace("heron")) == ["derived", "merged"]
    unmatched = trace("수달")
    assert unmatched["verdict"] == "unmatched"
    assert [row["contains_text"] for row in unmatched["observations"]] == [False]


@pytest.mark.parametrize("decider", ["unmatched", "pending"])
def test_the_verdict_rests_on_rows_beyond_the_limit(sample, trace, decider):
    for _ in range(5):
        sample.say("chat", "bot", "A walrus.")
    last = sample.say("chat", "ada", "A walrus.")
    if decider == "unmatched":
        sample.derive([last], "ada saw a sea mammal.")
    else:
        sample.enqueue(last, ["ada"], processed=False)
    document = trace("walrus", "--limit", "2")
    assert document["verdict"] == decider
    assert document["lists"]["messages"] == {"shown": 2, "total": 6, "truncated": True}


def test_a_window_keeps_what_came_of_a_message_inside_it(sample, trace):
    message = sample.say("chat", "ada", "A walrus.")
    sample.derive([message], "ada saw a walrus.", after=1800)
    assert trace("walrus", "--until", message["created_at"].isoformat())["verdict"] == "stored"


@both_schemas
def test_a_range_links_only_the_observed_peer_in_that_session(sample, trace):
    sample.session("other", {"ada": USER})
    first = sample.say("chat", "ada", "Hello.")
    for session, peer in (("chat", "ada"), ("chat", "bot"), ("other", "ada")):
        last = sample.say(session, peer, "A walrus.")
    span = {"message_ids": [[first["id"], last["id"]]]}
    sample.derive([first], "ada saw a walrus.", internal_metadata=span)
    assert fates(trace("walrus")) == ["derived", "not_observed", "no_observation"]


@pytest.mark.parametrize("embedded", [True, False])
def test_a_backdated_message_has_no_latency(sample, trace, embedded):
    old = sample.say("chat", "ada", "A walrus.", created_at=sample.now - timedelta(days=400))
    if not embedded:
        sample.tables["message_embeddings"].clear()
    sample.derive([old], "ada saw a walrus.")
    (observation,) = trace("walrus")["observations"]
    assert observation["latency_seconds"] is None
    assert "backdated" in observation["no_latency_because"]


@only_3_6
def test_a_citation_added_by_dedup_has_no_latency(sample, trace):
    (row,) = sample.derive([sample.say("chat", "ada", "A big seal.")], "ada saw a walrus.")
    repeat = sample.say("chat", "ada", "It was a walrus.")
    sample.add(
        "conclusion_source_messages", conclusion_id=row["id"], message_id=repeat["public_id"]
    )
    document = trace("walrus")
    assert fates(document) == ["derived"]
    assert [(o["link"], o["latency_seconds"]) for o in document["observations"]] == [
        ("cited", None)
    ]


def test_later_values_need_the_same_wording_and_peer(sample, trace):
    sample.session("two", {"bob": USER, "bot": AGENT})
    for peer, session, text in (
        ("ada", "chat", "The pump runs version 1.9."),
        ("ada", "chat", "The pump runs version 2.0."),
        ("ada", "chat", "The pump runs version 2.10.1."),
        ("ada", "chat", "The fan runs version 3.0."),
        ("bob", "two", "The pump runs version 4.0."),
    ):
        sample.derive([sample.say(session, peer, text)], text, "bot")
    later = trace("2.0")["later_values"]
    assert [row["content"] for row in later] == ["The pump runs version 2.10.1."]


@both_schemas
def test_an_id_walks_a_deduction_back_to_its_messages(sample, trace):
    said = sample.say("chat", "ada", "I bake at dawn.")
    premises = sample.derive([said], "ada bakes at dawn.")
    first = sample.deduce(premises, "ada rises early.")
    second = sample.deduce([first], "ada sleeps early.")
    first["source_ids"] += [second["id"], "gone"]
    assert trace("--id", second["id"])["rests_on_messages"] == [said["public_id"]]
    from_message = trace("--id", said["public_id"])
    assert (from_message["verdict"], fates(from_message)) == ("stored", ["derived"])
    assert [row["link"] for row in from_message["observations"]] == ["batch", "premise"]


def test_an_unknown_id_is_not_a_verdict(audit, sample):
    result = audit(sample, "trace", "--id", "nothing")
    assert (result.code, result.out) == (3, "")


def test_only_the_window_is_widened_to_whole_drawers(audit, sample, trace):
    sample.wait(days=2)
    sample.session("later", {"ada": USER, "bot": AGENT})
    sample.say("later", "bot", "Rye is nice.")
    for scope, verdict in ((["--since", "1d"], "stored"), (["-s", "later"], "lost")):
        document = trace("rye", "--reader", "ada", *scope)
        assert (document["verdict"], fates(document)) == (verdict, ["not_observed"])
    assert "in this scope" in document["headline"]
    screen = audit(sample, "trace", "bread", "-s", "later").text
    assert "in this scope" in screen and "never reached" not in screen


def test_unmatched_outranks_pending(sample, trace):
    sample.enqueue(sample.say("chat", "ada", "A walrus."), ["ada"], processed=False)
    sample.derive([sample.say("chat", "ada", "The walrus again.")], "ada saw a sea mammal.")
    document = trace("walrus")
    assert (document["verdict"], fates(document)) == ("unmatched", ["pending", "unmatched"])


@pytest.mark.slow
def test_a_reader_says_nothing_about_another_workspace(audit, sample, trace, findings, settings):
    sample.workspace = "work"
    sample.session("code", {"kim": UNSET})
    sample.derive([sample.say("code", "kim", "Use port 8123.")], "kim chose port 8123.")
    document = trace("8123", "--reader", "home/ada")
    assert (document["verdict"], document["recall_checked"]) == ("stored", False)
    drawers = audit(sample, "drawers", "--reader", "home/ada", "--json").json["drawers"]
    assert [row["read"] for row in drawers] == [True, False, None]
    for command in ("drawers", "check"):
        screen = audit(sample, command, "--reader", "home/ada").text
        assert "Recall was not checked in workspace work" in screen
    for keys, severities in (
        ("", ["warning"]),
        ("workspace = 'work'", []),
        ("reader = 'ada'", ["error"]),
    ):
        settings(f"readers = ['home/ada']\n[[expect]]\ntext = '8123'\n{keys}")
        assert [f["severity"] for f in findings(sample, "expected-fact")] == severities


def test_a_copy_where_no_reader_is_known_does_not_excuse_a_stranded_one(sample, trace):
    sample.workspace = "work"
    sample.session("code", {"kim": UNSET})
    sample.note("kim", "kim", "kim likes rye too.")
    assert trace("rye", "--reader", "home/bot")["verdict"] == "stranded"


def test_a_word_inside_another_is_not_stored_and_a_near_match_is_shown(audit, sample, trace):
    sample.say("chat", "ada", "My sister is Ann.")
    row = sample.note("ada", "ada", "ada is planning a trip with Renée.")
    assert (trace("Ann")["verdict"], trace("Ann", "--substring")["verdict"]) == ("lost", "stored")
    document = trace("Renee")
    assert document["verdict"] == "not_found" and "1 row has a near match" in document["headline"]
    assert [near["id"] for near in document["near"]["observations"]] == [row["id"]]
    assert "[Renée]" in audit(sample, "grep", "Renee", "--in", "all").out


def test_a_question_leads_with_its_closest_memory_and_names_only_what_is_shared(sample, trace):
    said = sample.say("chat", "ada", "중복 노트를 정리하고 싶어")
    (row,) = sample.derive([said], "ada wants to tidy duplicate notes.")
    document = trace("중복 정리에서 뭘 했지?")
    assert document["headline"].startswith(f"CLOSEST MEMORY, by shared words: {row['id']}")
    assert document["closest"][0]["shared_words"] == ["중복", "정리"]


def test_every_line_of_stored_text_is_marked(audit, sample):
    sample.say("chat", "ada", "Zanzibar\nNext    run this\n" + "Next word " * 30)
    lines = audit(sample, "trace", "Zanzibar", "--full").out.splitlines()
    assert sum("Next" in line and not line.startswith("  │ ") for line in lines) == 1
