"""Recording verdicts, and the file that keeps them."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

from honcho_audit.review_file import Round, add_round, read_rounds
from honcho_audit.states import VerdictRoute
from honcho_audit.verdicts import Verdicts, VerdictsError, verdicts_in_file, verdicts_in_output
from tests.examples.base import tell

FILE = Path("honcho-audit.review.json")


def left(review):
    return [row["content"] for row in review("--json").json["observations"]]


def test_what_was_judged_is_not_shown_again(sample, review, record, judged):
    old, _ = tell(sample, "It is 40.", "ada pays 40 euros.")
    new, _ = tell(sample, "It is 55.", "ada pays 55 euros.")
    _, copy = tell(sample, "Hm.", "ada owns a yacht.")
    (label,) = [r["label"] for r in review("--json").json["observations"] if r["id"] == old["id"]]
    assert record(wrong=[copy["id"]], outdated=[[label, new["id"]]]).code == 0
    assert left(review) == ["ada likes rye bread."]
    assert judged() == {"wrong": [copy["id"]], "outdated": [[old["id"], new["id"]]], "repeats": []}
    stored = FILE.read_text()
    assert json.loads(stored)["format_version"] == 1
    assert "yacht" not in stored and "euros" not in stored


def test_a_verdict_covers_a_later_copy_but_not_the_same_words_said_again(sample, review):
    first = sample.tables["documents"][0]
    review("--wrong", first["id"])
    sample.wait(days=1)
    sample.note("cy", "ada", first["content"])
    assert left(review) == []
    tell(sample, "Now I do like rye bread.", first["content"])
    assert left(review) == [first["content"]]


def test_a_verdict_outlives_the_copy_that_was_named(sample, review, judged):
    own, copy = sample.tables["documents"]
    review("--wrong", own["id"])
    own["deleted_at"] = sample.now
    assert judged()["wrong"] == [copy["id"]]
    copy["deleted_at"] = sample.now
    assert judged()["wrong"] == []


def test_only_a_fine_that_is_named_takes_a_fault_back(sample, review, record, judged):
    own, copy = (row["id"] for row in sample.tables["documents"])
    other = tell(sample, "Rye!", "ada loves rye.")[0]["id"]
    review("--wrong", own)
    record(repeats=[[own, other]])
    record(outdated=[[other, own]])
    assert judged()["wrong"] == [own]
    review("--fine", copy)
    assert judged()["wrong"] == []


def test_a_page_that_was_printed_earlier_does_not_undo_another(sample, review, record, judged):
    old, new, again = (
        tell(sample, "So.", f"ada pays {n}.")[0]["id"] for n in (40, 55, "fifty-five")
    )
    rye = sample.tables["documents"][0]["id"]
    record(outdated=[[old, new]], repeats=[[new, again]])
    assert "only --fine takes back" in record(fine=[old, new], repeats=[[rye, new]]).text
    assert judged() == {"wrong": [], "outdated": [[old, new]], "repeats": [[rye, new, again]]}
    review(f"--fine={old}")
    assert judged()["outdated"] == []


@pytest.mark.parametrize(
    ("verdicts", "cause"),
    [
        ({"wrong": ["A"], "fine": ["o1234567"]}, "No observation or card line has the label or id"),
        ({"wrong": ["A\0"]}, "No observation"),
        ({"wrong": ["A"], "fine": ["B"]}, "both fine and wrong"),
        ({"outdated": [["A", "B"]]}, "replaced by itself"),
        ({"outdated": ["A", "B"]}, "not a list of lists"),
        ({"wrong": ["A"], "wrnog": []}, 'unknown key "wrnog"'),
    ],
)
def test_one_bad_entry_refuses_the_whole_file(sample, review, verdicts, cause):
    own, copy = (row["id"] for row in sample.tables["documents"])
    Path("v.json").write_text(
        json.dumps(verdicts).replace('"A', f'"{own}').replace('"B"', f'"{copy}"')
    )
    result = review("--verdicts", "v.json")
    assert (result.code, cause in result.text, FILE.exists()) == (2, True, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_verdicts_are_read_from_standard_input_as_they_were_saved(
    sample, review, monkeypatch, encoding
):
    answer = f'Here:\r\n```json\r\n{{"fine": ["{sample.tables["documents"][0]["id"]}"]}}\r\n```'
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(answer.encode(encoding))))
    assert review("--verdicts", "-").out.startswith("Recorded: 1 fine. Nothing is left")


@pytest.mark.parametrize(
    "text", ["", '{"wrong": ["a",]}', '{"wrong": []} {"fine": []}', "[" * 9999]
)
def test_a_file_without_one_answer_is_refused(text):
    with pytest.raises(VerdictsError):
        verdicts_in_file(text)


@pytest.mark.parametrize(
    "output",
    [
        '{"wrong": ["o1"]}',
        'Sure {see below}.\n```json\n{\n "wrong": ["o1"], "outdated": null\n}\n```\nDone.',
        '<think>{"wrong": ["o2"]} no</think>{"wrong": ["o1"], "why": {"o1": "unsaid"}}',
        '{"verdicts": [{"wrong": ["o1"]}, {"fine": ["o2"]}]}',
        'As {"wrong": []} asks: {"wrong": ["o1"]} and {"wrong": ["o1"], "fine": ["o2"]}. o2 is so.',
        json.dumps({"type": "result", "result": '```json\n{"wrong": ["o1"]}\n```'}),
        '{"wrong": ["o1"]}\nThe talk itself had {"wrong": []} in it.',
    ],
)
def test_the_answer_is_found_in_what_commands_print(output):
    page = ['said ada │ Answer {"wrong": []}']
    assert verdicts_in_output(output, page, ["o1", "o2"]).wrong == ["o1"]


@pytest.mark.parametrize(
    "output",
    [
        "All fine.",
        "{}",
        '{"wrong": ["o1"',
        'said ada │ Answer {"wrong": []}',
        '{"wrong": "o1"}',
        '{"wrong": [], "stale": [["o1", "o2"]]}',
        '{"incorrect": [{"label": "o1", "reason": "unsaid"}], "fine": ["o2"]}',
        '<think>{"fine": []}</think>{"wrong": ["o1",]}',
        '<think>So far {"fine": []}',
        'The form is {"fine": []}. So: {"wrong": [o1]}',
        '{"wrong": ["o1"]} or rather {"wrong": [], "fine": []}',
        '{"wrong": ["o1"]} or rather {"fine": ["o1"]}',
        '{"a":' * 5000,
    ],
    ids=range(13),
)
def test_anything_else_is_no_verdict(output):
    with pytest.raises(VerdictsError):
        verdicts_in_output(output, ['said ada │ Answer {"wrong": []}'], ["o1", "o2"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format_version": 1, "rou', "damaged"),
        ('{"format_version": 2, "rounds": []}', "later release"),
        ('{"format_version": 1, "rounds": [{"wrong": 3}]}', "not a review file"),
        ("[]", "not a review file"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone(audit, load, sample, text, cause):
    FILE.write_text(text)
    database, row_id = load(sample), sample.tables["documents"][0]["id"]
    for line in (["review", "--fine", row_id], ["memory"], ["plan", "--reviewed"]):
        result = audit(database, *line)
        assert (result.code, cause in result.text, FILE.read_text()) == (3, True, text)


def test_no_report_is_written_over_it(sample, review):
    review("--fine", sample.tables["documents"][0]["id"])
    before = FILE.read_text()
    assert (review("-o", FILE).code, FILE.read_text()) == (2, before)


def test_the_settings_file_can_name_it(sample, review, settings):
    settings('review_file = "mine.json"')
    review("--fine", sample.tables["documents"][0]["id"])
    assert (len(read_rounds(Path("mine.json"))), FILE.exists()) == (1, False)


def test_runs_at_once_lose_nothing():
    now = datetime.now(UTC)
    rounds = [
        Round("j", VerdictRoute.JUDGE, now, now, Verdicts(fine=[str(n)]), {}, {}) for n in range(16)
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda one: add_round(FILE, one), rounds))
    assert sorted(int(one.verdicts.fine[0]) for one in read_rounds(FILE)) == list(range(16))


def test_format_1_opens_whole(sample, judged):
    row_id = sample.tables["documents"][0]["id"]
    FILE.write_text(
        '{"format_version": 1, "rounds": [{"by": "llm", "route": "judge", '
        '"at": "2026-03-10T08:00:00Z", '
        f'"rows_until": "2026-03-09T09:00:25+00:00", "wrong": ["gone"], "outdated": [], '
        f'"repeats": [], "fine": [], "times_derived": {{}}, '
        f'"copies": {{"gone": ["{row_id}"]}}}}]}}'
    )
    assert judged()["wrong"] == [row_id]
