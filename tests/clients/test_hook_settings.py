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


def test_tree_sitter_is_imported_only_for_a_script():
    Path("honcho.json").write_text(json.dumps({"workspace": "home", "aiPeer": "bot"}))
    command = [sys.executable, "-X", "importtime", "-m", "honcho_audit", "clients"]
    for path, is_imported in [("honcho.json", False), (write("a.sh", ASK), True)]:
        imports = subprocess.run([*command, path], capture_output=True, text=True).stderr
        assert ("tree_sitter" in imports) == is_imported
