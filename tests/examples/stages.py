"""Faults in settings, capture, the queue, the deriver and dreams."""

import json
from pathlib import Path

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples.base import converse, example, tell
from tests.other_stores import write, write_transcript


@example
def split_drawer(sample, faulty):
    converse(sample, "code", {"ada": UNSET, "coder": {"observe_others": not faulty}})


@example
def reference_mismatch(sample, faulty):
    converse(sample, "code", {"ada": UNSET, "coder": {"observe_others": not faulty}})
    return ["--reference", "bot", "--agent", "coder"]


@example
def unread_drawer(sample, faulty):
    converse(sample, "code", {"ada": UNSET, "coder": UNSET})
    return ["--reader", "ada", *([] if faulty else ["--reader", "coder"])]


@example
def nobody_observed(sample, faulty):
    off = {"reasoning": {"enabled": faulty}}
    sample.session("notes", {"bob": {"observe_me": False}, "bot": AGENT}, configuration=off)
    sample.say("notes", "bob", "Remember this.")


@example
def config_drift(sample, faulty):
    sample.session("usual", {"ada": USER, "bot": AGENT})
    sample.session("odd", {"ada": UNSET, "bot": {"observe_me": False} if faulty else AGENT})


@example
def observer_gap(sample, faulty):
    sample.session("club", {"ada": USER, "bot": AGENT})
    sample.derive([sample.say("club", "ada", "I row.")], "ada rows.", *([] if faulty else ["bot"]))


@example
def capture_stopped(sample, faulty):
    for number in range(9):
        sample.wait(hours=1)
        sample.session(f"day-{number}", {"ada": USER, "bot": AGENT})
        if number < (4 if faulty else 7):
            sample.say(f"day-{number}", "ada", "Hello.")
        if number == 6 and not faulty:
            sample.say(f"day-{number}", "bot", "Hello.")


@example
def machine_text(sample, faulty):
    marker = "<system-reminder>"
    sample.say("chat", "ada", f"{marker}\nBe brief." if faulty else f"What is a {marker}?")


@example
def duplicate_messages(sample, faulty):
    first = sample.say("chat", "ada", "Please water the tomatoes tonight.")
    sample.say("chat", "ada", first["content"], **{"created_at": sample.now} if faulty else {})


@example
def split_identity(sample, faulty):
    other = "Ada" if faulty else "adam"
    sample.session("phone", {other: USER, "bot": AGENT})
    sample.say("phone", other, "Hello.")


@example
def secret_stored(sample, faulty):
    value = "Zq7" + "vT2xLm9Rw4" if faulty else "${DB_PASSWORD}"
    sample.say("chat", "ada", f"Connect with postgresql://app:{value}@db/shop")


@example
def queue_errors(sample, faulty):
    error = "RetryError[<Future raised RateLimitError>]" if faulty else None
    sample.enqueue(sample.say("chat", "ada", "I own a kayak."), ["ada", "bot"], error=error)


@example
def queue_stalled(sample, faulty):
    item = sample.enqueue(sample.say("chat", "ada", "I own a canoe."), ["ada"], processed=False)
    sample.add("queue_item_batches", work_unit_key=item["work_unit_key"])
    sample.wait(minutes=480 if faulty else 25)
    sample.say("chat", "bot", "Anyone there?")


@example
def silent_deriver(sample, faulty):
    for number in range(20 if faulty else 19):
        sample.say("chat", "ada", f"Turn {number}.", token_count=60)


@example
def slow_derivation(sample, faulty):
    said = sample.say("chat", "ada", "I swim.")
    sample.derive([said], "ada swims.", "bot", after=600 if faulty else 30)
    return ["--max-latency", "1m"]


@example
def embedding_failed(sample, faulty):
    sample.tables["message_embeddings"][-1]["sync_state"] = "failed" if faulty else "pending"


@example
def misfiled_subject(sample, faulty):
    sample.session("club", {"ada": USER, "bob": USER, "bot": AGENT})
    for hobby in ("rows", "sings", "knits"):
        noted = f"bob {hobby}." if faulty else f"ada knows that bob {hobby}."
        sample.derive([sample.say("club", "ada", f"Bob {hobby}.")], noted, "bot")


@example
def ungrounded_value(sample, faulty):
    tell(sample, "The rent is 1,250.", f"ada pays {1520 if faulty else 1250} in rent.")


@example
def prompt_example(sample, faulty):
    tell(sample, "I was out all day." if faulty else "I took the puppy out.", "ada has a dog.")


@example
def summary_corrupt(sample, faulty):
    sample.summary("chat", "They spoke of bread. " * (20 if faulty else 2))


@example
def backfill_failed(sample, faulty):
    sample.join_scope("chat", "baking", "failed" if faulty else "completed")


@example
def dream_overdue(sample, faulty):
    said = sample.say("chat", "ada", "Here is my packing list.")
    for number in range(49 if faulty else 48):
        sample.derive([said], f"ada packs item {number}.", "bot", after=0)
    sample.wait(hours=3)
    sample.heartbeat()


@example
def dangling_premise(sample, faulty):
    premise, _ = tell(sample, "I bake at dawn.", "ada bakes at dawn.")
    sample.deduce([premise], "ada rises early.")
    premise["deleted_at"] = sample.now if faulty else None


@example
def card_full(sample, faulty):
    sample.card("bot", "ada", [f"Fact {number}" for number in range(40 if faulty else 39)])


@example
def card_missing(sample, faulty):
    sample.card("ada" if faulty else "bot", "ada", ["Likes rye"])
    return ["--reader", "bot:ada"]


@example
def expected_fact(sample, faulty):
    Path("facts.toml").write_text(f'[[expect]]\ntext = "{"spelt" if faulty else "rye"}"\n')
    return ["--settings", "facts.toml"]


def _hermes(**settings):
    block = {"workspace": "home", "aiPeer": "bot", "peerName": "ada"} | settings
    Path("honcho.json").write_text(json.dumps({"hosts": {"hermes": block}}))
    return "honcho.json"


def _hook(level, seconds):
    call = f"curl -m {seconds} $URL/v3/workspaces/home/peers/ada/chat"
    Path("recall.sh").write_text(f"""{call} -d '{{"reasoning_level": "{level}"}}'\n""")
    return "recall.sh"


@example
def level_mismatch(sample, faulty):
    return [_hermes(dialecticReasoningLevel="high"), _hook("low" if faulty else "high", 30)]


@example
def level_capped(sample, faulty):
    return [_hermes(dialecticReasoningLevel="max", reasoningLevelCap="low" if faulty else "max")]


@example
def capture_blocked(sample, faulty):
    entry = {} if faulty else {"hooks": {"allowConversationAccess": True}}
    Path("openclaw.json").write_text(
        json.dumps({"plugins": {"entries": {"openclaw-honcho": entry}}})
    )
    return ["openclaw.json"]


@example
def unread_setting(sample, faulty):
    table = "deriver" if faulty else "deriver.model_config"
    Path("config.toml").write_text(f'[{table}]\nMODEL = "rye-8b"\n')
    return ["config.toml", _hermes()]


@example
def short_timeout(sample, faulty):
    return [_hook("low", 4 if faulty else 30)]


@example
def client_contradicted(sample, faulty):
    return [_hermes(observation={"ai": {"observeOthers": not faulty}})]


@example
def lost_observations(sample, faulty):
    rows = tell(sample, "I row.", "ada rows.")
    Path("before.sql").write_bytes(sample.dump())
    rows[1]["deleted_at"] = sample.now if faulty else None
    tell(sample, "I swim.", "ada swims.")
    Path("after.sql").write_bytes(sample.dump())
    return ["before.sql", "after.sql"]


@example
def capture(sample, faulty):
    turns = [("user", "I like rye bread.", sample.now), ("assistant", "Noted.", sample.now)]
    lost = [("user", "And I never eat walnuts.", sample.now)] if faulty else []
    write_transcript("session.jsonl", [*turns, *lost])
    return ["session.jsonl"]


@example
def recall(sample, faulty):
    """The stand-in for Honcho answers "It is rye."."""
    tell(sample, "Or else spelt.", "ada also likes spelt.")
    return ["Which bread?", "--expect", "spelt" if faulty else "rye", "--reader", "bot:ada"]


@example
def client_file(sample, faulty):
    Path("config.json").write_text('{"peerName": "ada"' + ("" if faulty else "}"))
    return ["config.json"]


@example
def install_file(sample, faulty):
    Path("config.toml").write_text("[deriver]\nworkers = " + ("two" if faulty else "2"))
    return ["--from", "config.toml"]


@example
def judge(sample, faulty):
    return ["--judge", "echo It all looks right." if faulty else """echo '{"wrong": []}'"""]


@example
def database(sample, faulty):
    return [_hermes(), "--schema", "memory" if faulty else "public"]


@example
def transcripts(sample, faulty):
    (path,) = capture(sample, faulty=False)
    Path(path).write_text(Path(path).read_text() + ("{cut off\n" if faulty else "\n"))
    return [path]


@example
def export(sample, faulty):
    write(f"memory/{'home--bot--ada' if faulty else 'mine'}.md", "My own notes.")
    return ["memory"]
