"""What is said of a judge's run, and of its verdicts."""

from collections.abc import Sequence

from ...states import Judgement
from ...text import counted, listed
from ...verdicts import Verdicts

_NOTES = {
    Judgement.WRONG: "It was judged wrong.",
    Judgement.OUTDATED: "It was judged outdated.",
    Judgement.REPEAT: "It was judged to repeat another.",
    Judgement.FINE: "It was judged fine.",
}


def verdict_notes(judgement: Judgement | None) -> list[str]:
    return [_NOTES[judgement]] if judgement else []


def about_to_send(pages: int, tokens: int, judge: str) -> str:
    rounded = int(float(f"{tokens:.2g}"))
    return (
        f"Sending {counted(pages, 'page')}, about {rounded:,} tokens of stored talk, to {judge}. "
        "Ctrl-C stops, and keeps the pages that are done."
    )


def tally(verdicts: Verdicts) -> str:
    counts = {
        "wrong": len(verdicts.wrong),
        "outdated": len(verdicts.outdated),
        "repeated": len(verdicts.repeats),
        "fine": len(verdicts.fine),
    }
    return ", ".join(f"{n:,} {word}" for word, n in counts.items() if n) or "no verdict"


def left_unjudged(pages: int, last_reason: str) -> str:
    stay = counted(pages, "page stays", "pages stay")
    return f"{stay} unjudged. {last_reason} Run it again, or try a more capable model."


def still_outdated(labels: Sequence[str]) -> str:
    return f"Judged outdated before, which only --fine takes back: {listed(labels)}."
