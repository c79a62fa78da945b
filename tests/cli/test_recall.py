import threading
from types import SimpleNamespace

import httpx
import pytest

from honcho_audit.analysis.recall.stages import looks_cut_off
from honcho_audit.sources import honcho_api
from tests.loopback import serving

KEY = "plainkeywithoutashape"
pytestmark = pytest.mark.parametrize("sample", [None], indirect=True)


@pytest.fixture
def honcho(monkeypatch, sample):
    for value in ("0.65", "0.72"):
        sample.derive([sample.say("chat", "ada", f"Use {value}.")], f"ada uses {value}.", "bot")
    fake = SimpleNamespace(
        calls=[], representation="ada uses 0.72.", chat=lambda _: (200, "It is 0.72.")
    )

    def respond(path, body, headers):
        fake.calls.append((path, body, headers["Authorization"]))
        if path.endswith("/representation"):
            return 200, {"representation": fake.representation}
        status, content = fake.chat(body)
        return status, {"content": content}

    with serving(respond) as url:
        monkeypatch.setenv("HONCHO_BASE_URL", url)
        monkeypatch.setenv("HONCHO_API_KEY", KEY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield fake


@pytest.fixture
def ask(audit, sample, honcho):
    def run(*arguments, expect="0.72", reader="bot:ada"):
        return audit(
            sample, "recall", "Which?", "--expect", expect, "--reader", reader, "--json", *arguments
        )

    return run


def test_the_routes_and_the_count_of_calls(ask, honcho):
    result = ask()
    assert (result.code, result.json["stage"]) == (0, "ok")
    assert "Making 2 calls" in result.err
    peer, chat = "/v3/workspaces/home/peers/bot", {"query": "Which?", "reasoning_level": "low"}
    assert honcho.calls == [
        (f"{peer}/representation", {"search_query": "Which?", "target": "ada"}, f"Bearer {KEY}"),
        (f"{peer}/chat", chat | {"stream": False, "target": "ada"}, f"Bearer {KEY}"),
    ]


@pytest.mark.parametrize(
    ("options", "retrieved", "answer", "stage"),
    [
        ({"expect": "0.99"}, True, "No idea.", "never_stored"),
        ({"reader": "bot"}, False, "No idea.", "wrong_drawer"),
        ({}, False, "No idea.", "not_retrieved"),
        ({}, True, "It is 10.72.", "wrong_answer"),
        ({}, True, None, "wrong_answer"),
        ({}, True, "It is 0.65.", "older_value"),
        ({}, True, "0.72, or maybe a half.", "older_value"),
    ],
)
def test_the_stage_that_failed(ask, honcho, options, retrieved, answer, stage):
    honcho.representation *= retrieved
    honcho.chat = lambda _: (200, answer)
    result = ask("--reject", "a half", **options)
    assert (result.code, result.json["stage"]) == (1, stage)


def test_levels_latency_and_invented_numbers(ask, honcho, monkeypatch):
    clock = [0]
    monkeypatch.setattr(honcho_api, "perf_counter", lambda: clock[0])

    def chat(body):
        low = body["reasoning_level"] == "low"
        clock[0] += 2 if low else 15
        return 200, f"Since 3.1.4 it is 0.65, says {KEY}, and" if low else "It is 0.72."

    honcho.chat = chat
    result = ask("--level", "low", "--level", "max", "--repeat", "3", "--deadline", "4s")
    rows = [
        [row[key] for key in ("accuracy", "p95_seconds", "late", "cut_off")]
        for row in result.json["levels"]
    ]
    assert rows == [[0, 2, 0, 3], [1, 15, 3, 0]]
    low, high = result.json["questions"][0]["answers"][:2]
    assert (low["unstored_values"], high["stage"]) == (["3.1.4"], "too_late")
    assert KEY not in result.text


@pytest.mark.parametrize("status", [401, 422, 429, 500])
def test_a_failed_call_stops_the_run_and_keeps_the_answers(ask, honcho, status):
    honcho.chat = lambda _: (200, "0.72") if len(honcho.calls) == 2 else (status, KEY)
    result = ask("--repeat", "5")
    assert (result.code, len(honcho.calls), result.json["levels"][0]["asked"]) == (3, 3, 1)
    assert f"HTTP {status}" in result.err and KEY not in result.text


@pytest.mark.parametrize(("deadline", "code"), [([], 3), (["--deadline", "1s"], 1)])
def test_a_timeout(ask, honcho, deadline, code):
    over = threading.Event()
    honcho.chat = lambda _: (200, str(over.wait()))
    try:
        result = ask("--http-timeout", "1s", *deadline)
    finally:
        over.set()
    assert (result.code, result.json["stage"]) == (code, "too_late" if deadline else None)


def test_nothing_is_sent_for_an_unknown_peer_a_dry_run_or_without_a_host(ask, honcho, monkeypatch):
    assert ask(reader="bot:adda").code == 3
    assert "Would make 2 calls" in ask("--dry-run").err
    monkeypatch.delenv("HONCHO_BASE_URL")
    assert (ask().code, honcho.calls) == (2, [])


def test_a_suite(audit, sample, honcho, settings):
    question = '[[question]]\nask = "Which?"\nreader = "ada"\nexpect = '
    settings(f'{question}"0.72"\nrepeat = 2\n{question}["rye"]\nlevels = ["max"]')
    result = audit(sample, "recall")
    assert result.code == 1 and "2 of 3 answers passed" in result.text


@pytest.mark.parametrize(
    ("answer", "cut"),
    [("0.72", False), ("We chose 0.72.", False), ("The value is", True), ("one two " * 5, True)],
)
def test_cut_off(sample, answer, cut):
    assert looks_cut_off(answer) is cut


def test_the_timeout_of_queries_is_not_that_of_calls(ask, monkeypatch):
    waits, post = [], httpx.Client.post

    def recording(client, url, **options):
        waits.append(options["timeout"])
        return post(client, url, **options)

    monkeypatch.setattr(httpx.Client, "post", recording)
    assert (ask("--timeout", "7s").code, waits) == (0, [120, 120])
