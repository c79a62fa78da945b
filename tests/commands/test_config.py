import re
import subprocess

import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples import converse


def routes(audit, sample, session):
    rows = audit(sample, "config", "--json", "-s", session).json["routes"]
    return {row["speaker"]: row["observers"] for row in rows}


def test_layers_departed_members_and_scopes(audit, sample):
    sample.session("room", {"a": UNSET, "b": {"observe_me": True}, "left": AGENT, "scope.x": AGENT})
    for peer in "ab":
        sample.once("peers", name=peer)["configuration"] = {"observe_me": False}
    sample.once("session_peers", session_name="room", peer_name="left")["left_at"] = sample.now
    assert routes(audit, sample, "room") == {"a": [], "b": ["b", "scope.x"]}


@pytest.mark.parametrize(
    ("workspace", "session", "observers"),
    [
        ({"reasoning": {"enabled": False}}, {}, []),
        ({"reasoning": {"enabled": False}}, {"reasoning": {"enabled": True}}, ["ada", "bot"]),
        ({"deriver": {"enabled": False}}, {"reasoning": {"enabled": None}}, []),
        ({}, {"skip_deriver": True, "deriver": {"enabled": True}}, []),
        ({}, {"skip_deriver": True, "reasoning": {"enabled": True}}, ["ada", "bot"]),
    ],
)
@pytest.mark.slow
def test_reasoning(audit, sample, workspace, session, observers):
    sample.once("workspaces", name="home")["configuration"] = workspace
    sample.once("sessions", name="chat")["configuration"] = session
    assert routes(audit, sample, "chat")["ada"] == observers


@pytest.mark.slow
def test_two_thousand_sessions_fit_a_screen(audit, sample):
    for number in range(2000):
        members = {
            f"user-{number}": USER,
            "bot" if number % 2 else "codex": AGENT if number % 2 else UNSET,
        }
        sample.session(f"s{number}", members)
    result = audit(sample, "config", "--reference", "bot")
    assert len(result.out.splitlines()) < 45
    assert "1,000 sessions" in result.text


def test_each_difference_has_its_call_but_observe_me_is_never_turned_off(audit, sample):
    sample.session("it's/odd", {"ada": UNSET, "coder": UNSET})
    document = audit(sample, "config", "--json", "--reference", "bot", "--agent", "coder").json
    repairs = {row["setting"]: row["repair"] for row in document["differences"]}
    assert repairs["observe_me"] is None
    assert (
        "/v3/workspaces/home/sessions/it%27s%2Fodd/peers/coder/config" in repairs["observe_others"]
    )


def test_it_says_when_nothing_was_compared(audit, sample):
    assert "Nothing was compared" in audit(sample, "config").text


def test_a_split_has_choices_and_one_is_recommended(audit, sample):
    converse(sample, "code", {"ada": UNSET, "coder": UNSET})
    screen = audit(sample, "config", "--reference", "bot").text
    first, second = screen.partition("choose A or B A Recommended:")[2].split(" B ")
    assert "peers/ada/chat (2) and peers/coder/chat (1)" in first
    assert "curl -fsS -X PUT" in second and "`audit plan`" in second
    assert "choose" not in audit(sample, "config").text


@pytest.mark.parametrize("sessions", [1, 8])
def test_sixty_columns_hold_the_same_commands(audit, sample, load, monkeypatch, sessions):
    for number in range(sessions):
        converse(sample, f"a-long-session's-name-{number}", {"ada": UNSET, "coder": UNSET})
    database, calls = load(sample), []
    for width in (200, 60):
        monkeypatch.setenv("COLUMNS", str(width))
        screen = audit(database, "config", "--reference", "bot").out
        assert max(map(len, screen.splitlines())) <= width
        commands = re.findall(r'(?ms)^  (?:\(for .*?done\)|curl .*?config")$', screen)
        script = "\n".join(['curl() { printf "%s\\n" "$@"; }', *commands])
        calls.append(subprocess.check_output(["sh", "-ec", script], text=True))
    assert calls[0] == calls[1] and calls[0].count("/peers/coder/config") >= sessions
