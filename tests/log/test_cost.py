"""`cost` in audit pipeline."""

from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import UNSET, Sample
from tests.log.writing import chat, chat_panel, derivation, request, write_log

LATER = "2026-03-10 12:00:00"
CALLS = [
    *(chat("a", 100, 1000), chat("b", 700, 2000), chat("c", 200, 9000, LATER)),
    *(derivation(1, 400), derivation(3, 800, LATER), *[request("peers/ada/chat")] * 3),
]


@pytest.fixture
def cost(audit, load):
    sample = Sample("home")
    sample.session("chat", {"ada": UNSET, "bot": {"observe_others": True}})
    batch = [sample.say("chat", "ada", "Rye.", token_count=tokens) for tokens in (30, 4)]
    sample.derive(batch, "ada likes rye.", "bot")
    sample.derive(batch, "ada bakes.", "bot")
    sample.wait(days=1)
    sample.derive([sample.say("chat", "ada", "Oats.", token_count=8)], "ada likes oats.")
    sample.say("chat", "ada", "Bye.", token_count=500)
    sample.note("ada", "ada", "Written through the API.")
    database = load(sample)

    def run(*flags, screen=False):
        result = audit(database, "pipeline", *flags, *([] if screen else ["--json"]))
        return result.text if screen else result.json["cost"]

    return run


def test_the_rows_alone_give_a_lower_bound(cost):
    found = cost()
    assert (found["dialectic"], found["refused"]) == (None, None)
    deriver = {"calls": 2, "calls_from": "rows", "input_tokens_at_least": 42}
    assert deriver.items() <= found["deriver"].items()
    assert [day["deriver_input_tokens_at_least"] for day in found["days"]] == [34, 8]


def test_totals_latency_and_days(cost):
    found = cost("--log", write_log(*CALLS))
    largest = {"at": "2026-03-09T09:00:00Z", "input_tokens": 700, "output_tokens": 10, "seconds": 2}
    assert found["dialectic"] == {
        **{"calls": 3, "input_tokens": 1000, "output_tokens": 30, "largest_call": largest},
        **{"latency_p50_seconds": 2, "latency_p95_seconds": 8.3},
        **{"over_timeout": [], "unmeasured_calls": 0},
    }
    assert (found["deriver"]["calls_from"], found["deriver"]["latency_p50_seconds"]) == ("log", 0.6)
    assert [list(day.values()) for day in found["days"]] == [
        ["2026-03-09", 2, 800, 20, 1, 1, 34],
        ["2026-03-10", 1, 200, 10, 1, 1, 8],
    ]


def test_overlapping_files_count_a_call_once(cost):
    first, second = write_log(*CALLS[:2]), write_log(*CALLS[1:], name="2.log")
    assert cost("--log", first, "--log", second)["dialectic"]["input_tokens"] == 1000


def test_since_narrows_the_calls_that_have_a_time(cost):
    flags = ["--log", write_log(*CALLS, chat_panel("d", 5, 5)), "--since", "2026-03-10"]
    found = cost(*flags)
    assert (found["dialectic"]["input_tokens"], found["untimed_calls"]) == (205, 1)
    assert found["deriver"]["input_tokens_at_least"] == 8
    assert "no time for 1 call" in cost(*flags, screen=True)


def test_the_share_over_a_clients_timeout(cost):
    Path("ask.sh").write_text("curl -m 4 -X POST $URL/v3/workspaces/home/peers/ada/chat\n")
    flags = ["--log", write_log(*CALLS), "--client", "ask.sh"]
    late = {"client": "ask.sh", "timeout_seconds": 4, "calls": 1, "share": 0.3333}
    assert cost(*flags)["dialectic"]["over_timeout"] == [late]
    assert "1 of 3 chat calls (33%) took longer" in cost(*flags, screen=True)


def test_what_the_log_lacks_never_looks_free(cost):
    assert cost("--log", write_log(derivation(1, 5)))["dialectic"] is None
    quiet = write_log(request("peers/ada/chat"))
    assert cost("--log", quiet)["dialectic"]["unmeasured_calls"] == 1
    assert "no figures for 1" in cost("--log", quiet, screen=True)


def test_since_narrows_the_refused_requests_that_have_a_time(cost):
    times = ("2026-01-05T00:00:00Z ", "2026-03-09T00:00:00Z ", "")
    log = write_log(*(time + request("peers/ada/chat", 401) for time in times))
    assert [row["requests"] for row in cost("--log", log, "--since", "2026-02-01")["refused"]] == [
        2
    ]


def test_refused_requests_by_route(cost):
    posts = [request(f"sessions/{name}/messages", 401) for name in "ab"]
    log = write_log(*posts, request("peers/ada/chat", 500, workspace="other"), *CALLS)
    route = "POST /v3/workspaces/{workspace}/"
    refused = cost("--log", log)["refused"]
    paths = ["/v3/workspaces/home/sessions/a/messages", "/v3/workspaces/other/peers/ada/chat"]
    assert [row.pop("path") for row in refused] == paths
    assert refused == [
        {"route": route + "sessions/{session}/messages", "status": 401, "requests": 2},
        {"route": route + "peers/{peer}/chat", "status": 500, "requests": 1},
    ]
    assert "The log has 2 refused requests." in cost("--log", log, "-w", "home", screen=True)
