from pathlib import Path

import pytest

from honcho_audit.honcho import server_keys
from honcho_audit.settings.server_setup import ServerSetup
from honcho_audit.sources.install import install_at
from tests.other_stores import write

MODEL = "DERIVER_MODEL_CONFIG__MODEL"
COMPOSE = """
x-common: &common
  build: .
  {common}
services:
  web:
    <<: *common
    entrypoint: [sh, docker/entrypoint.sh]
  worker:
    <<: *common
    command: python -m src.deriver
    {worker}
  database:
    image: pgvector/pgvector:pg15
"""


def setup_of(env="", toml="", compose=None):
    write("files/.env", f"DB_CONNECTION_URI=postgresql://db/x\n{env}")
    write("files/config.toml", f"[summary]\nenabled = true\n{toml}")
    write("files/.env.template", f"{MODEL}=never")
    if compose:
        write("files/docker-compose.yml", COMPOSE.format(**{"common": "", "worker": ""} | compose))
    install = install_at([Path("files")])
    assert install.unread == []
    return ServerSetup(install.servers, install.services)


TOML = '[deriver.model_config]\nmodel = "toml"'
LISTED = {"common": "env_file: [{path: .env, required: false}]"}
OWN = {"worker": f"environment: [{MODEL}=own]"}


@pytest.mark.parametrize(
    ("files", "model"),
    [
        ({}, server_keys.DEFAULT_MODEL),
        ({"toml": TOML}, "toml"),
        ({"toml": TOML, "env": f"{MODEL}=env"}, "env"),
        ({"env": "deriver__model_config__model=env"}, "env"),
        ({"toml": TOML, "env": "DERIVER_MODEL_CONFIG_MODEL=env\nDERIVER_MODEL=env"}, "toml"),
        ({"env": f"{MODEL}=env", "compose": LISTED}, "env"),
        ({"env": f"{MODEL}=env", "compose": LISTED | OWN}, "own"),
        ({"env": f"{MODEL}=env", "toml": TOML, "compose": {"worker": ""}}, "toml"),
        (
            {"env": f"{MODEL}=env", "compose": OWN | {"common": "volumes: [./.env:/app/.env]"}},
            "env",
        ),
        (
            {"env": "M=filled", "compose": {"worker": f"environment: {{{MODEL}: '${{M}}'}}"}},
            "filled",
        ),
        ({"compose": {"worker": f"environment: ['{MODEL}=${{M:-usual}}']"}}, "usual"),
    ],
)
def test_the_model_that_the_deriver_really_uses(files, model):
    assert setup_of(**files).model_parts()[0].model == model


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("${UNSET:-${OTHER:-usual}}", "usual"),
        ("${UNSET:-${OTHER-${SET}}}-b", "a-b"),
        ("${SET:-${OTHER:-usual}}", "a"),
        ("${SET:+other}", "other"),
        ("${UNSET:+other}", None),
        ("${SET:?is needed}$$SET", "a$SET"),
    ],
)
def test_a_compose_file_fills_in_variables(written, value):
    compose = {"worker": f"environment: ['{MODEL}={written}']"}
    assert setup_of("SET=a", compose=compose).text(MODEL) == value


def test_an_override_adds_to_the_compose_file_and_a_deeper_copy_is_left_out():
    override = "services:\n  worker:\n    ports: !reset []\n    environment: {DERIVER_WORKERS: 2}"
    write("files/docker-compose.override.yml", override)
    write("files/backup/.env", "DERIVER_MODEL=old")
    setup = setup_of(compose=LISTED | OWN)
    assert (setup.text(MODEL), setup.number("DERIVER_WORKERS")) == ("own", 2)
    assert setup.text("DB_CONNECTION_URI") == setup.text("DB_CONNECTION_URI", "api")
    assert "DERIVER_MODEL" not in {given.key for given in setup.every_value()}


def test_the_shared_address_skips_embeddings_and_parts_with_their_own_key():
    env = "LLM_OPENAI_BASE_URL=http://u:pw@box:11434/v1?key=1\n"
    setup = setup_of(env + "SUMMARY_MODEL_CONFIG__OVERRIDES__API_KEY=k")
    addresses = {part.name: part.address for part in [*setup.model_parts(), setup.embedder()]}
    assert addresses["deriver"] == addresses["chat max"] == "box:11434/v1"
    assert addresses["summaries"] is addresses["embeddings"] is None


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("DERIVER_MODEL_CONFIG_MODEL", MODEL),
        ("DERIVER_FLUSH_ENABLE", "DERIVER_FLUSH_ENABLED"),
        ("DERIVER_MODEL_CONFIG__BASE_URL", "DERIVER_MODEL_CONFIG__OVERRIDES__BASE_URL"),
        ("[DREAMS]_DOCUMENT_THRESHOLD", "DREAM_DOCUMENT_THRESHOLD"),
        ("HONCHO_DERIVER_WORKERS", "DERIVER_WORKERS"),
        *((key, None) for key in ("POSTGRES_PASSWORD", "DB_PASSWORD", "DREAM_LATER_FEATURE")),
    ],
)
def test_a_key_that_is_not_read_may_resemble_one(key, meant):
    assert not server_keys.is_read(key)
    assert server_keys.probably_meant(key) == meant


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("docker-compose.yml", "services:\n  api: [sk-secret\n", "line 3: this is not valid YAML"),
        ("config.toml", "[deriver\n", "is not valid TOML"),
        (".env", "DERIVER_FLUSH_ENABLED=maybe", "DERIVER_FLUSH_ENABLED is not a boolean"),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(name, text, cause):
    write(f"files/{name}", text)
    (unread,) = install_at([Path("files")]).unread
    assert cause in unread.problem and "sk-secret" not in unread.problem


def test_other_programs_files_and_honchos_examples_are_passed_over():
    write("files/src/deriver/x.py", "")
    write("files/examples/honcho.json", "{}")
    write("files/pyproject.toml", "[project]\nname = 'honcho'")
    write("files/.env", "PORT=3000")
    install = install_at([Path("files")])
    assert not (install.servers or install.clients or install.unread)
