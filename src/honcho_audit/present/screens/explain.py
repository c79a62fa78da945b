"""The screens of `audit explain` and `audit check --list`."""

from ...answers.explain import CatalogAnswer, ExplainAnswer
from ...records import plain
from ..blocks import Paragraph, Screen, View, table

COLUMNS = ("id", "severity", "stage", "heuristic", "finds", "cost", "fix", "limits")


def screen(answer: ExplainAnswer, view: View) -> Screen:
    check, texts = answer.check.check, plain(answer.check.description)
    kind = f"{check.severity}, heuristic" if check.heuristic else check.severity
    blocks = [Paragraph(text, name.capitalize()) for name, text in texts.items()]
    headline = f"{check.id} ({kind}; stage: {check.stage})"
    return Screen(headline, "plain", blocks, COLUMNS, [answer.check])


def catalog_screen(answer: CatalogAnswer, view: View) -> Screen:
    checks = [(row.check, row.description.finds) for row in answer.catalog]
    rows = [(c.id, c.severity, c.stage, "heuristic" if c.heuristic else "", s) for c, s in checks]
    blocks = [table(("check", "severity", "stage", ""), rows, ["finds"])]
    headline = f"{len(checks)} checks, causes first. `audit explain ID` says more."
    return Screen(headline, "plain", blocks, COLUMNS, answer.catalog)
