"""How hooks are found in settings and plugins, and what one that is partly read changes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from honcho_audit.sources.clients.loading import load_clients
from tests.clients.test_clients import write

PEERS = "$B/v3/workspaces/home/peers"
ASK = f'curl "{PEERS}/${{1:-bot}}/chat"'


def hooks(event="UserPromptSubmit", **handler):
    return {"hooks": {event: [{"hooks": [handler]}]}}


def only_client(path, settings):
    loaded = load_clients([write(path, settings)])
    assert loaded.problems == []
    (client,) = loaded.clients
    return client


@pytest.mark.parametrize("root", ["CLAUDE_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "PLUGIN_ROOT"])
def test_a_plugins_root_is_the_folder_above_its_hooks(root):
    write("my plugin/bin/ask.sh", ASK)
    settings = hooks(command=f'sh "${{{root}}}/bin/ask.sh"', timeout=5)
    client = only_client("my plugin/hooks/hooks.json", settings)
    assert (client.name, client.reads, client.hook_timeout) == ("ask.sh", (("bot", "bot"),), 5)


@pytest.mark.parametrize(
    ("settings", "peer", "seconds"),
    [
        (hooks(command="bash", args=["${CLAUDE_PROJECT_DIR}/a b.sh", "ada"]), "ada", 30),
        (
            hooks(command='"$(git rev-parse --show-toplevel)/a b.sh" $WHO')
            | {"env": {"WHO": "cy"}},
            "cy",
            30,
        ),
        ({"hooks": {"sessionStart": [{"command": "./a\\ b.sh", "timeout": 9000}]}}, "bot", 9),
        ({"memory": {"SessionStart": [{"command": "sh 'a b.sh'", "timeout": 8}]}}, "bot", 8),
    ],
)
def test_forms_of_a_hook(settings, peer, seconds):
    write("a b.sh", ASK)
    client = only_client("hooks.json", settings)
    assert (client.reads, client.partly_read) == (((peer, peer),), False)
    assert client.hook_timeout == seconds


def test_a_script_for_two_events_is_one_client_with_the_timeout_of_its_recall():
    write(
        "a.sh", f"case $1 in\nask) curl {PEERS}/bot/chat;;\n*) curl $B/sessions/s/messages;;\nesac"
    )
    events = hooks(command="./a.sh ask")["hooks"] | hooks("SessionEnd", command="./a.sh")["hooks"]
    client = only_client("settings.json", {"hooks": events})
    assert (client.stores, client.partly_read, client.hook_timeout) == (True, False, 30)


@pytest.mark.parametrize(
    "handler",
    [
        {"command": "honcho-cli recall"},
        {"command": "./format.sh; honcho-cli recall"},
        {"command": "bin/honcho-recall"},
        {"type": "mcp_tool", "server": "honcho", "tool": "chat"},
    ],
)
def test_a_hook_that_mentions_honcho_is_listed_even_if_it_cannot_be_read(handler):
    write("format.sh", "ruff format .")
    client = only_client("settings.json", hooks(**handler))
    assert client.unsettled == ("store", "recall")


def test_the_screen_does_not_call_recall_off_when_it_cannot_tell(audit):
    result = audit("clients", write("a.sh", "honcho-cli recall"))
    assert (
        "not all that is read is known" in result.text and "a.sh is only partly read" in result.text
    )
    assert " off" not in result.text


@pytest.mark.parametrize(("peer", "is_sure"), [("bot", True), ("$(whoami)", False)])
@pytest.mark.slow
def test_no_drawer_is_called_unread_beside_a_partly_read_hook(audit, sample, load, peer, is_sure):
    database = load(sample)
    store = """curl $B/sessions/s/messages -d '{"messages": [{"peer_id": "ada"}]}'"""
    store = store.replace("$B", "$B/v3/workspaces/home")
    hook = write("a.sh", f"curl {PEERS}/bot/chat\ncurl {PEERS}/{peer}/chat\n{store}")

    def finds_unread(*words):
        return "unread-drawer" in {f["check"] for f in audit(*words, "--json").json["findings"]}

    assert finds_unread("clients", hook) == is_sure
    assert finds_unread(database, "clients", hook) == is_sure
    assert finds_unread(database, "check", "--client", hook) == is_sure
    traced = audit(database, "trace", "rye", "--client", hook, "--json").json
    assert (traced["verdict"] == "stranded", not traced["warnings"]) == (is_sure, is_sure)
    named = audit(database, "trace", "rye", "--client", hook, "--reader", "bot", "--json").json
    assert named["verdict"] == "stranded"


@pytest.mark.slow
def test_tree_sitter_is_imported_only_for_a_script():
    Path("honcho.json").write_text(json.dumps({"workspace": "home", "aiPeer": "bot"}))
    command = [sys.executable, "-X", "importtime", "-m", "honcho_audit", "clients"]
    for path, is_imported in [("honcho.json", False), (write("a.sh", ASK), True)]:
        imports = subprocess.run([*command, path], capture_output=True, text=True).stderr
        assert ("tree_sitter" in imports) == is_imported


ASK_ENV = f'curl "{PEERS}/${{WHO:-bot}}/chat"'


@pytest.mark.parametrize(
    ("local", "reads"),
    [({"env": {"WHO": "ada"}}, (("ada", "ada"),)), ({"disableAllHooks": True}, ())],
)
def test_local_settings_win(local, reads):
    write("p/.claude/settings.local.json", local)
    write("p/.claude/settings.json", hooks(command=ASK_ENV) | {"env": {"WHO": "cy"}})
    loaded = load_clients([Path("p")])
    assert ([client.reads for client in loaded.clients], loaded.without_client) == ([reads], [])


def test_the_users_settings_lie_under_each_projects():
    user = write(
        "home/.claude/settings.json", hooks("Stop", command=ASK_ENV) | {"env": {"WHO": "ada"}}
    )
    one = write("one/.claude/settings.json", hooks("SessionStart", command=ASK_ENV))
    two = write("two/.claude/settings.json", hooks(command=ASK_ENV) | {"env": {"WHO": "cy"}})
    clients = load_clients([user, one, two]).clients
    assert [[peer for peer, _ in c.reads] for c in clients] == [["ada", "cy"], ["ada"], ["cy"]]


@pytest.mark.parametrize(
    "other",
    [
        {"command": "npx -y @mill/honcho-hook recall"},
        {"command": "mem-recall"},
        {"type": "http", "url": "http://localhost:9/honcho/recall"},
    ],
)
def test_a_readable_hook_does_not_hide_one_that_is_not(other):
    settings = {"hooks": {"UserPromptSubmit": [{"hooks": [{"command": ASK_ENV}, other]}]}}
    clients = load_clients([write("settings.json", settings)]).clients
    assert [client.may_read_anything for client in clients] == [False, True]


def test_an_enabled_plugin_is_unknown_without_its_config():
    settings = write(".claude/settings.json", {"enabledPlugins": {"honcho@honcho": True}})
    config = write(".honcho/config.json", {"peerName": "ada", "hosts": {"claude_code": {}}})
    assert [client.understood for client in load_clients([settings]).clients] == [False]
    assert [client.name for client in load_clients([settings, config]).clients] == ["claude-honcho"]


def test_a_client_that_only_stores_gets_no_all_clear(audit, sample):
    body = '{"messages": [{"peer_id": "ada", "content": "x"}]}'
    write("save.sh", f"curl $B/v3/workspaces/home/sessions/chat/messages -d '{body}'")
    assert "recall was not checked" in audit(sample, "clients", "save.sh").text


@pytest.mark.parametrize(("route", "may_chat"), [("chat", True), ("context", False)])
def test_only_a_hook_that_chats_waits_for_chat(route, may_chat):
    assert (
        only_client("settings.json", hooks(command=f"curl {PEERS}/ada/{route}")).may_chat
        is may_chat
    )
