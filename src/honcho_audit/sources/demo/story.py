"""An agent chooses a value and Honcho derives it at once, into a drawer that nobody asks."""

from itertools import product

from .builder import AGENT, UNSET, USER, Sample

FACT = "0.72"
COMPLAINT = "it forgot which cut-off we set"
REWORDED = "never on weekends"

_PARTS = ("seed list", "frost alert", "watering plan", "plot map", "harvest log", "shop order")
_FAULTS = ("loads slowly", "drops accents", "prints badly", "sorts wrongly", "repeats rows")
_SCREENS = ("phone", "tablet", "laptop")


def founding_case() -> Sample:
    sample = Sample("garden")
    _well_paired_agent(sample)
    _reworded_fact(sample)
    sample.wait(hours=3)
    sample.session("editor", {"sam": UNSET, "helper": UNSET})
    for number, chore in enumerate(product(_SCREENS, _PARTS, _FAULTS)):
        _routine_turn(sample, *chore)
        if number == 45:
            _the_fact(sample)
    for peer, trait in (("sam", "Keeps an allotment"), ("helper", "Coding assistant")):
        sample.dream(peer, peer)
        sample.card(peer, peer, [f"ATTRIBUTE: {trait}"])
    sample.summary("editor", "sam and helper worked through the screens of a garden planner.")
    sample.heartbeat()
    return sample


def _well_paired_agent(sample: Sample) -> None:
    for session, said, noted in (
        ("chat", "I sow the broad beans in March.", "sam sows broad beans in March."),
        ("chat", "The north bed floods after rain.", "sam has a north bed that floods."),
        ("reminders", "화요일마다 온실에 물을 줘.", "sam waters the greenhouse on Tuesdays."),
    ):
        sample.session(session, {"sam": USER, "hermes": AGENT})
        sample.derive([sample.say(session, "sam", said)], noted, "hermes")
        sample.say(session, "hermes", "Noted.")


def _reworded_fact(sample: Sample) -> None:
    batch = [
        sample.say("reminders", "sam", said)
        for said in (
            "Morning! Lovely day for it.",
            f"Run the sprinkler at dawn, but {REWORDED}: next door sleeps in.",
            "Oh, and I'm out of twine.",
        )
    ]
    sample.derive(batch, "sam wants the sprinkler to run at dawn on weekdays only.", "hermes")
    sample.derive(batch, "sam needs more twine.", "hermes", after=0)
    sample.wait(minutes=50)
    changed = sample.say("reminders", "sam", "They're away, so the sprinkler can go daily.")
    sample.derive([changed], "sam now has the sprinkler run at dawn every day.", "hermes")


def _routine_turn(sample: Sample, screen: str, part: str, fault: str) -> None:
    sample.wait(minutes=31)
    asked = sample.say("editor", "sam", f"On my {screen} the {part} {fault}.")
    sample.derive([asked], f"sam noticed that the {part} {fault} on a {screen}.", after=4)
    answer = sample.say("editor", "helper", f"Fixed the {part} for the {screen}, with a test.")
    sample.derive([answer], f"helper fixed the {part} that {fault} on a {screen}.", after=6)
    sample.derive([answer], f"helper tested that no {screen} {part} {fault}.", after=0)


def _the_fact(sample: Sample) -> None:
    asked = sample.say("editor", "sam", "Two seed packets get merged by mistake. Pick a cut-off.")
    sample.derive([asked], "sam wants a cut-off for merging seed packets.")
    chosen = sample.say(
        "editor", "helper", f"Look-alikes score low, so I set the cut-off to {FACT}."
    )
    sample.enqueue(chosen, ["helper"])
    cut_off = sample.derive([chosen], f"helper set the packet merge cut-off to {FACT}.", after=12)
    paid = sample.say("editor", "sam", f"Good. The compost came to 2{FACT} euros, by the way.")
    sample.derive([paid], f"sam paid 2{FACT} euros for compost.")
    sample.wait(hours=1)
    sample.deduce(cut_off, "helper prefers a missed merge to a wrong one.")
