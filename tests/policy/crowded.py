"""One workspace with two unrelated faults of each kind that a single finding used to cover."""

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples import converse, healthy

ARGUMENTS = ("--reader", "helper", "--reader", "codex", "--max-silence", "2d")


def crowded():
    sample = healthy()
    converse(sample, "editor", {"helper": UNSET, "sam": UNSET})
    converse(sample, "shell", {"codex": UNSET, "kim": UNSET})
    for peer in ("helper", "helper", "codex"):
        sample.note(peer, peer, f"{peer} wrote {len(sample.tables['documents'])} tests.")
    for peer in ("bob", "cy"):
        _faults_of(sample, peer)
    sample.session("odd", {"bob": {"observe_me": False}, "cy": {"observe_me": False}})
    sample.wait(days=3)
    for peer in ("ada", "bot", "bob", "cy", "Bob", "Cy", "helper", "codex"):
        sample.session(f"{peer}-today", {peer: AGENT if peer == "bot" else USER})
        sample.derive([sample.say(f"{peer}-today", peer, "Back.")], f"{peer} is back.")
    sample.wait(hours=3)
    sample.heartbeat()
    return sample


def _faults_of(sample, peer):
    sample.session(f"{peer}-notes", {peer: {"observe_me": False}})
    sample.say(f"{peer}-notes", peer, "Remember this.")
    sample.session(peer, {peer: USER, "bot": AGENT})
    said = sample.say(peer, peer, "Quite a day.")
    for text in (f"{peer} has a dog.", *(f"bot did chore {number}." for number in range(50))):
        sample.derive([said], text, "bot", after=0)
    sample.card(peer, peer, ["Fact"] * 40)
    for number in range(20):
        sample.say(peer, peer, f"Turn {number}.", token_count=60)
    sample.derive([sample.say("chat", "ada", f"I met {peer}.")], f"ada met {peer}.", "bot")
