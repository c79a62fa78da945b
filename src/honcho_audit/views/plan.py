"""`audit plan`: the repairs as a shell script. It is printed, never run."""

import textwrap
from collections.abc import Iterator
from importlib.resources import files

from honcho_audit.audit import Audit
from honcho_audit.checks.runner import all_checks, run_checks
from honcho_audit.report import Report, Severity, worst_tone
from honcho_audit.text.safety import visible
from honcho_audit.text.words import counted, minute
from honcho_audit.views.plan_steps import Step, plan_steps


def plan_report(audit: Audit) -> Report:
    audit.require_rows()
    findings, checks = run_checks(audit, all_checks())
    steps = plan_steps(audit, [f for f in findings if f.severity != Severity.INFO])
    scripted = sum(bool(step.commands) for step in steps)
    headline = (
        f"{counted(len(steps), 'repair')}: {scripted:,} scripted, "
        f"{len(steps) - scripted:,} by hand."
    )
    records = [
        {
            "step": n,
            "title": s.title,
            "will": s.will,
            "will_not": s.will_not,
            "scripted": bool(s.commands),
        }
        for n, s in enumerate(steps, 1)
    ]
    report = Report(
        "plan",
        headline if steps else "Nothing to repair.",
        worst_tone(findings),
        data={"steps": records},
        csv_columns=("step", "title", "will", "will_not", "scripted"),
        csv_rows=records,
        findings=findings,
        checks=checks,
        about_text=True,
    )
    report.script = "\n".join(_script(audit, report, steps)) + "\n"
    return report


def _comment(text: str, indent: str = "") -> str:
    """visible() leaves no line break in a stored name that could end the comment."""
    prefix = f"# {indent}"
    lines = textwrap.wrap(
        visible(text), 98 - len(indent), break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(prefix + line for line in lines)


def _script(audit: Audit, report: Report, steps: list[Step]) -> Iterator[str]:
    yield "#!/bin/sh"
    yield _comment("INCOMPLETE. " * bool(report.errored) + report.headline)
    yield _comment(
        f"From {audit.source}, as of {minute(audit.as_of)} UTC. Nothing has been applied."
    )
    yield from (_comment(f"Check {c.id} did not run: {c.reason}") for c in report.errored)
    yield from (_comment(f"Warning: {warning}") for warning in audit.warnings)
    yield from (_comment(f"{number}. {step.title}", "  ") for number, step in enumerate(steps, 1))
    if any(step.commands for step in steps):
        yield _comment(
            "Read it, then run it with HONCHO_BASE_URL and HONCHO_API_KEY set. It needs curl and "
            "python3, calls only Honcho's API, and is safe to run twice."
        )
        yield ""
        yield files(__package__).joinpath("plan_prelude.sh").read_text(encoding="utf-8").rstrip()
    for number, step in enumerate(steps, 1):
        yield ""
        yield _comment(f"{number}. {step.title}")
        yield from (_comment(sentence, "   ") for sentence in (*step.will, *step.will_not))
        yield from step.commands
