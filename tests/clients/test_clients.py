import json
from pathlib import Path

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.clients.loading import load_clients

KEY = "plainkeywithoutashape"
HOOK = 'curl -m 30 -H "X-Key: ' + KEY + '" $B/v3/workspaces/home/peers/bot/chat\n'
HERMES = {"workspace": "home", "aiPeer": "bot", "peerName": "ada", "dialecticReasoningLevel": "max"}


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    path.write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    return path


@pytest.fixture
def home():
    hosts = {"claude_code": {"observationMode": "directional"}, "codex": {}, "opencode": {}}
    write(
        "home/.honcho/config.json",
        {"apiKey": KEY, "peerName": "Ada", "workspace": "root", "hosts": hosts},
    )
    write("home/.hermes/honcho.json", {"apiKey": KEY, "hosts": {"hermes": HERMES}})
    write(
        "home/.openclaw/openclaw.json",
        "// mine\n{plugins: {entries: {'openclaw-honcho': {config: {timeoutMs: 9000,},},},},}",
    )
    handler = {"type": "command", "command": 'bash "$HOME/bin/recall.sh"', "timeout": 4}
    write("home/.claude/settings.json", {"hooks": {"UserPromptSubmit": [{"hooks": [handler]}]}})
    write("home/bin/recall.sh", HOOK)


def summary(client):
    reads = [f"{read['observer']}:{read['observed']}" for read in client["reads"]]
    return client["workspace"], reads, client["reasoning_level"], client["timeout_seconds"]


def test_the_usual_places_without_a_database(audit, home):
    document = audit("clients", "--json").json
    assert {client["name"]: summary(client) for client in document["clients"]} == {
        "hermes": ("home", ["bot:ada", "bot:bot"], "high", 30),
        "claude-honcho": ("claude_code", ["claude:Ada"], "medium", 4),
        "codex": ("root", ["Ada:Ada"], "low", 8),
        "opencode": (
            "opencode",
            ["user-ada:user-ada", "opencode:opencode", "opencode:user-ada"],
            None,
            None,
        ),
        "openclaw": ("openclaw", ["agent-main:owner", "owner:owner"], None, 9),
        "recall.sh": ("home", ["bot:bot"], "low", 4),
    }
    found = {(finding["check"], finding["subject"]) for finding in document["findings"]}
    assert found == {
        *(("unread-drawer", name) for name in ("claude-honcho", "codex")),
        *(
            ("capture-blocked", "openclaw"),
            ("level-capped", "hermes"),
            ("level-mismatch", "recall.sh"),
            ("short-timeout", "recall.sh"),
        ),
    }
    assert "Without a database" in document["left_out"]
    assert not any(KEY in audit("clients", "--format", name).text for name in FORMATS)


@pytest.mark.parametrize(
    "lifted",
    [{"reasoningLevelCap": "max"}, {"reasoningHeuristic": False}, {"dialecticDynamic": False}],
)
def test_matching_levels_and_timeouts_are_quiet(audit, lifted):
    hermes = write("honcho.json", {"hosts": {"hermes": HERMES | lifted}})
    hook = write("recall.sh", HOOK.strip() + """ -d '{"reasoning_level": "max"}'""")
    assert audit("clients", hermes, hook, "--json").json["findings"] == []


def test_a_broken_file_is_named_with_its_line_and_the_rest_are_reported(audit, home):
    write("home/.honcho/config.json", f'{{\n// a comment\n"apiKey": "{KEY}"\n"hosts": {{}}}}')
    write("home/.openclaw/openclaw.json", "{\nplugins: {\n]}")
    Path("home/bin/recall.sh").unlink()
    result = audit("clients")
    assert result.code == 3 and KEY not in result.text
    for words in (
        "config.json, line 4",
        "openclaw.json, line 3",
        "recall.sh",
        "bot's memory of ada",
    ):
        assert words in result.text


def test_sessions_override_and_contradict_the_file(audit, sample):
    observation = {"ai": {"observeOthers": False}}
    path = write(
        "honcho.json",
        {"aiPeer": "bot", "workspace": "home", "enabled": True, "observation": observation},
    )
    document = audit(sample, "clients", path, "--json").json
    assert summary(document["clients"][0])[1] == ["bot:ada", "bot:bot"]
    (finding,) = document["findings"]
    assert (
        finding["check"] == "client-contradicted"
        and "observe_others false for bot" in finding["message"]
    )
    agreeing = write("honcho.json", {"aiPeer": "bot", "workspace": "home", "enabled": True})
    assert audit(sample, "clients", agreeing, "--json").json["findings"] == []


def test_other_commands_read_client_files_only_when_asked(audit, sample, home, settings):
    assert audit(sample, "trace", "rye").code == 0
    settings('clients = ["~/.claude/settings.json"]')
    assert (
        "STRANDED in ada's memory of itself and bot's memory of ada: not read by recall.sh"
        in audit(sample, "trace", "rye").text
    )


def test_honchos_own_levels(audit):
    env = write(".env", f"LLM_KEY={KEY}\nDIALECTIC_LEVELS__max__MODEL_CONFIG__MODEL=big\n")
    toml = write(
        "config.toml",
        "[dialectic]\nMAX_OUTPUT_TOKENS = 900\n[dialectic.levels.max]\nMAX_TOOL_ITERATIONS = 3",
    )
    levels = audit("clients", toml, env, "--json").json["levels"]
    assert levels[-1] == {
        "level": "max",
        "model": "big",
        "tool_iterations": 3,
        "output_tokens": 900,
        "assumed": [],
    }
    assert levels[0]["output_tokens"] == 250


def test_no_client_is_not_a_clean_audit(audit):
    assert audit("clients").code == 3


@pytest.mark.parametrize(
    ("command", "timeouts"),
    [
        ("npx eslint --fix src/**/*.ts", []),
        ("if [[ $f == *.py ]]; then ruff format gone.py; fi", []),
        ("cd bin && bash recall.sh gone.py", [30]),
        ("timeout 4 bin/recall.sh", [4]),
        ("bash -c 'cd bin; timeout -k 1 5s ./recall.sh' 2>&1", [5]),
    ],
)
def test_only_an_executed_file_is_a_hook_script(command, timeouts):
    write("bin/recall.sh", HOOK)
    hooks = {"UserPromptSubmit": [{"hooks": [{"command": command}]}]}
    loaded = load_clients([write("settings.json", {"hooks": hooks})])
    assert ([c.hook_timeout for c in loaded.clients], loaded.problems) == (timeouts, [])


@pytest.mark.parametrize("name", ["honcho.json", "config.json"])
def test_hermes_at_the_root_beside_another_plugins_block(name):
    loaded = load_clients([write(name, HERMES | {"hosts": {"claude_code": {}}})])
    assert {client.kind for client in loaded.clients} == {"hermes", "claude-honcho"}
