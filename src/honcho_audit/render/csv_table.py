"""A command's main list as CSV that a spreadsheet opens as text."""

import csv
import io
import re
from datetime import datetime

from honcho_audit.render.json_document import finding_record
from honcho_audit.report import Report
from honcho_audit.text.safety import visible
from honcho_audit.text.words import iso

FINDING_COLUMNS = (
    *("check", "severity", "workspace", "subject", "message", "count", "fix"),
    *("cost", "evidence", "more", "heuristic", "baseline"),
)
# A spreadsheet that splits on semicolons starts a new cell after one, quoted or not.
_FORMULA_START = re.compile(r"(^|;)(?=\s*[=+\-@＝＋－＠])")


def render(report: Report) -> str:
    columns, rows = report.csv_columns, report.csv_rows
    if not columns:
        failures = [
            {"check": c.id, "severity": "errored", "message": c.reason} for c in report.errored
        ]
        columns, rows = FINDING_COLUMNS, [*map(finding_record, report.findings), *failures]
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return output.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return iso(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = [f"{key} {item}" for key, item in value.items()]
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return _FORMULA_START.sub(r"\1'", visible(value)) if isinstance(value, str) else value
