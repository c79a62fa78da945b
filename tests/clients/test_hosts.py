"""Each host's block, under config schemas 1 and 2, and OpenClaw's file."""

import json
from pathlib import Path

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.clients.loading import load_clients, usual_places
from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples import converse
from tests.other_stores import write

KEY = "plainkeywithoutashape"
ALONE = {"observe_me": True, "observe_others": False}
NEW = {"schemaVersion": 2, "workspace": "home", "peerName": "ada"}
ALLOWED = {"hooks": {"allowConversationAccess": True}}


def file(name, document):
    write(name, json.dumps(document))
    return Path(name)


def config(hosts, **root):
    return file("config.json", {"apiKey": KEY, "hosts": hosts} | root)


def drawers(*paths):
    return {
        client.name: (client.workspace, [f"{by}:{about}" for by, about in client.named_reads()])
        for client in load_clients(paths).clients
    }


def test_hosts_that_respell_their_names():
    block = {"workspace": "Rye & Co", "aiPeer": "Baker"}
    hosts = dict.fromkeys(("opencode", "antigravity"), block) | {"omp": {"aiPeer": "baker"}}
    assert drawers(config(hosts, peerName="Ada -L.", enabled=True)) == {
        "opencode": ("rye-co", ["user-ada--l:user-ada--l", "baker:baker", "baker:user-ada--l"]),
        "antigravity": ("rye-co", ["ada-l:ada-l"]),
        "omp": (
            "oh-my-pi",
            ["user-ada--l:user-ada--l", "ai-baker:ai-baker", "ai-baker:user-ada--l"],
        ),
    }


@pytest.mark.parametrize(
    ("root", "bare", "user"),
    [
        ({}, False, "user-user"),
        ({}, True, "user"),
        ({"peerName": "Ada"}, True, "Ada"),
        ({"peerName": "opencode"}, True, "user-opencode"),
    ],
)
def test_opencodes_user_is_never_the_login_name(monkeypatch, root, bare, user):
    monkeypatch.setenv("USER", "login")
    (client,) = load_clients([config({"opencode": {"removeUserPrefix": bare}}, **root)]).clients
    assert client.users == (user,)


def test_a_name_that_is_sent_as_typed_may_be_refused():
    loaded = load_clients([config({"cursor": {}, "opencode": {}}, peerName="Ada L")])
    assert ["refuses 'Ada L'" in " ".join(c.notes) for c in loaded.clients] == [True, False]


def test_the_command_lines_sign_in_is_no_client():
    sign_in = {"apiKey": KEY, "environmentUrl": "http://localhost:8000"}
    assert drawers(file("config.json", sign_in)) == {}
    assert list(drawers(file("config.json", sign_in | {"peerName": "ada"}))) == ["claude-honcho"]


def test_the_offshoots_of_claude_honcho():
    hosts = {"cursor": {}, "grok": {"observationMode": "directional"}}
    assert drawers(config(hosts, peerName="ada", workspace="unused")) == {
        "cursor": ("cursor", ["ada:ada", "cursor:cursor"]),
        "grok": ("default", ["grok:ada"]),
    }
    shared = drawers(config(hosts, peerName="ada", workspace="all", globalOverride=True))
    assert {workspace for workspace, _ in shared.values()} == {"all"}


def test_omp_is_off_until_enabled_and_has_a_client_for_each_folder():
    folders = {"/src/mill": {"workspace": "mill", "saveMessages": False}}
    assert drawers(config({"omp": {}})) == {"omp": ("oh-my-pi", [])}
    loaded = load_clients([config({"omp": {}}, enabled=True, directories=folders)])
    assert [(c.name, c.workspace, c.stores) for c in loaded.clients] == [
        ("omp", "oh-my-pi", True),
        ("omp /src/mill", "mill", False),
    ]


def test_a_linked_host_makes_cursor_a_reader_there(audit, sample):
    hosts = {"claude_code": {"workspace": "home", "observationMode": "directional"}}
    for linked, code in (([], 1), (["claude_code"], 0)):
        path = config(hosts | {"cursor": {"linkedHosts": linked}}, peerName="ada")
        assert audit(sample, "trace", "rye", "--client", path).code == code


def test_schema_2_reads_only_the_block(monkeypatch):
    monkeypatch.setenv("USER", "login")
    hosts = {
        "claude_code": NEW | {"observationMode": "directional"},
        "opencode": {"schemaVersion": 2, "workspace": "Rye & Co"},
        "hermes": NEW | {"aiPeer": "bot", "dialecticReasoningLevel": "max"},
        "codex": {},
        "honcho-cli": {"apiKey": KEY},
    }
    path = config(hosts, schemaVersion=2, peerName="old", workspace="root", globalOverride=True)
    assert drawers(path) == {
        "claude-honcho": ("home", ["ada:ada"]),
        "opencode": ("Rye-Co", ["ada:ada"]),
        "hermes": ("home", ["ada:ada", "bot:bot"]),
        "codex": ("root", ["old:old"]),
    }
    assert load_clients([path]).clients[2].chosen_level == "low"


def test_a_file_written_for_schema_2_needs_no_mark_in_its_blocks():
    path = file("config.json", {"schemaVersion": 2, "hosts": {"claude_code": {"peerName": "ada"}}})
    assert drawers(path) == {"claude-honcho": ("claude_code", ["ada:ada"])}


def test_a_profiles_old_block_gives_way_to_its_own_file():
    file("h/honcho.json", {"hosts": {"hermes": NEW, "hermes_desk": {"workspace": "old"}}})
    file("h/profiles/desk/honcho.json", {"hosts": {"hermes_desk": NEW}})
    assert {name: found[0] for name, found in drawers(Path("h")).items()} == {
        "hermes": "home",
        "hermes_desk": "home",
    }


@pytest.mark.parametrize(("mark", "stores"), [({}, False), ({"schemaVersion": 2}, True)])
def test_hermes_obeys_save_messages_until_schema_2(mark, stores):
    path = file("honcho.json", {"hosts": {"hermes": {"saveMessages": False} | mark}})
    (client,) = load_clients([path]).clients
    assert (client.stores, client.opted_out) == (stores, True)


@pytest.fixture
def upgraded(sample):
    """bot observed ada in the older sessions. In the newer ones, nobody observes another."""
    converse(sample, "older", {"ada": USER, "bot": AGENT})
    converse(sample, "newer", {"ada": ALONE, "bot": ALONE})
    converse(sample, "code", {"ada": UNSET, "claude": UNSET})
    return sample


@pytest.mark.parametrize("command", ["plan", "config"])
@pytest.mark.slow
def test_no_repair_undoes_schema_2(audit, load, upgraded, command):
    database, turn_on = load(upgraded), '"observe_others": true'
    arguments = (command, "--reference", "bot")
    assert turn_on in audit(database, *arguments).text
    path = config({"hermes": NEW | {"aiPeer": "bot"}, "claude_code": NEW})
    text = audit(database, *arguments, "--client", path).text
    assert "Config schema 2 means it" in text
    for advice in (turn_on, "observationMode", "observation.ai", "assistantContext"):
        assert advice not in text
    assert "config-drift" not in text and "observer-gap" not in text
    # A hook that asks claude about ada still needs it.
    assert turn_on in audit(database, *arguments, "--client", path, "--reader", "claude:ada").text


def test_without_the_file_a_session_in_a_scope_casts_doubt_on_the_repair(audit, upgraded):
    doubt = "Skip this if the client's file has schemaVersion 2"
    assert doubt not in audit(upgraded, "config", "--reference", "bot").text
    upgraded.session("newer", {"scope.mill": AGENT})
    assert doubt in audit(upgraded, "config", "--reference", "bot").text


def test_schema_2_hermes_ignores_the_flags_of_older_sessions(audit, upgraded):
    path = file("honcho.json", {"hosts": {"hermes": NEW | {"aiPeer": "bot"}}})
    document = audit(upgraded, "clients", path, "--json").json
    reads = [(read["observer"], read["observed"]) for read in document["clients"][0]["reads"]]
    assert reads == [("ada", "ada"), ("bot", "bot")]
    assert "client-contradicted" not in {finding["check"] for finding in document["findings"]}


@pytest.mark.parametrize(
    ("key", "block", "why"),
    [
        ("kettle", {"aiPeer": "kettle", "token": KEY}, "no plugin is known"),
        ("grok", NEW, "under schema 2"),
        ("hermes", {"schemaVersion": 3}, "schemaVersion 3"),
        ("hermes", {"schemaVersion": "two"}, "not a number"),
        ("codex", None, "not a JSON object"),
        ("opencode", {"workspace": "${TEAM}"}, "no plain name for workspace"),
        ("claude_code", {"aiPeer": 7}, "no plain name for aiPeer"),
    ],
)
@pytest.mark.slow
def test_a_block_that_is_not_understood_is_named(audit, key, block, why):
    path = config({key: block})
    document = audit("clients", path, "--json").json
    (row,) = document["clients"]
    assert (row["understood"], row["reads"], row["writes_as"]) == (False, [], [])
    assert why in row["notes"][0] and f"hosts.{key}" in document["warnings"][0]
    assert document["headline"] == (
        f"1 client; not understood: hosts.{key}. No fault found, but not all that is read is known."
    )
    assert not any(KEY in audit("clients", path, "--format", name).text for name in FORMATS)


@pytest.mark.parametrize(
    ("block", "root", "unread"),
    [
        ({"workspace": "home"}, {}, 0),
        ({"workspace": "Home!"}, {}, 0),
        ({"folders": {"a": {"workspaceId": "home"}}}, {}, 0),
        ({}, {"workspace": "Home"}, 0),
        ({}, {"workspace": "${TEAM}"}, 0),
        ({"workspace": "away"}, {}, 1),
        ({"enabled": True}, {}, 1),
        ({}, {"workspace": "away"}, 1),
    ],
)
@pytest.mark.slow
def test_an_unknown_client_may_read_anything_in_its_workspace(audit, sample, block, root, unread):
    grok = {"workspace": "home", "observationMode": "directional"}
    path = config({"grok": grok, "kettle": block}, peerName="ada", **root)
    by_files = audit("clients", path, "--json").json["findings"]
    assert sum(finding["check"] == "unread-drawer" for finding in by_files) == unread
    traced = audit(sample, "trace", "rye", "--client", path, "--json").json
    assert (traced["verdict"] == "stranded") == bool(unread)
    checked = audit(sample, "check", "--only=unread-drawer", "--client", path)
    assert "Every drawer that grok reads is empty" in checked.text
    assert ("Only the known clients' recall" in checked.text) != bool(unread)


@pytest.mark.parametrize(("block", "severity"), [({}, "error"), ({"workspace": "home"}, "warning")])
@pytest.mark.slow
def test_what_only_an_unknown_client_may_read_is_a_warning(findings, sample, block, severity):
    sample.note("bot", "ada", "ada keeps bees.")
    path = config({"codex": {"workspace": "home"}, "kettle": block}, peerName="ada")
    (finding,) = findings(sample, "unread-drawer", "--client", path)
    assert finding["severity"] == severity
    assert ("though hosts.kettle may" in finding["message"]) == bool(block)


@pytest.mark.parametrize(("mode", "severities"), [("directional", ["warning"]), ("unified", [])])
@pytest.mark.slow
def test_a_fact_is_expected_of_the_known_clients_too(audit, sample, mode, severities):
    grok = {"workspace": "home", "observationMode": mode}
    path = config({"grok": grok, "kettle": {"workspace": "home"}}, peerName="ada")
    write("honcho-audit.toml", '[[expect]]\ntext = "rye"\n')
    checked = audit(sample, "check", "--only=expected-fact", "--client", path, "--json")
    assert [finding["severity"] for finding in checked.json["findings"]] == severities


def test_a_named_reader_stands_in_for_an_unknown_client(audit, sample):
    given = ("--client", config({"kettle": {"workspace": "home"}}), "--reader", "bot")
    assert audit(sample, "trace", "rye", *given, "--json").json["verdict"] == "stranded"


def openclaw(entry=ALLOWED, plugins=(), **root):
    entries = {"entries": {"openclaw-honcho": entry}}
    return file("openclaw.json", {"plugins": entries | dict(plugins)} | root)


@pytest.mark.parametrize(
    "agents",
    [
        {"entries": {"Miller": {}, "baker": {}}},
        {"list": [{"id": "Miller"}, {"id": "baker"}]},
        {"entries": {"miller": {}, "baker": {}}, "list": [{"id": "gone"}]},
        {"$include": "parts/agents.json5"},
    ],
)
def test_openclaws_agents(agents):
    write("parts/agents.json5", "{entries: {miller: {}, $include: ['more.json5']}}")
    write("parts/more.json5", "{baker: {}}")
    loaded = load_clients([openclaw(agents=agents)])
    assert [client.agent for client in loaded.clients] == ["agent-miller", "agent-baker"]


@pytest.mark.parametrize("name", ["openclaw.json", "missing.json5"])
def test_an_include_that_cannot_be_read_is_an_error(audit, name):
    result = audit("clients", openclaw(**{"$include": name}))
    assert result.code == 3 and name in result.text


@pytest.mark.parametrize(
    ("arguments", "stores", "reads", "blocked"),
    [
        ({}, True, True, False),
        ({"entry": {}}, False, True, True),
        ({"entry": {"hooks": {"allowConversationAccess": False}}}, False, True, False),
        ({"entry": {}, "meta": {"lastTouchedVersion": "2026.3.13"}}, True, True, False),
        ({"entry": {}, "meta": {"lastTouchedVersion": "2026.10.1"}}, False, True, True),
        ({"entry": {}, "plugins": {"enabled": False}}, False, False, False),
        ({"plugins": {"deny": ["openclaw-honcho"]}}, False, False, False),
    ],
)
def test_what_openclaw_lets_its_plugin_do(arguments, stores, reads, blocked):
    (client,) = load_clients([openclaw(**arguments)]).clients
    assert (client.stores, bool(client.reads), client.blocked) == (stores, reads, blocked)


def test_another_honcho_plugin_for_openclaw_is_named():
    path = file("openclaw.json", {"plugins": {"entries": {"my-honcho": {}, "weather": {}}}})
    assert drawers(path) == {"plugins.entries.my-honcho": (None, [])}


@pytest.mark.parametrize(
    ("variable", "value", "name"),
    [
        ("OPENCLAW_CONFIG_PATH", "etc/claw.json5", "etc/claw.json5"),
        ("OPENCLAW_CONFIG_PATH", "etc", "etc/openclaw.json"),
        ("HONCHO_CONFIG_PATH", "etc/mine.json", "etc/mine.json"),
    ],
)
def test_a_variable_names_the_file(monkeypatch, variable, value, name):
    path = file(name, {})
    monkeypatch.setenv(variable, value)
    assert usual_places() == [path]


@pytest.mark.parametrize("name", ["hooks.json", "hooks/hooks.json"])
def test_a_plugins_hooks_are_found_in_its_folder(name):
    handler = {"command": "curl $URL/v3/workspaces/home/peers/ada/chat"}
    file(f"plugin/{name}", {"hooks": {"SessionStart": [{"hooks": [handler]}]}})
    assert list(drawers(Path("plugin")).values()) == [("home", ["ada:ada"])]
