"""The command: its files, its words, its screen and its secrets."""

import json
import os
from pathlib import Path

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.demo.builder import UNSET, Sample
from tests.log.writing import request
from tests.other_stores import write, write_transcript
from tests.text.test_credentials import noise
from tests.why.installs import context, entry, hermes, log, post, talk, turns, working

STAGES = ["settings", "capture", "queue", "deriver", "drawer", "dream", "recall"]


def test_rows_alone_leave_settings_and_recall_unchecked(why, audit, load):
    database = load(working())
    found = why(database, code=0)
    assert [row["stage"] for row in found["stages"]] == STAGES
    assert [found.state(stage) for stage in STAGES] == ["unchecked", *["ok"] * 5, "unchecked"]
    assert "Honcho's log would tell most" in audit(database, "why").text


def test_without_a_lead_the_screen_shows_what_only_looks_amiss(audit):
    sample = working()
    sample.say("chat", "ada", "And how are you keeping on this grey morning?")
    screen = audit(sample, "why").text
    assert "1 message by people gave no observation" in screen and "grey morning" in screen
    assert "No fault shows" in screen


def test_the_step_is_that_of_the_workspace_that_leads(why):
    sample = working()
    for workspace in ("home", "work"):
        sample.workspace = workspace
        sample.once("workspaces", name=workspace)
        talk(sample, f"at-{workspace}", 1)
        sample.enqueue(sample.say(f"at-{workspace}", "ada", "I moved."), ["ada"], error="X: 1")
    found = why(sample)
    assert found["steps"][0]["command"][-2:] == ["-w", found.lead["workspace"]]


def test_a_damaged_config_toml_is_said_to_void_all_of_it(why):
    write("files/config.toml", "[deriver]\nworkers = 2\nmodel = small\n")
    found = why(working(), code=3)
    assert "ignores the whole file" in found["checks"][-1]["reason"]
    assert found["steps"][0]["text"].startswith("Mend config.toml")


def test_a_claim_that_was_never_finished_is_named(why):
    sample = working()
    item = sample.enqueue(sample.say("chat", "ada", "I moved. " * 600), ["ada"], processed=False)
    key = item["work_unit_key"]
    sample.add("active_queue_sessions", work_unit_key=key, last_updated=sample.now)
    sample.wait(hours=5)
    sample.heartbeat()
    assert "A worker claimed some at" in why(sample).lead["seen"]


def test_a_split_does_not_lead_if_the_fact_is_filed_and_recall_fails(why):
    sample = Sample("home")
    talk(sample, "chat", 8, agent="ada", members={"ada": UNSET})
    sample.session("chat", {"ada": UNSET, "bot": UNSET})
    for text in ("I am slow today.", "I like lists."):
        sample.derive([sample.say("chat", "bot", text)], f"bot says: {text}")
    log(*turns(8, post(), request("peers/ada/context", 401, "GET")))
    assert why(sample, "--reader", "ada")["stage"] == "drawer"
    assert why(sample, "--reader", "ada", "--expect", "otters")["stage"] == "recall"


def test_a_refused_hermes_is_told_where_its_key_goes(why):
    hermes({"apiKey": "k"})
    log(*turns(8, post(status=401)))
    assert "its host block" in why(working())["steps"][0]["text"]


def test_a_database_whose_name_cannot_be_read_is_not_called_another(why):
    uris = {"api": "postgresql://u:pw@db/one", "deriver": "postgresql://u:p/w@db/one"}
    services = {n: {"build": ".", "environment": {"DB_CONNECTION_URI": u}} for n, u in uris.items()}
    write("files/compose.yml", "services: " + json.dumps(services))
    sample = working()
    sample.enqueue(sample.say("chat", "ada", "I moved?"), ["ada"], processed=False)
    sample.wait(hours=5)
    sample.say("chat", "ada", "Hello?")
    assert why(sample).off == {"settings": "odd", "queue": "broken"}


def test_the_ledger_counts_each_stage(why, audit, load):
    sample = working()
    log(*turns(8), post(status=500))
    database = load(sample)
    (ledger,) = why(database)["ledgers"]
    counts = {"posts": 9, "posts_refused": 1, "stored": 16, "queued": 8, "derived": 8}
    counts |= {"observations": 16, "embedded": 16, "recalls": 16, "typed": None}
    assert {name: ledger[name] for name in counts} == counts
    page = audit(database, "why", "--from", "files", "--format", "html").out
    assert '<b>9</b> posts <strong class="bad">1 lost</strong>' in page


@pytest.mark.parametrize(
    ("name", "text", "stage"),
    [
        ("config.toml", "[deriver", "settings"),
        ("honcho.json", "{", "recall"),
        ("honcho.log", "?", "dream"),
    ],
)
def test_an_unreadable_file_leaves_its_stage_unchecked(why, name, text, stage):
    hermes()
    log(*turns(8), name="files/api.txt")
    write(f"files/{name}", text)
    found = why(working(), code=3)
    assert found.state(stage) == "unchecked"
    assert name in found["checks"][-1]["reason"] and found["headline"].startswith("INCOMPLETE")


@pytest.mark.parametrize("name", ["package.json", "events.jsonl"])
def test_a_named_file_that_tells_nothing_is_said_to_be_unused(audit, load, name):
    database = load(working())
    hermes()
    write(f"files/{name}", '{"size": 3}\n')
    named = audit(database, "why", "--from", f"files/{name}", "--from", "files/honcho.json").text
    assert f"{name} was not used" in named and "honcho.json was not used" not in named
    assert "was not used" not in audit(database, "why", "--from", "files").text


@pytest.mark.parametrize("text", ['[{"tool": "honcho"}]', '{"tool": "honcho"}\n{"tool": "x"}\n'])
def test_data_in_a_folder_is_not_taken_for_a_damaged_client(why, text):
    hermes()
    write("files/export.json", text)
    why(working(), code=0)


def test_a_second_env_file_and_a_closed_subfolder_are_named_and_fail_nothing(why, monkeypatch):
    write("files/a/.env", "DREAM_ENABLED=true")
    write("files/b/.env", "DREAM_ENABLED=true")
    Path("files/pgdata").mkdir()
    scandir = os.scandir

    def closed_to_us(path):
        if str(path).endswith("files/pgdata"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", closed_to_us)
    assert why(working(), code=0)["warnings"] == [
        "Cannot read files/pgdata: Permission denied.",
        "files/b/.env was not read, since files/a/.env was.",
    ]


def test_a_placeholder_key_does_not_hide_the_host_of_that_name(audit):
    write("files/.env", "LLM_OPENAI_API_KEY=ollama\nLLM_OPENAI_BASE_URL=http://ollama:11434/v1")
    assert "ollama:11434" in audit(working(), "why", "--from", "files", "--verbose").text


def test_a_long_setting_is_masked_before_it_is_cut(audit):
    secret = noise(36)
    write("files/.env", f"NAMESPACE={'a-' * 32}ghp_{secret}")
    assert secret[:8] not in audit(working(), "why", "--from", "files", "--verbose").text


def test_files_are_found_unasked_and_never_name_the_database(why, audit, load):
    write(".env", "DB_CONNECTION_URI=postgresql://127.0.0.1:1/x\nDREAM_ENABLED=false")
    log(*turns(8), name="honcho.log")
    home = Path(os.environ["HOME"])
    hermes()
    write(home / ".hermes/honcho.json", Path("files/honcho.json").read_text())
    write(home / ".honcho/config.json", json.dumps({"hosts": {"codex": {"workspace": "far"}}}))
    Path("files/honcho.json").unlink()
    Path("files").rmdir()
    found = why(load(working()))
    assert [Path(path).name for path in found["read"]] == ["honcho.log", ".env", "honcho.json"]
    assert found.off == {"settings": "odd"}
    assert audit("why").code == 2


def test_another_workspaces_errors_are_left_out(why):
    failure = "Error processing representation batch for work unit representation:{}:s:ada: no"
    for workspace, off in (("shop", {}), ("home", {"deriver": "broken"})):
        log(
            *turns(8), *turns(2, entry("ERROR", "deriver.queue_manager", failure.format(workspace)))
        )
        assert why(working(), "-w", "home").off == off


def test_other_services_lines_and_mended_errors_are_no_fault(why):
    old = "2026-01-20 09:00:00"
    mended = [entry("ERROR", "deriver.deriver", "Boom", time=old), post(status=500)] * 6
    mine = [*mended, entry("INFO", "x", "Up"), *turns(8)]
    postgres = "database-1 | 2026-03-09 09:00:00.123 UTC [71] FATAL:  the system is shutting down"
    lines = [f"api-1 | {line}" for text in mine for line in text.splitlines()]
    log(*lines, *[postgres] * 3, *["proxy-1 | ERROR: no upstream"] * 3)
    found = why(working(), "--verbose")
    assert found.off == {} and "shutting down" in " ".join(found["digest"]["log"])


def with_a_decision():
    sample = working(4)
    sample.session("code", {"ada": UNSET, "coder": UNSET})
    asked = sample.say("code", "ada", "가마 온도를 몇 도로 맞출까?")
    sample.derive([asked], "ada asked about firing.")
    sample.derive(
        [sample.say("code", "coder", "1240으로 가자.")], "coder chose 1240 as the kiln heat."
    )
    return sample


@pytest.mark.parametrize("words", ["가마 온도 뭐였지", "which kiln heat did we choose"])
def test_words_lead_to_the_fact_and_its_drawer(why, load, words):
    database = load(with_a_decision())
    found = why(database, words, "--reader", "ada", code=1)
    (match,) = [match for match in found["matches"][:2] if "1240" in match["content"]]
    assert (match["delivered"], match["observers"]) == (False, ["coder"]) and match[
        "source_message"
    ]
    assert found["stages"] == why(database, "--reader", "ada")["stages"]
    assert {match["delivered"] for match in why(database, words)["matches"]} == {None}


def test_an_expected_or_rejected_value_comes_first(why):
    first, *_ = why(with_a_decision(), "otters", "--reject", "1240")["matches"]
    assert (first["content"], first["is_rejected"]) == ("coder chose 1240 as the kiln heat.", True)


def test_words_lead_to_what_was_never_derived_or_stored(why):
    sample = working(4)
    said = sample.say("chat", "ada", "My brother keeps alpacas.")
    sample.enqueue(said, ["ada"], error="TimeoutError: slow")
    loose = why(sample, "it forgot my brother's alpacas")["underived"]
    assert (loose["place"], loose["fate"]) == (said["public_id"], "failed")
    typed = [said["content"], "The shed key hangs in the porch."]
    write_transcript("files/projects/p/a.jsonl", [("user", t, said["created_at"]) for t in typed])
    talk(sample, "chat", 2)
    assert why(sample, "where is the shed key")["underived"]["fate"] == "lost"


def test_a_large_database_is_judged_by_its_newest_messages(why, monkeypatch):
    for module in ("analysis.ledger.rows", "service.commands.why"):
        monkeypatch.setattr(f"honcho_audit.{module}.MOST_MESSAGES", 6)
    found = why(working(), "reading about otters")
    assert found["ledgers"][0]["stored"] == 7 and "newest 6 messages" in found["warnings"][0]
    assert found["matches"][0]["content"] == "ada reads about otters."


def test_a_balance_that_fails_is_not_clean(why, monkeypatch):
    monkeypatch.setattr("honcho_audit.balances.drawer._were_cleared", None)
    assert why(working(), code=3).state("drawer") == "unchecked"


def a_noisy_install():
    sample = Sample("")
    for number in range(12):
        sample.workspace = f"home{number}"
        talk(sample, "a-session-with-a-long-name" * 3, 2, members={"ada": UNSET, "bot": UNSET})
    words = [f"{'abcdefgh'[n % 8] * (n + 3)} went wrong " * 30 for n in range(40)]
    loggers = ["deriver.deriver", "dreamer.x", "routers.peers", "config", "reconciler.x"] * 8
    log(*(entry("ERROR", *pair) for pair in zip(loggers, words, strict=True)), context(status=500))
    write("files/.env", "\n".join(f"DERIVER_NOVEL_{n}=1" for n in range(300)) + "\nDREAM_MODEL=x")
    return sample


@pytest.mark.slow
def test_the_screen_fits_whatever_is_wrong(audit, load, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    arguments = (load(a_noisy_install()), "why", "reading about otters", "--from", "files")
    short, long = audit(*arguments).out, audit(*arguments, "--verbose").out
    assert 25 < len(short.splitlines()) <= 40 and 6000 < len(long) <= 9000
    for screen in (short, long):
        assert [line.split()[0] for line in screen.split("\n\n")[1].splitlines()] == STAGES
        assert screen.split("\n\n")[-1].startswith("Next")


@pytest.mark.slow
def test_no_format_prints_a_key_of_the_log_or_the_settings(audit, load):
    token, plain = noise(40), "marmalade-weekday"
    write(
        "files/.env", f"LLM_OPENAI_API_KEY={plain}\nDB_CONNECTION_URI=postgresql://u:Xy77plum@h/d"
    )
    hermes({"apiKey": "qx7-garden-key", "baseUrl": f"http://u:Xy77plum@h/?key={token}"})
    errors = (
        f"Incorrect key provided: {plain}",
        f"Bearer {token}",
        "no Xy77plum or qx7-garden-key",
    )
    log(*(entry("ERROR", "deriver.deriver", text) for text in errors), context(f"key={token}", 500))
    database = load(working())
    for name in FORMATS:
        text = audit(database, "why", "--from", "files", "-v", "--format", name).text
        assert not any(secret in text for secret in (token, plain, "Xy77plum", "qx7-")), name
        assert ("Incorrect key provided" in text) == (name not in ("junit", "github")), name


@pytest.mark.slow
def test_no_part_of_an_unescaped_password_is_taken_for_a_host(audit, load):
    lines = [
        "DERIVER_WORKERS=2",
        "CACHE_URL=redis://:Tr0ub4dor#3x@redis:6379/0",
        "LLM_OPENAI_BASE_URL=http://me:Hx7kP2?wQ@box:11434/v1",
        "DB_CONNECTION_URI=postgresql://u:Zk3/vQ9xLm2@h/d",
    ]
    write("files/.env", "\n".join(lines))
    text = audit(load(working()), "why", "--from", "files", "-v", "--json").text
    assert "CACHE_URL=" in text
    assert not any(part in text for part in ("Tr0ub4dor", "Hx7kP2", "Zk3", "vQ9xLm2"))


@pytest.mark.parametrize("arguments", [["--from", "nowhere"], ["x" * 2001], ["--expect", ""]])
def test_bad_input_is_refused(audit, arguments):
    assert audit("why", "--demo", *arguments).code == 2
