import pytest

from honcho_audit.honcho.log import Log
from honcho_audit.honcho.log_digest import Digest
from honcho_audit.sources.log.client_log import client_complaints
from honcho_audit.sources.log.entries import read_log
from honcho_audit.text import Quoter
from tests.log.writing import folded, request, write_log
from tests.why.installs import answer, entry, post

FRAME = '  File "/app/src/{}.py", line 7, in run'


def digest_of(*entries, prefix="", skipped=0):
    log = Log(digest=Digest())
    read_log(write_log(*entries, prefix=prefix), log, skipped)
    return log.digest


def test_messages_are_grouped_without_their_ids_and_numbers():
    texts = [
        f"[{run}] Lost {count} rows for work unit representation:{place}:ada at 0x7f{count}"
        for run, count, place in (("a" * 21, 3, "home:s1"), ("Zq9_-" * 4 + "k", 41, "shop:s2"))
    ]
    entries = [entry("ERROR", "deriver.novel", text) for text in (*texts, "Something else")]
    digest = digest_of(*entries)
    assert [complaint.text for complaint in digest.complaints.values()] == [
        texts[0],
        "Something else",
    ]
    assert [found.workspace for found in digest.occurrences] == ["home", "shop", None]


@pytest.mark.parametrize("prefix", ["", "api-1  | ", "api-1  | 2026-03-09T09:01:00.1Z "])
def test_a_traceback_gives_its_root_cause_and_its_stage(prefix):
    chained = ["", "The above exception was the direct cause of the following exception:", ""]
    lines = [FRAME.format("routers/peers"), "    await ask()", "vendor.QuotaError: out of credit"]
    lines += [*chained, "Traceback (most recent call last):", "tenacity.RetryError: gave up"]
    (found,) = digest_of(
        post(), entry("ERROR", "main", "Unhandled", *lines), prefix=prefix
    ).occurrences
    assert (found.complaint.reason, found.stage) == ("QuotaError: out of credit", "recall")
    assert str(found.place) == "honcho.log:2"


def test_a_model_clients_warning_takes_the_stage_of_what_follows():
    retry = entry("WARNING", "llm.api", "Error on attempt 1/3")
    digest = digest_of(retry, entry("ERROR", "utils.summarizer", "No summary"), retry, answer())
    assert [found.stage for found in digest.occurrences] == ["dream", "dream", "recall"]


def test_a_crash_at_the_start_is_a_log_too():
    lines = [
        "Traceback (most recent call last):",
        FRAME.format("config"),
        "pydantic.ValidationError: 1",
    ]
    (found,) = digest_of(*lines, "DERIVER.WORKERS", "  Input should be a number").occurrences
    assert found.stage == "settings"
    assert found.complaint.reason == "ValidationError: 1 DERIVER.WORKERS Input should be a number"


@pytest.mark.parametrize("shape", [str, folded])
def test_a_refusal_keeps_its_path_and_its_reason(shape):
    refused = request("sessions/s/messages", 401).replace("/v3/", "/api//v3/")
    why = entry(
        "ERROR", "main", "AuthenticationException: Bad key", FRAME.format("security"), "X: y"
    )
    digest = digest_of(why, shape(refused), post())
    first, second = digest.requests
    assert first.path == "/api//v3/workspaces/home/sessions/s/messages"
    assert (first.reason, second.reason) == ("AuthenticationException: Bad key", "")
    assert not digest.occurrences


def test_a_refusal_without_an_access_line_is_a_warning():
    digest = digest_of(*[entry("ERROR", "main", "AuthenticationException: Bad key")] * 2)
    assert [found.complaint.is_error for found in digest.occurrences] == [False, False]


def test_lines_keep_their_numbers_when_the_start_is_skipped():
    digest = digest_of(*[post()] * 50, entry("ERROR", "x", "Late"), skipped=1000)
    assert digest.occurrences[0].place.line == 51 and 30 < len(digest.requests) < 45


def test_only_a_clients_complaints_about_honcho_count():
    path = write_log(
        "2026-03-09 09:00:00,1 INFO plugins.honcho: no error so far",
        "2026-03-09 09:00:01,1 WARNING agent.tools: the browser is slow",
        "2026-03-09 09:00:02,1 WARNING agent: honcho sync failed after 3 s",
        "2026-03-09 09:00:03,1 [ERROR] honcho chat timed out",
    )
    found = client_complaints(path)
    assert [(o.place.line, o.stage, o.complaint.is_error) for o in found] == [
        (3, "capture", False),
        (4, "recall", True),
    ]


def test_a_clients_error_is_not_taken_for_a_warning_with_its_words():
    path = write_log("WARNING honcho chat timed out", "ERROR honcho chat timed out")
    assert [o.complaint.is_error for o in client_complaints(path)] == [False, True]


@pytest.mark.parametrize(
    "error",
    [
        "SaveError: "
        + "wrapped " * 90
        + "Error code: 429 - {'error': {'message': 'slow down', 'a': 1}}",
        "DataError: slow down [SQL: " + "SELECT x, " * 900 + "]",
        "RetryError: " + "padding " * 200 + "slow down",
    ],
)
def test_an_error_is_never_cut_before_its_reason(error):
    shown = Quoter().error(error)
    assert shown.endswith("slow down") and shown.startswith(error[:9]) and len(shown) < 340
