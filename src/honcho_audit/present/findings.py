"""Findings as blocks and as lines."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..answers.base import Answer
from ..answers.check import RecallCover
from ..findings import Finding, Findings
from ..records import grouped
from ..states import Severity, Standing
from ..text import listed, named, tallied, visible
from .blocks import Block, FindingBlock, Tone, View

TONES: dict[Severity, Tone] = {
    Severity.ERROR: "bad",
    Severity.WARNING: "warn",
    Severity.INFO: "quiet",
}
MOST_ALIKE = 3


def fresh(findings: Findings) -> list[Finding]:
    return [finding for finding in findings if finding.baseline is not Standing.KNOWN]


def worst_tone(findings: Findings, otherwise: Tone = "plain") -> Tone:
    severities = {finding.severity for finding in findings if finding.is_fault}
    return next((TONES[severity] for severity in Severity if severity in severities), otherwise)


def severity_counts(findings: Findings) -> str:
    severities = Counter(finding.severity for finding in findings)
    return tallied({"note" if s is Severity.INFO else s: severities[s] for s in Severity})


def check_names(findings: Iterable[Finding]) -> str:
    return listed(dict.fromkeys(finding.check for finding in findings))


def in_plain_words(faults: Sequence[Finding]) -> str:
    """For a headline: what the worst one is, and how many there are."""
    worst = min(faults, key=lambda finding: finding.severity.rank)
    place = f" (workspace {worst.workspace})" if worst.workspace else ""
    others = f" In all, {severity_counts(faults)}." if faults[1:] else ""
    return f"{worst.message.partition('. ')[0].rstrip('.')}{place}.{others}"


def no_fault(answer: Answer) -> str:
    return "No other fault" if answer.ignored else "No fault"


def recall_gap(cover: RecallCover) -> str:
    """For the end of a headline."""
    where = f" in {named('workspace', cover.without_reader)}" if cover.without_reader else ""
    gap = "" if cover.recall_checked else f" Recall was not checked{where}."
    if cover.only_known:
        places = named("workspace", cover.only_known)
        gap = f"{gap if where else ''} Only the known clients' recall was checked in {places}."
    unsure = f" The log does not show which drawer of {listed(cover.unsure_of)} is read."
    unasked = f" No call in the log reads {listed(map(str, cover.unasked), 2)}."
    return gap + (unsure if cover.unsure_of else "") + (unasked if cover.unasked else "")


def finding_blocks(answer: Answer, view: View, *, brief: bool = False) -> Iterator[Block]:
    """Those with one cause stand together, and what they share is said once. Errors come first."""
    groups = grouped(fresh(answer.findings), lambda f: (f.workspace, f.cause or f.check)).values()
    for group in sorted(groups, key=lambda own: min(finding.severity.rank for finding in own)):
        earlier: list[Finding] = []
        for check, alike in grouped(group, lambda finding: finding.check).items():
            alike.sort(key=lambda finding: finding.severity.rank)
            shown, note = view.first(alike, MOST_ALIKE, f"{check} findings here")
            for finding in shown:
                yield replace(block_of(finding, earlier), brief=brief)
                earlier.append(finding)
            yield from note


def block_of(finding: Finding, earlier: Findings = ()) -> FindingBlock:
    previous = earlier[-1] if earlier and earlier[-1].check == finding.check else None
    related = any(f.check != finding.check and {*f.subjects} & {*finding.subjects} for f in earlier)
    title = [
        f"{finding.check} (heuristic)" if finding.heuristic else finding.check,
        finding.workspace and f"workspace {finding.workspace}",
        finding.baseline,
        "same cause as above" if related else None,
    ]
    said = {word.strip(".,:;()") for word in finding.message.split()}
    details = [
        ("Cost", "" if related or previous else finding.cost, False),
        *(
            ("Rows", _rows(kind, names), False)
            for kind, names in finding.rows.items()
            if not said.issuperset(names)
        ),
        ("Fix", "As above." if previous and previous.fix == finding.fix else finding.fix, False),
        ("More", "" if any(f.more == finding.more for f in earlier[-1:]) else finding.more, True),
    ]
    return FindingBlock(
        severity=finding.severity,
        tone=TONES[finding.severity],
        title=" · ".join(filter(None, title)),
        message=finding.message,
        quotes=finding.quotes,
        details=[detail for detail in details if detail[1]],
    )


def _rows(kind: str, names: Sequence[str]) -> str:
    return f"{kind}{'s' if kind and names[1:] else ''} {', '.join(names)}".strip()


def finding_lines(finding: Finding) -> list[str]:
    block = block_of(finding)
    quotes = [f"Text: “{quote}”" for quote in block.quotes]
    details = [f"{label}: {text}" for label, text, _ in block.details]
    return list(
        map(visible, [f"{block.severity}: {block.title}", block.message, *quotes, *details])
    )
