"""A command's main list as CSV that a spreadsheet opens as text."""

import csv
import io
import re

from ...records import plain
from ...text import visible
from ..report import Report

FINDING_COLUMNS = (
    "check", "severity", "workspace", "subject", "message", "count", "fix",
    "cost", "evidence", "more", "heuristic", "baseline",
)  # fmt: skip
# A spreadsheet that splits on semicolons starts a new cell after one, quoted or not.
_FORMULA_START = re.compile(r"(^|;)(?=\s*[=+\-@＝＋－＠])")


def render(report: Report) -> str:
    columns, rows = report.screen.csv_columns, report.screen.csv_rows
    if not columns:
        failures = [
            {"check": c.id, "severity": "errored", "message": c.reason}
            for c in report.answer.errored
        ]
        columns, rows = FINDING_COLUMNS, [*report.answer.findings, *failures]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in plain(rows))
    return output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = [f"{key} {item}" for key, item in value.items()]
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return _FORMULA_START.sub(r"\1'", visible(value)) if isinstance(value, str) else value
