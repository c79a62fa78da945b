"""Evidence that Honcho keeps: its reasoning traces, custom instructions and old cards."""

import gzip
import json
from datetime import timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.examples import EXAMPLES
from tests.other_stores import write, write_lines
from tests.schemas import only_3_6
from tests.text.test_credentials import noise
from tests.why.installs import SUBJECTS, working

TRACES = "files/calls.jsonl"
ENDS = {
    "cut": {"tokens": 64, "finish_reasons": ["MAX_TOKENS"]},
    "none": {"tokens": 0, "finish_reasons": []},
    "unusable": {"tokens": 140},
    "empty": {"tokens": 140, "thinking_content": "Hm. " * 100},
    "gave_facts": {"content": {"explicit": [{"content": "x"}]}},
}


def call(message, end, task="minimal_deriver", padding=""):
    turn = f"{message['created_at']:%Y-%m-%d %H:%M:%S} {message['peer_name']}: {message['content']}"
    prompt = f"{padding}\nTarget peer:\nada\n\n<messages>\n{turn}\n</messages>"
    output = {"content": {"explicit": []}, "tokens": 9, "finish_reasons": ["stop"]} | ENDS[end]
    return {"timestamp": 1.5, "task_type": task, "input": {"prompt": prompt}, "output": output}


def in_vain(sample, count):
    texts = (f"I have decided to spend next winter studying {s} abroad." for s in SUBJECTS[:count])
    return [sample.say("chat", "ada", text) for text in texts]


@pytest.mark.parametrize(
    ("end", "words", "advice"),
    [
        ("cut", "cut at its cap of 64 tokens", "MAX_OUTPUT_TOKENS"),
        ("none", "had no token", "json_object"),
        ("unusable", "no fact that Honcho could parse", "json_object"),
        ("empty", "found nothing to note", "Say it again plainly"),
    ],
)
def test_a_trace_says_what_the_model_answered(audit, sample, end, words, advice):
    said = sample.say("chat", "ada", "My locker\nis 3318.")
    twin = said | {"content": "Something else, in the same second."}
    calls = [call(said, end, padding="x " * 70_000), call(twin, "gave_facts")]
    write_lines(TRACES, [*calls, call(said, "gave_facts", "dialectic_chat")])
    screen, _, step = audit(sample, "trace", "3318", "--log", TRACES).text.partition("Next")
    assert words in screen and "calls.jsonl:1" in screen and advice in step


@pytest.mark.parametrize(
    ("end", "state"), [("cut", "broken"), ("none", "broken"), ("unusable", "odd")]
)
def test_spoilt_answers_lead(why, end, state):
    sample = working(2)
    whole = [call(row, "gave_facts") for row in sample.tables["messages"]]
    write_lines(TRACES, [*whole, *(call(said, end) for said in in_vain(sample, 8))])
    found = why(sample)
    assert (found.off, found.lead["what"]) == (
        {"deriver": state},
        "The deriver's answers are whole",
    )
    assert found.lead["seen"].startswith("8 of 10 answers")


def test_a_few_long_empty_answers_are_no_fault(why):
    sample = working()
    whole = [call(row, "gave_facts") for row in sample.tables["messages"]]
    write_lines(TRACES, [*whole, *(call(said, "unusable") for said in in_vain(sample, 3))])
    assert why(sample).off == {}


def test_one_spoilt_answer_leads_only_if_it_is_asked_about(why, audit):
    sample = working()
    whole = [call(row, "gave_facts") for row in sample.tables["messages"]]
    said = sample.say("chat", "ada", "My gym locker is 3318.")
    write_lines(TRACES, [*whole, call(said, "cut")])
    assert why(sample).off == {}
    found = why(sample, "it forgot my gym locker 3318")
    assert found.off == {"deriver": "odd"} and "cut at its cap of 64" in found["headline"]
    write_lines(TRACES, [*whole, call(said, "empty")])
    screen = audit(sample, "why", "gym locker 3318", "--from", "files").text
    assert "found nothing to note" in screen and f"--id={said['public_id']}" in screen
    assert "read: rows and calls.jsonl" in screen


def test_spoilt_answers_that_fit_no_message_leave_the_deriver_unchecked(why):
    sample = working()
    said = sample.tables["messages"][0]
    in_another_zone = said | {"created_at": said["created_at"] + timedelta(hours=9)}
    write_lines(TRACES, [call(in_another_zone, "cut")])
    assert why(sample).state("deriver") == "unchecked"


def test_a_file_that_was_spread_over_lines_is_named_as_such(why):
    sample = working()
    write(TRACES, json.dumps(call(sample.tables["messages"][0], "cut"), indent=2))
    assert "jq -c" in why(sample, code=3)["checks"][-1]["reason"]


def test_whole_empty_answers_blame_no_parser_and_then_the_instructions(why, audit):
    sample = working(2)
    write_lines(TRACES, [call(said, "empty") for said in in_vain(sample, 8)])
    assert "whole and empty" in why(sample)["headline"]
    key = f"ghp_{noise(36)}"
    configuration = {"reasoning": {"custom_instructions": f"Note no plans. {key}"}}
    sample.once("workspaces", name="home")["configuration"] = configuration
    found = why(sample)
    assert "custom_instructions may tell it" in found["headline"]
    told = "the workspace's custom_instructions: Note no plans. ghp_[masked]"
    assert found.lead["evidence"][0] == told
    traced = audit(sample, "trace", "otters abroad").text
    assert "custom_instructions tell the deriver: “Note no plans." in traced.replace("│ ", "")
    assert key not in traced
    sample.session("chat", {"ada": USER, "bot": AGENT})["configuration"] = {
        "reasoning": {"custom_instructions": ""}
    }
    assert "custom_instructions" not in why(sample)["headline"]


@pytest.mark.parametrize("form", ["bom and crlf", "gzip", "cut at both ends"])
def test_the_file_is_read_as_it_was_copied(audit, sample, form):
    line = json.dumps(call(sample.say("chat", "ada", "My locker is 3318."), "cut"))
    Path("t.txt").write_bytes(
        {
            "bom and crlf": f"\ufeff{line}\r\n\r\n".encode(),
            "gzip": gzip.compress(line.encode()),
            "cut at both ends": f"{line[50:]}\n{line}\n{line[:90]}".encode(),
        }[form]
    )
    (message,) = audit(sample, "trace", "3318", "--log", "t.txt", "--json").json["messages"]
    assert message["model_answer"]["end"] == "cut"


def test_a_damaged_file_leaves_the_deriver_unchecked(why):
    sample = working()
    line = json.dumps(call(sample.tables["messages"][0], "gave_facts"))
    write(TRACES, f"{line[:90]}\n{line}\n")
    found = why(sample, code=3)
    assert found.state("deriver") == "unchecked" and "Line 1 of" in found["checks"][-1]["reason"]


def test_dedup_that_is_off_is_named_beside_repeats(sample, findings):
    EXAMPLES["repeated-observation"](sample, True)
    write(".env", "DERIVER_DEDUPLICATE=false")
    (finding,) = findings(sample, "repeated-observation", "--env-file", ".env")
    assert finding["message"].endswith("DERIVER_DEDUPLICATE is off.")


@only_3_6
def test_the_dreams_that_added_and_dropped_a_card_line_are_named(audit, why, sample):
    cards, runs = [[], ["Rows"], ["Rows", "Allergic to sesame"], ["Rows"]], []
    for number, (before, after) in enumerate(pairwise(cards), 1):
        sample.wait(days=1)
        runs.append(sample.dream_run("ada", "ada")["id"])
        change = {"kind": "peer_card", "peer_card_before": before, "peer_card_after": after}
        sample.add("dream_run_changes", id=number, run_id=runs[-1], **change)
    sample.card("ada", "ada", cards[-1])
    (record,) = audit(sample, "trace", "sesame", "--json").json["dream_records"]
    assert (record["added_by"], record["dropped_by"]) == (runs[1], runs[2])
    assert f"Dream {runs[0]} added it" in audit(sample, "trace", "Rows").text
    assert f"Dream {runs[2]} dropped" in audit(sample, "why", "it forgot my sesame allergy").text
    assert why(sample, "it forgot that I row")["dropped_line"] is None
