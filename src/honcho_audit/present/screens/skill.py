"""The screen of `audit skill`."""

from ...answers.skill import SkillAnswer
from ...text import visible
from ..blocks import Screen, View


def screen(answer: SkillAnswer, view: View) -> Screen:
    if answer.written_to is None:
        return Screen("The skill.", script_lines=answer.text.splitlines())
    headline = visible(f"Wrote {answer.written_to}. A new conversation of your agent will find it.")
    return Screen(headline, script_lines=[headline])
