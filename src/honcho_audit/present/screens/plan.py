"""The shell script of `audit plan`."""

import textwrap
from collections.abc import Iterator
from importlib.resources import files

from ...answers.plan import PlanAnswer
from ...text import counted, minute, visible
from ..blocks import Screen, View
from ..findings import worst_tone

COLUMNS = ("step", "title", "will", "will_not", "scripted")


def screen(answer: PlanAnswer, view: View) -> Screen:
    steps, scripted = answer.steps, sum(step.scripted for step in answer.steps)
    rest = " else" if answer.ignored else ""
    split = f"{scripted:,} scripted, {len(steps) - scripted:,} by hand"
    headline = (
        f"{counted(len(steps), 'repair')}: {split}." if steps else f"Nothing{rest} to repair."
    )
    script = "\n".join(_script(answer, headline)) + "\n"
    return Screen(headline, worst_tone(answer.findings), (), COLUMNS, steps, script)


def _comment(text: str, indent: str = "") -> str:
    """visible() leaves no line break in a stored name that could end the comment."""
    prefix = f"# {indent}"
    lines = textwrap.wrap(
        visible(text), 98 - len(indent), break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(prefix + line for line in lines)


def _script(answer: PlanAnswer, headline: str) -> Iterator[str]:
    steps, as_of = answer.steps, minute(answer.scope.as_of)
    yield "#!/bin/sh"
    yield _comment(f"INCOMPLETE. {headline}" if answer.errored else headline)
    yield _comment(f"From {answer.source}, as of {as_of} UTC. Nothing has been applied.")
    yield from (_comment(f"Check {c.id} did not run: {c.reason}") for c in answer.errored)
    yield from (_comment(f"Warning: {warning}") for warning in answer.warnings)
    yield from (_comment(f"Ignored: {row.check} of {row.subject}") for row in answer.ignored)
    yield from (_comment(f"{step.step}. {step.repair.title}", "  ") for step in steps)
    if any(step.scripted for step in steps):
        yield _comment(
            "Read it, then run it with HONCHO_BASE_URL and HONCHO_API_KEY set. It needs curl and "
            "python3, calls only Honcho's API, and is safe to run twice."
        )
        yield ""
        yield files(__package__).joinpath("plan_prelude.sh").read_text(encoding="utf-8").rstrip()
    for step in steps:
        yield ""
        yield _comment(f"{step.step}. {step.repair.title}")
        yield from (
            _comment(sentence, "   ") for sentence in (*step.repair.will, *step.repair.will_not)
        )
        yield from step.repair.commands
