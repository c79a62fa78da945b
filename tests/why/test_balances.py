"""Each balance, on an install that has its fault and on one that only looks so."""

import json

import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.log.writing import compact, request
from tests.other_stores import write, write_transcript
from tests.vectors import at
from tests.why.installs import (
    answer,
    context,
    entry,
    hermes,
    log,
    post,
    session_context,
    talk,
    turns,
    working,
)

CASES = {}
OWN_MODEL = "DERIVER_MODEL_CONFIG__MODEL=small\nLLM_OPENAI_API_KEY=none\n"
GAVE_UP = entry("ERROR", "utils.summarizer", "No summary", "x.NotFoundError: no gpt-5.4-mini")


def case(stage, state, words):
    """The function adds the fault if `faulty`, else a near miss, to a working sample."""

    def add(plant):
        CASES[plant.__name__] = (plant, stage, state, words)

    return add


@case("settings", "broken", "asks for gpt-5.4-mini at box/v1, and fails")
def default_model(sample, faulty):
    own = "LLM_OPENAI_BASE_URL=http://box/v1\nEMBEDDING_MODEL_CONFIG__OVERRIDES__BASE_URL=http://b"
    write("files/.env", OWN_MODEL + own * faulty)
    log(*turns(8), *[GAVE_UP] * faulty)


@case("settings", "odd", "does not read DERIVER_PROVIDER")
def retired_key(sample, faulty):
    write("files/config.toml", f"[deriver]\nworkers = 2\n{'PROVIDER' if faulty else 'novel'} = 1")


@case("settings", "odd", "embeddings go to OpenAI itself")
def embeddings_elsewhere(sample, faulty):
    own = "" if faulty else "EMBEDDING_MODEL_CONFIG__OVERRIDES__BASE_URL=http://box/v1"
    write("files/.env", f"LLM_OPENAI_BASE_URL=http://box/v1\n{own}")


@case("settings", "broken", "in a container is the container itself")
def loopback_in_a_container(sample, faulty):
    address = "environment: [OPENAI_BASE_URL=http://localhost:11434, DERIVER_WORKERS=1]"
    write("files/compose.yaml", f"services:\n  api:\n    {address}\n  deriver:\n    {address}")
    log(*turns(8), *[entry("ERROR", "deriver.deriver", "Connection error.")] * faulty)


@case("settings", "odd", "different values for DB_SCHEMA")
def processes_differ(sample, faulty):
    schemas = {"api": "a", "deriver": "b" if faulty else "a"}
    services = {n: {"build": ".", "environment": {"DB_SCHEMA": s}} for n, s in schemas.items()}
    write("files/compose.yml", "services: " + json.dumps(services))


@case("settings", "broken", "The deriver watches another database")
def two_databases(sample, faulty):
    uris = {
        name: f"postgresql://u:pw@db/{name if faulty else 'one'}" for name in ("api", "deriver")
    }
    services = {n: {"build": ".", "environment": {"DB_CONNECTION_URI": u}} for n, u in uris.items()}
    write("files/compose.yml", "services: " + json.dumps(services))
    sample.enqueue(sample.say("chat", "ada", "I moved?"), ["ada"], processed=not faulty)
    sample.wait(hours=5)
    sample.say("chat", "ada", "Hello?")


@case("settings", "odd", "starts no deriver")
def no_deriver(sample, faulty):
    write(
        "files/compose.yml",
        f"services:\n  api: {{build: .}}\n  {'web' if faulty else 'deriver'}: {{build: .}}",
    )


@case("settings", "odd", "DREAM_DOCUMENT_THRESHOLD is 5,000")
def starving_limit(sample, faulty):
    write("files/.env", f"DREAM_DOCUMENT_THRESHOLD={5000 if faulty else 100}")


@case("settings", "odd", "recall_mode is not read, though recallMode would be")
def misspelt_client_key(sample, faulty):
    hermes(**{"recall_mode" if faulty else "somethingNewer": "context"})


@case("settings", "broken", "may post to the hosted Honcho")
def client_never_posts(sample, faulty):
    hermes({"baseUrl": None}, aiPeer="twin" if faulty else "bot")


@case("settings", "odd", "does not keep dialecticCadence 4: it made 16 chat calls")
def cadence_ignored(sample, faulty):
    talk(sample, "more", 8)
    hermes(dialecticCadence=4 if faulty else 1)
    log(*turns(8), *turns(8, post("more"), context(), answer()))


@case("settings", "odd", "although sessionStrategy is per-repo")
def sessions_by_title(sample, faulty):
    hermes(sessionStrategy="per-repo")
    for name in ("Fixing-the-pump", "Why-it-leaks") if faulty else ("pump-house", "leak-log-two"):
        talk(sample, name, 2)


def _conversation(name, sample, stored):
    said = talk(sample, name, stored)
    typed = [("user", row["content"], row["created_at"]) for row in said]
    typed += [
        ("user", f"A thought of {name} on {n}", said[-1]["created_at"]) for n in "abc"[stored:]
    ]
    write_transcript(f"files/projects/p/{name}.jsonl", typed, name)


@case("capture", "broken", "every turn after a conversation's first")
def lost_turns(sample, faulty):
    for name in "abc":
        _conversation(name, sample, 1 if faulty else 3)
    talk(sample, "later", 2)


@case("capture", "broken", "listed under noisePatterns in honcho.json")
def filtered_turns(sample, faulty):
    hermes(noisePatterns=["never typed", "A thought of"])
    for name in "abc":
        _conversation(name, sample, 1 if faulty else 3)
    talk(sample, "later", 2)


@case("capture", "odd", "Nothing of that project is stored here")
def another_projects_turns(sample, faulty):
    _conversation("a", sample, 3)
    lost = [("user", f"A note on the {name}", sample.now) for name in ("roof", "well", "gate")]
    write_transcript("files/projects/other/b.jsonl", lost * faulty or [{"type": "summary"}], "b")
    talk(sample, "later", 2)


@case("capture", "odd", "6 of 9 prompts were never posted")
def reads_without_posts(sample, faulty):
    calls = []
    for name in "abc":
        talk(sample, name, 1 if faulty else 3)
        calls += [session_context(name), post(name)]
        calls += turns(2, session_context(name), *[post(name)] * (not faulty))
    log(*calls)


@case("capture", "broken", "refused 3 of 11 posts with status 422")
def refused_posts(sample, faulty):
    log(*turns(8), *turns(3, post(status=422)) if faulty else [request("peers/x/card", 404, "GET")])


@case("capture", "odd", "accepted messages that this database lacks")
def another_database(sample, faulty):
    log(entry("INFO", "main", "Up", time="2026-03-09 09:00:00"), *turns(30 if faulty else 8))


@case("capture", "odd", "seems to post as ada: 9 messages repeat 1 text")
def scripted_speech(sample, faulty):
    for number in range(9):
        text = (
            f"Triage ticket {number} and attach a patch for the reviewers." if faulty else "Go on."
        )
        sample.wait(minutes=5)
        sample.session(f"job{number}", {"ada": USER, "bot": AGENT})
        sample.say(f"job{number}", "ada", text)
        sample.say(f"job{number}", "bot", "Done.")


@case("capture", "odd", "cut bot's messages at 500 characters")
def cut_messages(sample, faulty):
    sample.session("long", {"ada": USER, "bot": AGENT})
    for number, letter in enumerate("abc"):
        sample.say("long", "ada", "More?")
        sample.say("long", "bot", (f"{letter} " * 400)[: 500 if faulty else 500 + 90 * number])


@case("capture", "odd", "saves nothing of a conversation until")
def saves_late(sample, faulty):
    hermes(recallMode="tools", initOnSessionStart=not faulty)


@case("capture", "broken", "its agent.log has 3 warnings about Honcho")
def clients_own_log(sample, faulty):
    lines = (f"2026-03-09 09:0{n}:00 WARNING honcho sync failed" for n in range(3 if faulty else 1))
    log(*lines, name="files/logs/agent.log")


@case("queue", "odd", "bo's observe_me is false on the session")
def person_not_observed(sample, faulty):
    talk(sample, "side", 1, members={"ada": USER, "bot": AGENT, "bo": {"observe_me": False}})
    for subject in ("ponds", "barns", "hedges"):
        sample.say("side", "bo", f"I have long been reading about {subject}." if faulty else "Yes.")


@case("queue", "odd", "turns off the flush by age")
def never_flushed(sample, faulty):
    write("files/.env", "DERIVER_REPRESENTATION_BATCH_MAX_AGE_SECONDS=0")
    sample.enqueue(sample.say("chat", "ada", "I moved."), ["ada"], processed=False)
    sample.wait(minutes=600 if faulty else 20)
    sample.heartbeat()


@case("queue", "odd", "The deriver keeps restarting")
def restarts(sample, faulty):
    start = "Starting deriver queue processor"
    times = (f"2026-03-09 09:0{n}:00" if faulty else f"2026-03-0{n + 1} 09:00:00" for n in range(6))
    log(*turns(8), *(entry("INFO", "x", start, time=time) for time in times))


@case("deriver", "broken", "Deriving fails with QuotaError: Honcho logs 2 errors")
def unknown_error(sample, faulty):
    level, logger = ("ERROR", "deriver.deriver") if faulty else ("WARNING", "llm.api")
    log(*turns(8), *turns(2, entry(level, logger, "Failed at attempt 1/3", "x.QuotaError: spent")))


@case(
    "deriver",
    "broken",
    "for 2 messages, and Honcho does not try them again. The model was called 2",
)
def failed_items(sample, faulty):
    for text in ("I moved house.", "It is by the weir."):
        said = sample.say("chat", "ada", text)
        sample.enqueue(said, ["ada"], error="SaveError: 429" if faulty else None)
    log(*turns(2, compact("minimal_deriver_18_ada", ending_message_id=said["id"])))


@case("deriver", "odd", "drew nothing from 7 of 15 messages")
def nothing_derived(sample, faulty):
    for letter in "abcdefg":
        text = f"My cousin {letter} grows rhubarb behind the old signal box{'.' if faulty else '?'}"
        sample.say("chat", "ada", text + " " * ord(letter))
        sample.say("chat", "bot", f"Is {letter} so.")
    sample.summary("chat", "They spoke of rhubarb.")


@case("deriver", "odd", "custom_instructions may tell it")
def told_to_leave_out(sample, faulty):
    configuration = {"reasoning": {"custom_instructions": "Note nothing of family."}}
    sample.tables["workspaces"][0]["configuration"] = configuration
    for letter in "abcd" if faulty else "a":
        sample.say("chat", "ada", f"My cousin {letter * 3} grows rhubarb behind the signal box.")
        sample.say("chat", "bot", f"Is {letter} so.")
    talk(sample, "later", 2)
    sample.summary("chat", "They spoke of rhubarb.")


@case("drawer", "broken", "6 of 16 observations have no vector")
def cleared_vectors(sample, faulty):
    for row in sample.tables["documents"][:6]:
        row["sync_state"] = "pending"
    sample.wait(minutes=40 if faulty else 2)
    sample.say("chat", "ada", "Hello?")


@case("drawer", "odd", "The embedding model seems to have changed")
def another_embedder(sample, faulty):
    talk(sample, "later", 6)
    for row in sample.tables["documents"]:
        row["embedding"] = at(0 if row["session_name"] == "chat" else 90 if faulty else 75)


@case("drawer", "odd", "kept the older observation with the old number")
def correction_merged(sample, faulty):
    first = sample.say("chat", "ada", "The ferry to the island leaves at 9.")
    sample.derive([first], "ada's ferry to the island leaves at 9.", "bot", times_derived=2)
    again = sample.say("chat", "ada", f"Mind, the island ferry leaves at {11 if faulty else 9}.")
    log(compact("minimal_deriver_18_ada", ending_message_id=again["id"], observation_count=1))


@case("drawer", "broken", "that no drawer has")
def made_and_missing(sample, faulty):
    metrics = {"starting_message_id": 1, "ending_message_id": 16, "observation_count": 8}
    log(compact("minimal_deriver_16_ada", **metrics))
    if faulty:
        sample.tables["documents"].clear()


@case("drawer", "odd", "5 of 16 messages have no vector")
def messages_without_vectors(sample, faulty):
    del sample.tables["message_embeddings"][-5:]
    sample.wait(minutes=40 if faulty else 2)
    sample.say("chat", "ada", "Hello?")


@case("drawer", "odd", "Deleting a session deletes the observations")
def deleted_session(sample, faulty):
    log(*turns(8), request("sessions/old" if faulty else "conclusions/one", 204, "DELETE"))


@case("drawer", "odd", "passing remarks in session debug")
def self_image(sample, faulty):
    talk(sample, "debug", 1, members={"ada": USER, "bot": UNSET | {"observe_others": True}})
    for number in range(16):
        sample.wait(minutes=0 if faulty else 9)
        said = sample.say("debug", "bot", f"Part {'ab'[number % 2] * number} is {number}.")
        sample.derive([said], f"bot found part {'ab'[number % 2] * number} at {number}.")
        sample.say("debug", "ada", "Next.")
    sample.summary("debug", "They looked at parts.")
    log(context(), context("target=bot"))
    return ["--settings", _skipping("config-drift")]


def _skipping(*checks):
    write("skip.toml", f"skip = {json.dumps(checks)}")
    return "skip.toml"


@case("dream", "odd", "A summary was due and is missing")
def summary_missing(sample, faulty):
    talk(sample, "chat", 3)
    write("files/.env", "DERIVER_WORKERS=1\nSUMMARY_MESSAGES_PER_SHORT_SUMMARY=" + "20" * faulty)
    if not faulty:
        sample.summary("chat", "They spoke of otters.")


@case("dream", "odd", "left no conclusion and no card")
def dream_in_vain(sample, faulty):
    sample.dream("bot", "ada")
    sample.card("bot", "ada", [] if faulty else ["ATTRIBUTE: reads about otters"])


@case("dream", "odd", "a dream merged them")
def merged_away(sample, faulty):
    premises = sample.tables["documents"][:6:2]
    sample.deduce(premises, "ada reads a lot.")
    for row in premises[not faulty :]:
        row["deleted_at"] = sample.now


@case("dream", "odd", "a restart forgets the wait")
def dream_cancelled(sample, faulty):
    write("files/.env", "DREAM_DOCUMENT_THRESHOLD=6")
    sample.wait(minutes=600 if faulty else 30)
    log(entry("INFO", "x", "Starting deriver queue processor", time=f"{sample.now:%F %T}"))
    sample.wait(minutes=1)
    talk(sample, "later", 1)


@case("dream", "odd", "turns off dreams")
def dreams_off(sample, faulty):
    sample.tables["workspaces"][0]["configuration"] = {"dream": {"enabled": not faulty}}


@case("recall", "broken", "stores its turns but hardly ever reads")
def never_reads(sample, faulty):
    hermes(**{} if faulty else {"recallMode": "tools", "initOnSessionStart": True})
    log(*turns(8, post()))


@case("recall", "broken", "Each has max_conclusions=150, where the answered ones had 40")
def refused_option(sample, faulty):
    asked = context(f"target=ada&max_conclusions={150 if faulty else 90}", 422 if faulty else 200)
    log(*turns(4, post(), context("target=ada&max_conclusions=40")), *turns(4, post(), asked))


@case("recall", "broken", "ended at exactly 250 tokens, the cap of level minimal")
def answers_at_the_cap(sample, faulty):
    lengths = (250, 250, 250, 91) if faulty else (250, 131, 307, 91)
    log(*turns(8, post(), context()), *map(answer, lengths))


@case("recall", "broken", "longer than the 5.0 s that hermes waits")
def answers_too_late(sample, faulty):
    hermes(timeout=5 if faulty else 20)
    log(*turns(8, post(), context(), answer(milliseconds=9000)))


@case("recall", "odd", "is rebuilt on every turn of session chat")
def rebuilt_each_turn(sample, faulty):
    hermes()
    join = request("sessions/chat/peers")
    log(join, *turns(8, *[join] * faulty, post(), context(), answer()))


@case("recall", "odd", "of a 100-token context")
def over_the_token_cap(sample, faulty):
    log(*turns(8, session_context(tokens=100 if faulty else 2000), post()))


@case("recall", "odd", "cuts what it injects at contextTokens 50")
def over_the_clients_cap(sample, faulty):
    hermes(contextTokens=50 if faulty else 1500)


@case("recall", "odd", "which crowds out small")
def crowded_out(sample, faulty):
    talk(sample, "chat", 8)
    sample.summary("chat", "They spoke of otters.")
    talk(sample, "small", 2)
    log(context(f"target=ada&max_conclusions={10 if faulty else 50}"))


@case("recall", "odd", "where bo never heard it")
def crosses_channels(sample, faulty):
    members = {"ada": USER, "bo": USER, "bot": AGENT}
    talk(sample, "team", 1, members=members)
    talk(sample, "team", 1, user="bo", members=members)
    scoped = "" if faulty else "&limit_to_session=true"
    log(*(session_context("team", target=peer + scoped) for peer in ("ada", "bo")))


@case("recall", "broken", "asks bot's memory of adah, which is empty")
def asks_an_empty_drawer(sample, faulty):
    sample.once("peers", name="adah")
    log(*turns(8, post(), context("target=adah" if faulty else "target=ada")))


def _hook_record(event, time, **attachment):
    attachment |= {"hookName": event, "hookEvent": event}
    return {"type": "attachment", "attachment": attachment, "timestamp": str(time)}


def _with_hooks(sample, event, record):
    call = "curl http://127.0.0.1:8000/v3/workspaces/home/peers/bot/context?target=ada"
    hooks = {event: [{"hooks": [{"type": "command", "command": call}]}]}
    write("files/settings.json", json.dumps({"hooks": hooks}))
    for name in "abc":
        (said,) = talk(sample, name, 1)
        time = said["created_at"]
        records = [
            ("user", said["content"], time),
            *([_hook_record(event, time, **record)] if record else []),
        ]
        write_transcript(f"files/projects/p/{name}.jsonl", records, name)


@case("recall", "odd", "fetches memory but injects nothing")
def hook_injects_nothing(sample, faulty):
    _with_hooks(sample, "SessionStart", {} if faulty else {"type": "hook_success", "content": "x"})


@case("recall", "broken", "hook timed out in all 3 runs")
def hook_times_out(sample, faulty):
    record = {"type": "hook_cancelled", "timedOut": True}
    _with_hooks(
        sample, "UserPromptSubmit", record if faulty else {"type": "hook_success", "content": "x"}
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_fault_leads(why, name):
    plant, stage, state, words = CASES[name]
    sample = working()
    found = why(sample, *plant(sample, True) or [], code=int(state == "broken"))
    assert (found["stage"], found.state(stage)) == (stage, state), found["headline"]
    assert words in found["headline"]
    assert found["steps"][0]["text"]


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_near_miss_adds_up(why, name):
    sample = working()
    found = why(sample, *CASES[name][0](sample, False) or [], code=0)
    assert (found.off, found["stage"]) == ({}, None), found["headline"]
