from ..analysis import Audit
from ..findings import Check, Found, of_kind, rows_named
from ..records import Record
from ..states import Severity, Stage
from ..text import counted

CHECK = Check(
    "dangling-premise", 51, Stage.DRAWER, Severity.WARNING, expects="a deduction's premises exist"
)


class Dangling(Record):
    workspace: str
    deductions: int
    examples: list[str]
    content: str


def find(audit: Audit) -> Found:
    for row in audit.db.rows("checks/dangling_premise", Dangling):
        yield CHECK.finding(
            row.workspace,
            ["deductions"],
            f"Every premise is gone from under {counted(row.deductions, 'deduction')}.",
            row.deductions,
            rows=of_kind("observation", row.examples),
            quotes=[row.content],
            extent=rows_named(row.examples),
            more=["trace", f"--id={row.examples[0]}"],
        )
