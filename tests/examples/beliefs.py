"""Faults in what memory says, on a healthy pipeline."""

from tests.examples.base import example


@example
def wrong_speaker(sample, faulty):
    asked = sample.say("chat", "ada", "What is left to do for the fair?")
    sample.say("chat", "bot", "I will print the price labels on green card.")
    reply = "The van is at the garage until noon on Friday." if faulty else "Yes, do that."
    batch = [asked, sample.say("chat", "ada", reply)]
    sample.derive(batch, "ada wants the price labels printed on green card.", "bot")
