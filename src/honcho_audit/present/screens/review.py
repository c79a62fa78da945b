"""The screen of `audit review`."""

from collections.abc import Iterator

from ...answers.review import ReviewAnswer
from ...text import command, counted
from ...verdicts import Verdicts
from ..blocks import Block, Code, Paragraph, Screen, Sheet, Tone, View
from ..sentences.judging import tally

COLUMNS = ("id", "label", "workspace", "observed", "content")


def screen(answer: ReviewAnswer, view: View) -> Screen:
    if answer.recorded is not None:
        tone: Tone = "warn" if answer.recorded.faulted else "good"
        headline = f"{_recorded(answer, answer.recorded)} {_left(answer)}"
        return Screen(headline, tone, list(_after_verdicts(answer, answer.recorded)))
    if not answer.pages:
        return Screen(_left(answer), "good", (), COLUMNS)
    count = counted(len(answer.observations), "observation")
    pages = f"{_about(answer)}{answer.pages:,}"
    headline = f"Page {answer.page:,} of {pages}: {count} of {answer.unjudged:,} to judge."
    blocks = [
        Sheet(answer.sheet),
        Paragraph("Give that answer to this command. The first page is then a new one.", "Next"),
        Code(command("review", "--verdicts", "-", *answer.flags)),
    ]
    return Screen(headline, "plain", blocks, COLUMNS, answer.observations)


def _about(answer: ReviewAnswer) -> str:
    return "about " if answer.pages_are_estimated else ""


def _left(answer: ReviewAnswer) -> str:
    if not answer.pages:
        return f"Nothing is left to judge{' in this scope' if answer.scope.flags else ''}."
    count = counted(answer.unjudged, "observation")
    return f"Left to judge: {count}, on {_about(answer)}{counted(answer.pages, 'page')}."


def _recorded(answer: ReviewAnswer, verdicts: Verdicts) -> str:
    told = tally(verdicts)
    if run := answer.run:
        return f"{run.judge} judged {counted(run.pages_judged, 'page')}: {told}."
    return f"Recorded: {told}."


def _after_verdicts(answer: ReviewAnswer, verdicts: Verdicts) -> Iterator[Block]:
    if verdicts.names:
        yield Paragraph(f"The verdicts are in {answer.review_file}. Honcho is unchanged.")
    if verdicts.faulted or verdicts.repeats:
        yield Paragraph("Read what was found, since a judge can err:", "Next")
        yield Code(command("memory", *answer.flags))
    elif answer.pages and not answer.run:
        yield Paragraph("For the next page:", "Next")
        yield Code(command("review", *answer.flags))
