"""GitHub Actions annotations. The step summary is the Markdown report."""

import re
from collections import Counter
from pathlib import Path

from ...text import tallied, visible
from ..findings import finding_lines, fresh
from ..report import Report

# GitHub's limits for one step.
MOST_ANNOTATIONS = 10
SUMMARY_BYTES = 1024 * 1024

_CUT = "\n**This report was cut** to fit GitHub's 1 MiB limit. `-o report.md` writes all of it.\n"
_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def _annotation(level: str, title: str, *lines: str) -> str:
    body = "\n".join(map(visible, lines)).translate(_DATA)
    return f"::{level} title={visible(title).translate(_PROPERTY)}::{body}"


def _log_line(level: str, title: str, *lines: str) -> str:
    # The runner takes `::` for a command at the start of a line, and `##[` anywhere in it.
    return visible(f"[{level}] {title}: {' | '.join(lines)}").replace("##[", "## [")


def render(report: Report) -> str:
    answer = report.answer
    entries = [("error", f"{c.id} did not run", [c.reason or ""]) for c in answer.errored]
    partial = (check for check in answer.checks if check.ran and not check.read_all)
    entries += [("notice", f"{c.id} is partial", [f"It {c.reason}."]) for c in partial]
    entries += [("warning", "honcho-audit", [warning]) for warning in answer.warnings]
    for finding in fresh(answer.findings):
        level = finding.severity.value if finding.is_fault else "notice"
        entries.append((level, finding.check, finding_lines(finding)))

    verdict_level = "error" if answer.missed else "notice"
    seen = Counter([verdict_level])
    shown, logged = [], []
    for level, title, lines in entries:
        seen[level] += 1
        if seen[level] <= MOST_ANNOTATIONS:
            shown.append(_annotation(level, title, *lines))
        else:
            logged.append(_log_line(level, title, *lines))
    verdict = [report.headline, report.outcome]
    if logged:
        more = {level: n - MOST_ANNOTATIONS for level, n in seen.items() if n > MOST_ANNOTATIONS}
        verdict.append(f"Beyond GitHub's limit on annotations, the log has {tallied(more)} more.")
    first = _annotation(verdict_level, f"audit {report.command}", *verdict)
    return "\n".join([first, *shown, *logged]) + "\n"


def fit_summary(markdown: str, path: Path) -> str:
    """As many whole lines as fit after what the step has already written to the file."""
    room = SUMMARY_BYTES - 1 - (path.stat().st_size if path.is_file() else 0)
    if len(markdown.encode()) <= room:
        return markdown
    room -= len(_CUT.encode())
    kept, closing = [], ""
    for line in markdown.splitlines(keepends=True):
        after = _closing_fence(line, closing)
        if len(line.encode()) + len(after) > room:
            break
        kept.append(line)
        room, closing = room - len(line.encode()), after
    return "".join([*kept, closing, _CUT]) if room >= 0 else ""


def _closing_fence(line: str, before: str) -> str:
    """What ends the code block that is open after this line, so that the note is outside it."""
    if before:
        return "" if line == before else before
    fence = re.fullmatch(r"(`{3,})\w*\n", line)
    return f"{fence[1]}\n" if fence else ""
