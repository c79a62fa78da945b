"""Sample rows with vectors. Each is an angle in a plane, so that distances are plain to see."""

import math

from honcho_audit.sources.demo.builder import AGENT, USER, Sample

PAIR = {"ada": USER, "bot": AGENT}


def at(degrees):
    return str([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def ask(sample, session, vector, text="What next?", peer="ada", **columns):
    """The chunk is stamped with the sample's clock, whatever date the message is given."""
    message = sample.say(session, peer, text, **columns)
    sample.tables["message_embeddings"][-1] |= {"embedding": vector, "id": message["id"] * 10}
    return message["public_id"]


def remember(sample, session, vector, text="ada did a thing.", drawer=("bot", "ada"), **columns):
    sample.wait(seconds=5)
    return sample.note(*drawer, text, session_name=session, embedding=vector, **columns)


def add_replayable_prompt(sample):
    """To the healthy sample."""
    for row in sample.tables["documents"]:
        row["embedding"] = row.get("embedding") or at(10)
    ask(sample, "chat", at(0))


def two_projects(tenant=None):
    sample = Sample("home", tenant=tenant)
    sample.session("bakery", PAIR)
    ask(sample, "bakery", at(0), "The bakery's site goes on port 8100.")
    port = remember(sample, "bakery", at(5), "ada serves the bakery's site on port 8100.")
    remember(sample, "bakery", at(70), "ada prices a rye loaf at 4 euros.")
    sample.deduce([port], "ada hosts her own sites.", embedding=at(30), session_name="bakery")
    sample.session("choir", PAIR)
    ask(sample, "choir", at(85), "The choir rehearses on Mondays.")
    remember(sample, "choir", at(90), "ada's choir rehearses on Mondays.")
    sample.say("choir", "ada", "Thanks.")
    ask(sample, "choir", at(10), "Which port is the site on?")
    ask(sample, "choir", at(12), "It is on port 8100.", peer="bot")
    return sample
