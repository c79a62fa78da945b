"""The blocks of pi, Kilo Code and DeepSeek Harness, and Hermes's timeout and user."""

from pathlib import Path

import pytest

from honcho_audit.sources.clients.loading import load_clients
from tests.clients.test_hosts import KEY, config, drawers, file


def client(key, block, **root):
    (found,) = load_clients([config({key: block}, **{"peerName": "ada"} | root)]).clients
    return found


def test_each_has_a_workspace_and_an_agent_of_its_own_name():
    assert drawers(config({"pi": {}, "kilo": {}, "dsh": {}}, peerName="ada", aiPeer="other")) == {
        "pi": ("pi", ["ada:ada"]),
        "kilo": ("kilo", ["ada:ada", "kilo:kilo"]),
        "dsh": ("dsh", ["ada:ada"]),
    }


@pytest.mark.parametrize(
    ("key", "block", "names"),
    [
        ("pi", {}, ("Rye-Co", "pi", "Ada-L")),
        ("pi", {"workspaceId": "old", "peerName": "-cy", "aiPeer": "A b"}, ("old", "A-b", "-cy")),
        ("kilo", {"peerName": "cy"}, ("kilo", "kilo", "Ada-L-")),
        ("kilo", {"workspace": "My Rye", "aiPeer": "Baker"}, ("my-rye", "baker", "Ada-L-")),
        ("dsh", {"peerName": "cy"}, ("Rye & Co", "dsh", "cy")),
    ],
)
def test_where_each_takes_its_names_from(key, block, names):
    found = client(key, block, workspace="Rye & Co", peerName="Ada L.")
    assert (found.workspace, found.agent, *found.users) == names


NO_TOOLS = {"tools": {"honcho_chat": False, "honcho_search": False}}
OWN, OF_USER = (None, None), ("bot", None)


@pytest.mark.parametrize(
    ("key", "block", "reads", "cards", "level"),
    [
        ("pi", {"observationMode": "directional"}, [OWN], [], "medium"),
        ("pi", {"injection": {"perTurn": [], "dialecticReasoning": "max"}}, [OWN], [], "max"),
        ("pi", NO_TOOLS | {"injection": {"perTurn": "userContext"}}, [OWN], [], None),
        ("pi", NO_TOOLS | {"injection": {"perTurn": []}}, [], [OWN], None),
        ("pi", NO_TOOLS | {"injection": {"perTurn": "off", "sessionStart": []}}, [], [], None),
        ("kilo", {"observationMode": "directional"}, [OWN, ("bot", "bot"), OF_USER], [], "low"),
        ("kilo", {"observationMode": "directional", "recallMode": "tools"}, [OF_USER], [], "low"),
        ("kilo", {"aiPeer": "Ada"}, [], [], "low"),
        ("dsh", {"observationMode": "directional"}, [OF_USER], [], "low"),
        ("dsh", {"injection": {"dialectic": {"reasoning": "high"}}}, [OWN], [], "high"),
        ("dsh", {"injection": {"perTurn": [], "tools": False}}, [], [OWN], None),
    ],
)
def test_what_each_reads(key, block, reads, cards, level):
    found = client(key, {"aiPeer": "bot"} | block)
    assert (list(found.reads), list(found.cards), found.reasoning_level) == (reads, cards, level)


@pytest.mark.parametrize(
    ("block", "root", "saving"),
    [
        ({"enabled": False}, {}, "kilo dsh"),
        ({}, {"enabled": False}, "kilo"),
        ({"enabled": True}, {"enabled": False}, "pi kilo"),
        ({}, {"saveMessages": False}, "kilo dsh"),
        ({"capture": {"saveMessages": False}}, {}, "pi kilo"),
    ],
)
def test_which_switch_each_obeys(block, root, saving):
    keys = [key for key in ("pi", "kilo", "dsh") if client(key, block, **root).stores]
    assert keys == saving.split()


def test_a_file_as_their_set_up_writes_it_has_no_slip():
    hosts = {"pi": {"workspaceId": "a"}, "dsh": {"enabled": True, "sessionPrefix": "vps-"}}
    root = {"peerName": "ada", "auth": {"apiKey": KEY}, "environmentUrl": "http://nas:8000"}
    pi, dsh = load_clients([file("config.json", root | {"hosts": hosts})]).clients
    assert pi.notes == dsh.notes == pi.promises.unread_keys == dsh.promises.unread_keys == ()
    assert (pi.promises.address, dsh.promises.address) == ("http://nas:8000", None)
    assert (pi.timeout_seconds, dsh.timeout_seconds) == (30, 30)
    assert KEY not in str(pi.promises.settings)


@pytest.mark.parametrize("key", ["pi", "kilo", "dsh"])
@pytest.mark.slow
def test_each_is_a_reader_in_every_command(audit, sample, key):
    path = config({key: {"workspace": "home", "aiPeer": "bot"}}, peerName="ada", baseUrl="nas")
    traced = audit(sample, "trace", "rye", "--client", path, "--json").json
    assert traced["verdict"] == "stored" and not traced["warnings"]
    assert "ecall was not checked" not in audit(sample, "check", "--client", path).text
    assert f"{key} posts here" not in audit(sample, "why", "--from", path, "--json").text
    usual = Path.home() / ".honcho/config.json"
    usual.parent.mkdir(parents=True)
    path.rename(usual)
    assert f'read by ["{key}"]' in audit(sample, "init", "-o", "-").text


@pytest.mark.parametrize(
    ("block", "seconds", "severities"),
    [
        ({}, 5, ["warning"]),
        ({"timeout": 0}, 5, ["warning"]),
        ({"requestTimeout": 8}, 8, ["info"]),
        ({"timeout": 40}, 40, []),
        ({"recallSync": False}, 30, []),
        ({"recallMode": "tools"}, 30, []),
    ],
)
def test_recall_sync_gives_hermes_five_seconds(audit, block, seconds, severities):
    path = file("honcho.json", {"recallSync": True, "peerName": "ada", "hosts": {"hermes": block}})
    document = audit("clients", path, "--json").json
    assert document["clients"][0]["timeout_seconds"] == seconds
    found = [f["severity"] for f in document["findings"] if f["check"] == "short-timeout"]
    assert found == severities


def test_hermes_without_a_user_is_not_said_to_save(audit):
    document = audit("clients", file("honcho.json", {"enabled": True}), "--json").json
    (row,) = document["clients"]
    assert row["unsettled"] == ["store", "recall"] and "after 0.19" in row["notes"][0]
    assert "not known whether hermes can save" in document["headline"]
    assert not client("hermes", {}).unsettled
    assert not client("hermes", {"userPeerAliases": {"7": "ada"}}, peerName=None).unsettled
