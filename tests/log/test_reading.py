"""From a log's bytes to its requests and calls."""

import gzip
import json
import subprocess
import sys
from datetime import UTC, datetime
from itertools import chain, zip_longest
from pathlib import Path

import pytest

from honcho_audit.errors import UsageError
from honcho_audit.honcho import Drawer
from honcho_audit.sources.log.entries import read_logs
from tests.log.writing import chat, chat_panel, derivation, folded, request, write_log

LONG = "a-peer-whose-name-is-long-" * 4
CONTEXT = request(f"sessions/s/context?peer_target={LONG}&peer_perspective=bot", method="GET")
ENTRIES = [
    *("Running migrations", request("peers/bot/chat"), chat("a", 900, 1500), derivation(4, 70)),
    *(chat_panel("b", 100, 40), folded(request("peers/ada/chat")), folded(CONTEXT)),
    folded(request("sessions/the-session-of-that-morning/messages", 401)),
]
PREFIXES = {
    "": None,
    "api-1      | ": None,
    "\x1b[36mhoncho_api_1  |\x1b[0m ": None,
    "api-1  | 2026-03-10T23:30:00.123456789Z ": "2026-03-10 23:30",
    "2026-03-10T23:30:00.123456789Z ": "2026-03-10 23:30",
    "2026-03-11T08:30:00+0900 box honcho-api[12]: ": "2026-03-10 23:30",
    "2026-03-11T08:30:00+09:00 box docker[12]: api-1  | ": "2026-03-10 23:30",
    "2026-03-10T23:30:00+0000 uv[12]: ": "2026-03-10 23:30",
    "Tue 2026-03-10 23:30:00 UTC box honcho.service[12]: ": "2026-03-10 23:30",
    "화 2026-03-10 23:30:00 KST box uv[12]: ": None,
    "Mär 10 23:30:00 uv[12]: ": None,
    " 3월 10 23:30:00 box uv[12]: ": None,
    "[pod/honcho-api-5d8f/api] 2026-03-10T23:30:00.1Z ": "2026-03-10 23:30",
    "0f3a9c1b22de ": None,
    "2026-03-10T23:30:00.1Z honcho_api.1.x8k2@node-a    | ": "2026-03-10 23:30",
    "2026-03-10T23:30:00.1+00:00 stderr F ": "2026-03-10 23:30",
}


def assert_whole(log):
    assert log.read == [Drawer("home", "ada", "ada"), Drawer("home", "bot", LONG)]
    assert log.asked_blindly == [("home", "bot")]
    assert list(log.dialectic.input_tokens) == [900, 100]
    assert list(log.dialectic.milliseconds) == [1500, 40]
    assert list(log.deriver.milliseconds) == [70]
    route = "POST /v3/workspaces/{workspace}/sessions/{session}/messages"
    assert {key: len(times) for key, times in log.refused.items()} == {("home", route, 401): 1}


def minutes(log):
    return [t and f"{datetime.fromtimestamp(t, UTC):%Y-%m-%d %H:%M}" for t in log.dialectic.times]


@pytest.mark.parametrize(("prefix", "time"), PREFIXES.items())
def test_each_keeper_gives_the_same(prefix, time):
    log = read_logs([write_log(*ENTRIES, prefix=prefix)])
    assert_whole(log)
    assert minutes(log) == [time or "2026-03-09 09:00", time or 0]


def test_a_journal_time_without_a_year_is_the_latest_such_date():
    log = read_logs([write_log(*ENTRIES, prefix="Jan  1 00:05:00 box uv[7]: ")])
    assert_whole(log)
    own, guessed = minutes(log)
    assert own == "2026-03-09 09:00"
    assert -2 <= (datetime.now() - datetime.fromisoformat(guessed)).days <= 366  # noqa: DTZ005
    assert guessed.endswith("-01-01 00:05")


@pytest.mark.parametrize(
    "save",
    [
        gzip.compress,
        lambda data: gzip.compress(data[:301]) + gzip.compress(data[301:]),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: b"\xff\x00 odd " + b"x" * 200_000 + b"\n" + data.rstrip(),
    ],
)
def test_as_it_is_saved(save):
    path = write_log(*ENTRIES[1:])
    path.write_bytes(save(path.read_bytes()))
    assert_whole(read_logs([path]))


def test_the_title_of_earlier_releases():
    entries = (entry.replace("── PERFORMANCE", " ⚡ PERFORMANCE") for entry in ENTRIES)
    assert_whole(read_logs([write_log(*entries)]))


def test_two_containers_whose_lines_are_mixed():
    api = write_log(*ENTRIES, prefix="api-1  | ").read_text().splitlines()
    other = write_log(*["╭── x ──╮\n│ 1 │\n╰──╯\n  stray"] * 9, prefix="db-1   | ").read_text()
    mixed = chain.from_iterable(zip_longest(api, other.splitlines(), fillvalue=""))
    assert_whole(read_logs([write_log(*mixed)]))


def test_what_a_person_typed_into_a_chat_is_no_entry():
    pasted = [request("peers/eve/chat"), chat("z", 7, 7), "Input Tokens   5  tokens", "context:"]
    log = read_logs([write_log(chat_panel("a", 100, 40, query="\n".join(pasted)))])
    assert (log.requests, list(log.dialectic.input_tokens)) == (0, [100])


@pytest.mark.parametrize(
    ("line", "read", "blind"),
    [
        (request("peers/bot/context?target=ada", method="GET"), ["bot:ada"], []),
        (request("peers/bot/context?target=", method="GET"), ["bot"], []),
        (request("sessions/s/context?peer_target=a%2Db", method="GET"), ["a-b"], []),
        (request("peers/a%20b/context?target=c+d", method="GET"), ["a%20b:c%20d"], []),
        (request("sessions/s/context?peer_target=a&scope=w", method="GET"), ["scope.w:a"], []),
        (request("sessions/s/context?tokens=9", method="GET"), [], []),
        (request("peers/bot/representation").replace("/v3", "/honcho/v2"), [], ["bot"]),
        (request("peers/bot/chat", 401), [], []),
        (request("peers/bot/chat", 307), [], []),
        (request("peers/bot/chat", method="OPTIONS"), [], []),
        (request("peers/bot/card", method="GET"), [], []),
        (request("peers/bot/search"), [], []),
    ],
)
def test_which_requests_read_a_drawer(line, read, blind):
    log = read_logs([write_log(line)])
    assert [drawer.argument for drawer in log.read] == read
    assert [peer for _, peer in log.asked_blindly] == blind


def test_a_chat_whose_panel_is_missing_stays_blind():
    log = read_logs([write_log(chat_panel("a", 9, 9), *[request("peers/ada/chat")] * 2)])
    assert log.asked_blindly == [("home", "ada")]


def test_a_route_holds_nothing_that_a_client_chose():
    log = read_logs([write_log(request("peers/list/hunter2?key=hunter3", 404))])
    assert [route for _, route, _ in log.refused] == [
        "POST /v3/workspaces/{workspace}/peers/list/…"
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no line that Honcho wrote"),
        (b'INFO:     1.2.3.4:5 - "GET /health HTTP/1.1" 200 OK\n', "no line that Honcho wrote"),
        (request("peers/a/chat").encode("utf-16"), "UTF-16"),
        (gzip.compress(request("peers/a/chat").encode())[:-9], "cut short"),
        (None, "Cannot read"),
    ],
    ids=["empty", "another server", "UTF-16", "cut", "missing"],
)
def test_a_bad_file_is_named_even_beside_a_good_one(data, cause):
    if data is not None:
        Path("bad.log").write_bytes(data)
    with pytest.raises(UsageError, match=cause) as caught:
        read_logs([write_log(*ENTRIES), Path("bad.log")])
    assert "bad.log" in caught.value.cause


@pytest.mark.slow
def test_standard_input(sample, load):
    command = [sys.executable, "-m", "honcho_audit", "pipeline", "--json", "--log", "-"]
    data = gzip.compress(write_log(*ENTRIES).read_bytes())
    done = subprocess.run([*command, "--dsn", load(sample).dsn], input=data, capture_output=True)
    assert json.loads(done.stdout)["cost"]["dialectic"]["input_tokens"] == 1000


def test_a_cut_request_does_not_swallow_what_follows():
    cut = 'INFO:     127.0.0.1:1 - "POST /v3/workspaces/home/peers/ada'
    whole = 'INFO:     127.0.0.1:1 - "POST /v3/workspaces/home/peers/ada/chat HTTP/1.1" 200 OK'
    Path("cut.log").write_text("\n".join([cut, *["x" * 1000] * 300, whole]))
    assert read_logs([Path("cut.log")]).requests == 1
