"""The server's own files, and other files that are no client's, whatever they are called."""

from pathlib import Path

import pytest

from honcho_audit.sources.clients.loading import load_clients
from tests.other_stores import write

LOW = "DIALECTIC_LEVELS__low__MODEL_CONFIG__MODEL"
ENV = f"# For Honcho\n{LOW}=rye-8b\n"
TOML = '# For Honcho\n[dialectic.levels.low.model_config]\nmodel = "rye-8b"\n'
SERVICE = "services:\n  {}:\n    image: honcho\n"
COMPOSE = SERVICE.format("api") + f"    environment:\n      {LOW}: rye-8b\n"


def low_model(document):
    return next(row["model"] for row in document["levels"] if row["level"] == "low")


@pytest.mark.parametrize(
    ("name", "text"), [("env.sample", ENV), ("config.toml.mine", TOML), ("stack.yaml", COMPOSE)]
)
def test_a_servers_file_is_known_by_what_it_holds(audit, name, text):
    write(name, text)
    document = audit("clients", name, "--json").json
    assert (document["clients"], document["findings"], low_model(document)) == ([], [], "rye-8b")
    loaded = load_clients([Path(name)])
    assert not loaded.clients and "a server's settings" in loaded.problems[0]


@pytest.mark.parametrize("made", ["image: example/honcho:3", "build: ."])
def test_honchos_image_runs_the_api_under_any_name(audit, made):
    text = COMPOSE.replace("api", "honcho").replace("image: honcho", made)
    write("compose.yml", f"{text}  ui:\n    image: honcho-ui\n")
    document = audit("clients", "compose.yml", "--json").json
    assert (low_model(document), document["warnings"]) == ("rye-8b", [])


def test_honchos_folder_stands_for_its_files(audit):
    write("server/.env", ENV)
    assert low_model(audit("clients", "server", "--json").json) == "rye-8b"
    write("other/notes.txt", "")
    assert "has no client's settings" in audit("clients", "other").text


def test_a_compose_file_comes_with_its_override_and_env_files(audit):
    write("compose.yml", SERVICE.format("deriver") + "    env_file: [gone.env]\n")
    write("compose.override.yml", COMPOSE.replace("api", "deriver"))
    document = audit("clients", "compose.yml", "--json").json
    no_api, missing = document["warnings"]
    assert low_model(document) == "rye-8b" and "its deriver" in no_api and "gone.env" in missing


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("compose.yml", "services:\n  db:\n    image: postgres\n", "no service runs Honcho"),
        ("pyproject.toml", '[project]\nname = "honcho"\n', "none of the settings"),
        (".env", "HONCHO_API_KEY=x\n", "none of the settings"),
        ("config.yaml", "memory:\n  provider: honcho\n", "neither a hook script"),
        ("README.md", "# Honcho\n", "neither a hook script"),
    ],
)
def test_another_kind_of_file_is_named_as_such(audit, name, text, cause):
    write(name, text)
    result = audit("clients", name)
    assert result.code == 3 and cause in result.text


@pytest.mark.parametrize("start", ["", "#!/bin/sh\n"])
def test_a_script_may_set_one_of_honchos_variables(start):
    write("recall", f"{start}DERIVER_WORKERS=2\ncurl $B/v3/workspaces/home/peers/ada/chat\n")
    assert load_clients([Path("recall")]).clients[0].reads == (("ada", "ada"),)


@pytest.mark.parametrize(
    ("text", "cause"), [(COMPOSE, "is a Compose file"), ('\n{\n "a": 1\n}', "line 3: this is not")]
)
def test_an_env_file_that_is_none_is_refused(audit, text, cause):
    write("given", text)
    result = audit("clients", "--env-file", "given")
    assert result.code == 2 and cause in result.err and "dotenv" not in result.err


@pytest.mark.parametrize(("flag", "text"), [("--env-file", TOML), ("--honcho-config", ENV)])
def test_either_flag_takes_either_format(audit, flag, text):
    write("given", text)
    assert low_model(audit("clients", flag, "given", "--json").json) == "rye-8b"


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        ("config.toml", '[dialectic.levels.low]\nMODEL = "rye-8b"\n', "LOW__MODEL in"),
        (".env", "DIALECTIC_LEVELS__low__MODEL=rye-8b\n", "LOW__MODEL in"),
        ("compose.yml", COMPOSE.replace("MODEL_CONFIG__", ""), "LOW__MODEL in"),
        (".env", ENV.replace("CONFIG__MODEL", "CONFIG_MODEL"), f"reads {LOW.upper()}"),
    ],
)
def test_a_key_that_honcho_does_not_read_is_named(audit, name, text, key):
    write(name, text)
    document = audit("clients", name, "--json").json
    (finding,) = document["findings"]
    assert finding["check"] == "unread-setting" and key in finding["message"]
    assert low_model(document) in finding["message"] and low_model(document) != "rye-8b"


def test_a_line_that_honcho_skips_is_named(audit):
    write(".env", f"DERIVER_WORKERS=2\n\n{LOW}: rye-8b\n")
    (finding,) = audit("clients", ".env", "--json").json["findings"]
    assert "line 3 of .env" in finding["message"] and "rye" not in finding["message"]
