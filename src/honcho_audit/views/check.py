"""`audit check`: every check, what was set aside, and what was assumed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from honcho_audit.audit import Audit
from honcho_audit.baseline import Baseline, against
from honcho_audit.checks.runner import all_checks, run_checks
from honcho_audit.report import (
    Block,
    CheckResult,
    Finding,
    FindingList,
    Paragraph,
    Report,
    Severity,
    worst_tone,
)
from honcho_audit.settings.model import Ignore
from honcho_audit.text.words import counted, listed, severity_counts


def check_report(audit: Audit, ids: Sequence[str], baseline: Baseline | None) -> Report:
    audit.require_rows()
    findings, results = run_checks(audit, ids)
    if baseline is not None:
        findings = [against(baseline, finding) for finding in findings]
    unused = _unused_ignores(audit, results)
    audit.warnings += [_describe_unused(ignore) for ignore in unused]
    outcomes = {result.id: result for result in results}
    left_out = "left out by --only or --skip"
    fresh = [finding for finding in findings if finding.baseline != "known"]
    return Report(
        "check",
        _headline(fresh, findings, results),
        worst_tone(fresh) if fresh else "good",
        [FindingList(), *_notes(audit, findings, results)],
        data={
            "thresholds": audit.settings.thresholds.described(),
            "ignored": [
                {
                    "check": finding.check,
                    "workspace": finding.workspace,
                    "subject": finding.subject,
                    "count": finding.count,
                    "reason": ignore.reason,
                }
                for finding, ignore in audit.ignored
            ],
            "unused_ignores": [
                {
                    "check": i.check,
                    "workspace": i.workspace,
                    "subject": i.subject,
                    "expired": i.expired,
                }
                for i in unused
            ],
        },
        findings=findings,
        checked_nothing=all(result.outcome == "skipped" for result in results),
        checks=[
            outcomes.get(name, CheckResult(name, "skipped", left_out)) for name in all_checks()
        ],
    )


def _headline(fresh: list[Finding], findings: list[Finding], results: list[CheckResult]) -> str:
    ran = sum(result.outcome in ("passed", "found") for result in results)
    faults = [finding for finding in fresh if finding.severity != Severity.INFO]
    if all(result.outcome == "skipped" for result in results):
        return "NOTHING WAS CHECKED. Every check that was asked for had to be skipped."
    if faults:
        worst = sorted(faults, key=lambda finding: finding.severity.rank)
        return f"{severity_counts(faults)}: {listed(dict.fromkeys(f.check for f in worst))}."
    return f"No {'new ' * (len(findings) > len(fresh))}fault found by {counted(ran, 'check')}."


def _unused_ignores(audit: Audit, results: list[CheckResult]) -> list[Ignore]:
    """Only a check that ran over all that an ignore covers can show it to be unused."""
    ran = {result.id for result in results if result.outcome in ("passed", "found")}
    used = {ignore for _, ignore in audit.ignored}
    return [
        ignore
        for ignore in audit.settings.ignores
        if ignore.expired
        or (
            ignore not in used
            and ignore.check in ran
            and not audit.narrowed
            and audit.settings.workspace in (None, ignore.workspace)
        )
    ]


def _describe_unused(ignore: Ignore) -> str:
    what = " ".join(filter(None, [ignore.check, ignore.workspace and f"in {ignore.workspace}"]))
    if ignore.expired:
        return f"The ignore for {what} expired on {ignore.expires}, and no longer applies."
    return f"The ignore for {what} is unused, and can be removed."


def _notes(audit: Audit, findings: list[Finding], results: list[CheckResult]) -> Iterator[Block]:
    if known := [finding.check for finding in findings if finding.baseline == "known"]:
        checks = listed(dict.fromkeys(known), 6)
        yield Paragraph(f"{counted(len(known), 'finding')} in the baseline: {checks}.", "Known")
    for finding, ignore in audit.ignored:
        yield Paragraph(
            f"{finding.check} in {finding.workspace}: {ignore.reason}", "Ignored", "quiet"
        )
    if passed := [result.id for result in results if result.outcome == "passed"]:
        yield Paragraph(", ".join(passed), "Passed", "quiet")
    for result in results:
        if result.outcome == "skipped":
            yield Paragraph(f"{result.id}: {result.reason}", "Skipped", "quiet")
    yield from threshold_notes(audit)


def threshold_notes(audit: Audit) -> Iterator[Block]:
    by_origin: dict[str, list[str]] = {}
    for name, entry in audit.settings.thresholds.described().items():
        by_origin.setdefault(entry["from"], []).append(f"{name}={str(entry['value']).lower()}")
    assumed = by_origin.pop("default", None)
    for origin, values in by_origin.items():
        yield Paragraph(f"{', '.join(values)} (from {origin})", "Given", "quiet")
    if assumed:
        text = f"Honcho's defaults: {', '.join(assumed)}. --env-file gives the real ones."
        yield Paragraph(text, "Assumed", "quiet")


def accepted(report: Report, path: str) -> Report:
    """The report of a run that has just written its findings to a baseline."""
    return replace(
        report,
        headline=f"Wrote {counted(len(report.findings), 'finding')} to the baseline {path}.",
        tone="plain",
        findings=[replace(finding, baseline="known") for finding in report.findings],
    )
