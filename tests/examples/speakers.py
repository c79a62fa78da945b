"""Faults in who is recorded as having spoken."""

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.examples.base import example, tell

REPORT = (
    "I compared nine flour mills overnight, and I recommend the one by the river. Two were shut."
)
FINAL = {"type": "assistant_response"}


def direct_chat(sample, key, person="ada", members=None):
    session = f"agent-{key}"
    sample.session(session, members or {person: USER, "bot": AGENT})
    message = sample.say(session, person, "Good morning.")
    sample.say(session, "bot", "Hello.")
    return message


def replies(sample, count, session="chat", peer="bot", opening="", **columns):
    return [sample.say(session, peer, f"{opening}Step {n}.", **columns) for n in range(count)]


def premises(sample):
    facts = {"I bake at dawn.": "ada bakes at dawn.", "I nap at noon.": "ada naps at noon."}
    return [tell(sample, *fact)[1] for fact in facts.items()]


@example
def merged_people(sample, faulty):
    direct_chat(sample, "main-telegram-dm-1100234")
    direct_chat(sample, f"main-{'telegram' if faulty else 'discord'}-dm-2200567")


@example
def relayed_message(sample, faulty):
    text = REPORT if faulty else "That sounds good to me."
    sample.session("subagent-scout", {"agent-scout": AGENT})
    sample.say("subagent-scout", "agent-scout", text)
    sample.say("chat", "ada", text)


@example
def one_sided_session(sample, faulty):
    replies(sample, 40, metadata=FINAL if faulty else {"type": "tool"})


@example
def double_dream(sample, faulty):
    known = premises(sample)
    sample.deduce(known, "ada rises early and rests later.")
    sample.wait(minutes=5 if faulty else 600)
    sample.deduce(known, "ada makes up for early mornings with a nap.")
