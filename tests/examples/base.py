"""The healthy sample, and the list that examples add themselves to."""

from pathlib import Path

from honcho_audit.sources.demo.builder import AGENT, USER, Sample

EXAMPLES = {}


def example(plant):
    EXAMPLES[plant.__name__.replace("_", "-")] = plant
    return plant


def healthy(tenant=None):
    sample = Sample("home", tenant=tenant)
    add_healthy_talk(sample)
    return sample


def add_healthy_talk(sample):
    sample.session("chat", {"ada": USER, "bot": AGENT})
    sample.derive([sample.say("chat", "ada", "I like rye bread.")], "ada likes rye bread.", "bot")
    sample.say("chat", "bot", "Noted.")


def converse(sample, session, members):
    """Each member says something, and it is derived into that member's own drawer."""
    sample.session(session, members)
    for peer in members:
        sample.derive([sample.say(session, peer, f"Hello from {peer}.")], f"{peer} said hello.")


def tell(sample, said, noted):
    return sample.derive([sample.say("chat", "ada", said)], noted, "bot")


def write_search_hook():
    """search.sh searches messages with a perspective."""
    Path("search.sh").write_text(
        "curl http://127.0.0.1:8000/v3/workspaces/home/search "
        """-d '{"query": "x", "filters": {"peer_perspective": "bot"}}'\n"""
    )
