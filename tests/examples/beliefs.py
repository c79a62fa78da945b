"""Faults in what memory says, on a healthy pipeline."""

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.examples.base import example, tell


@example
def wrong_speaker(sample, faulty):
    asked = sample.say("chat", "ada", "What is left to do for the fair?")
    sample.say("chat", "bot", "I will print the price labels on green card.")
    reply = "The van is at the garage until noon on Friday." if faulty else "Yes, do that."
    batch = [asked, sample.say("chat", "ada", reply)]
    sample.derive(batch, "ada wants the price labels printed on green card.", "bot")


@example
def repeated_observation(sample, faulty):
    wordings = (
        "ada prefers short answers.",
        "ada prefers answers that are short.",
        "ada said that she prefers very short answers.",
        "ada always prefers a short answer." if faulty else "ada prefers short walks.",
    )
    for number, noted in enumerate(wordings):
        sample.session(f"day-{number}", {"ada": USER, "bot": AGENT})
        sample.derive([sample.say(f"day-{number}", "ada", "Keep it short.")], noted, "bot")


@example
def ungrounded_card(sample, faulty):
    tell(sample, "My sister Wanda bakes too, with my son Ivo.", "ada's sister Wanda bakes.")
    sample.dream("bot", "ada")
    sister, son = ("Philippa", "Caspar") if faulty else ("Wanda", "Ivo")
    sample.card("bot", "ada", [f"RELATIONSHIP: Sister: {sister}", f"RELATIONSHIP: Son: {son}"])


@example
def stale_card(sample, faulty):
    tell(sample, "I work at Millbrook.", "ada works at Millbrook.")
    sample.card("bot", "ada", ["ATTRIBUTE: Works at Millbrook"])
    who = "ada" if faulty else "ada's brother"
    tell(sample, "That job is over.", f"{who} no longer works at Millbrook.")
