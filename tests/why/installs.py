"""Small installs for `audit why`: rows, with the log and files that go with them."""

import json

from honcho_audit.sources.demo.builder import AGENT, USER, Sample
from tests.log.writing import compact, request
from tests.other_stores import write

SUBJECTS = [
    "otters",
    "lanterns",
    "ferries",
    "walnuts",
    "kilns",
    "marshes",
    "violins",
    "comets",
    "quilts",
    "orchards",
    "harbours",
    "glaciers",
    "saddles",
    "pigeons",
    "looms",
    "meadows",
]


def talk(sample, session, turns, user="ada", agent="bot", members=None, **columns):
    """Each turn is derived. Returns the user's messages."""
    sample.session(session, members or {user: USER, agent: AGENT})
    said = []
    for _ in range(turns):
        subject = SUBJECTS[len(sample.tables["messages"]) // 2 % len(SUBJECTS)]
        subject += "x" * (len(sample.tables["messages"]) // 32)
        said.append(
            sample.say(session, user, f"I have long been reading about {subject}.", **columns)
        )
        sample.derive(said[-1:], f"{user} reads about {subject}.", agent)
        sample.say(session, agent, f"Good to know of the {subject}.")
    return said


def working(turns=8, session="chat"):
    sample = Sample("home")
    talk(sample, session, turns)
    return sample


def hermes(top=None, **block):
    host = {"workspace": "home", "peerName": "ada", "aiPeer": "bot", **block}
    document = {"baseUrl": "http://127.0.0.1:8000", "hosts": {"hermes": host}, **(top or {})}
    write("files/honcho.json", json.dumps(document))


def post(session="chat", status=201):
    return request(f"sessions/{session}/messages", status)


def context(query="target=ada", status=200):
    return request(f"peers/bot/context?{query}", status, "GET")


def session_context(session="chat", tokens=2000, target="ada"):
    query = f"tokens={tokens}&peer_target={target}&peer_perspective=bot"
    return request(f"sessions/{session}/context?{query}", 200, "GET")


def answer(output_tokens=117, milliseconds=300):
    metrics = {"output_tokens": output_tokens, "total_duration": f"{milliseconds}ms"}
    return f"{compact('dialectic_chat_x', **metrics)}\n{request('peers/bot/chat')}"


def turns(count, *each):
    return [line for _ in range(count) for line in each or (post(), context(), answer())]


def entry(level, logger, text, *traceback, time="2026-03-09 09:01:00"):
    opening = ["Traceback (most recent call last):"] if traceback else []
    return "\n".join([f"{time},250 - src.{logger} - {level} - {text}", *opening, *traceback])


def log(*entries, name="files/honcho.log"):
    write(name, "\n".join(entries) + "\n")
