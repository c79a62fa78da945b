"""What `audit demo` says after its tour."""

from ...answers.base import Answer
from ..blocks import Screen, View

_INVITATION = "Now try your own: audit why --dsn postgresql://USER@HOST/DATABASE"


def screen(answer: Answer, view: View) -> Screen:
    return Screen(_INVITATION, script_lines=[_INVITATION])
