"""The shell script of `audit plan`."""

import re
import textwrap
from collections.abc import Iterator
from importlib.resources import files

from ...answers.plan import Forgotten, PlanAnswer
from ...text import counted, minute, tallied, visible
from ..blocks import Screen, View
from ..findings import worst_tone

COLUMNS = ("step", "title", "will", "will_not", "scripted")
_OPENING = """set -eu
: "${HONCHO_BASE_URL:?Set HONCHO_BASE_URL to your Honcho, such as http://127.0.0.1:8000}"
runner=$(mktemp)
trap 'rm -f "$runner"' EXIT
honcho() { python3 -I "$runner" "$@"; }

steps() {"""


def screen(answer: PlanAnswer, view: View) -> Screen:
    headline = _forgetting(answer, answer.forget) if answer.forget else _repairing(answer)
    lines = [line for text in _script(answer, headline) for line in text.split("\n")]
    tone = "warn" if answer.forget else worst_tone(answer.findings)
    return Screen(headline, tone, (), COLUMNS, answer.steps, lines)


def _repairing(answer: PlanAnswer) -> str:
    steps, scripted = answer.steps, sum(step.scripted for step in answer.steps)
    if not steps:
        return f"Nothing{' else' if answer.ignored else ''} to repair."
    split = f"{scripted:,} scripted, {len(steps) - scripted:,} by hand"
    return f"{counted(len(steps), 'repair')}: {split}."


def _forgetting(answer: PlanAnswer, rows: Forgotten) -> str:
    observations = len(rows.observations) + len(rows.dream_history)
    goes = tallied({"observation": observations, "card line": len(rows.cards)})
    stays = tallied(
        {
            "doubtful match": len(rows.doubtful),
            "possible rewording": len(rows.rewordings),
            "deduction": len(rows.deductions),
            "message": len(rows.messages),
            "summary": len(rows.summaries),
            "dream record": len(rows.kept_by_dreams),
        }
    )
    scope = " in this scope" if answer.scope.flags else ""
    why = (
        ", but see the warning" if answer.warnings else f": no drawer or card{scope} has that text"
    )
    if goes:
        opening = f"Removes {goes}."
        if rows.remembered_in:
            drawers = counted(len(rows.remembered_in), "drawer")
            opening = f"Writes the right fact to {drawers}, then removes {goes}."
    elif rows.of_a_review:
        opening = f"Nothing to remove: no row{scope} that was judged wrong or outdated can go."
    elif rows.doubtful:
        opening = "No match is sure enough to script: judge the doubtful ones below."
    elif rows.messages or rows.summaries or rows.kept_by_dreams:
        opening = f"It is stored only where Honcho's API cannot remove it{scope}."
    else:
        opening = f"Nothing to remove{why}."
    if rows.remember and not goes:
        opening += " Nothing is written, since no drawer loses a row."
    return opening + (f" Leaves {stays}." if stays else "")


def _comment(text: str, indent: str = "") -> str:
    """visible() leaves no line break in a stored name that could end the comment."""
    prefix = f"# {indent}"
    # A command that ends the text gets a line of its own, to be pasted whole.
    prose, *commands = re.split(r"(?<=:) (?=audit )", visible(text), maxsplit=1)
    lines = textwrap.wrap(prose, 98 - len(indent), break_long_words=False, break_on_hyphens=False)
    lines += [f"  {command}" for command in commands]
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
    if scripted := any(step.scripted for step in steps):
        yield _comment(
            "Read it, then run it with HONCHO_BASE_URL and HONCHO_API_KEY set. It needs python3, "
            "calls only Honcho's API, and is safe to run twice. Delete it afterwards."
        )
        yield f"\n{_OPENING}"
    for step in steps:
        yield ""
        yield _comment(f"{step.step}. {step.repair.title}")
        yield from (
            _comment(sentence, "   ") for sentence in (*step.repair.will, *step.repair.will_not)
        )
        yield from step.repair.commands
    if scripted:
        yield "}\n\ncat > \"$runner\" <<'END_OF_RUNNER'"
        yield files(__package__).joinpath("plan_runner.py").read_text(encoding="utf-8").rstrip()
        yield "END_OF_RUNNER\nsteps"
