"""The screen of `audit check`: the findings, and whatever limits the verdict."""

from collections.abc import Iterator, Mapping, Sequence

from ...answers.check import CheckAnswer
from ...honcho import Threshold
from ...records import grouped
from ...states import Outcome, Standing
from ...text import counted, listed
from ..blocks import Block, Paragraph, Screen, View, aside
from ..findings import (
    finding_blocks,
    fresh,
    in_plain_words,
    no_fault,
    recall_gap,
    worst_tone,
)
from ..rows import no_reader_note

SCREEN_IGNORED = 8


def screen(answer: CheckAnswer, view: View) -> Screen:
    read_all = all(check.read_all for check in answer.checks if check.ran)
    covered = answer.recall.recall_checked and not answer.recall.unasked and read_all
    tone = worst_tone(fresh(answer.findings), "good" if covered else "warn")
    headline = _headline(answer) + ("" if answer.checked_nothing else recall_gap(answer.recall))
    return Screen(headline, tone, [*finding_blocks(answer, view), *_notes(answer, view)])


def _headline(answer: CheckAnswer) -> str:
    new = fresh(answer.findings)
    if answer.checked_nothing:
        return "NOTHING WAS CHECKED. Every check that was asked for had to be skipped."
    if path := answer.accepted_in:
        return f"Wrote {counted(len(answer.findings), 'finding')} to the baseline {path}."
    if faults := [finding for finding in new if finding.is_fault]:
        return in_plain_words(faults)
    if not any(check.ran for check in answer.checks):
        return "no check has an answer."
    opening = "No new fault" if len(new) < len(answer.findings) else no_fault(answer)
    ran = counted(sum(check.ran for check in answer.checks), "check")
    partial = sum(check.ran and not check.read_all for check in answer.checks)
    return f"{opening} found by {ran}" + (
        f", of which {partial} read only part of the rows." if partial else "."
    )


def _notes(answer: CheckAnswer, view: View) -> Iterator[Block]:
    if known := [
        finding.check for finding in answer.findings if finding.baseline is Standing.KNOWN
    ]:
        checks = listed(dict.fromkeys(known), 6)
        yield Paragraph(f"{counted(len(known), 'finding')} in the baseline: {checks}.", "Known")
    ignored, note = view.first(answer.ignored, SCREEN_IGNORED, "ignored findings")
    for row in ignored:
        place = f" in {row.workspace}" if row.workspace else ""
        yield aside(f"{row.check}{place}, {row.subject}: {row.reason}", "Ignored")
    yield from note
    passed = [check.id for check in answer.checks if check.outcome is Outcome.PASSED]
    skipped = [c for c in answer.checks if c.outcome is Outcome.SKIPPED and c.id in answer.chosen]
    left_out = [check.id for check in answer.checks if check.id not in answer.chosen]
    # Among a few chosen checks, any that is skipped is a gap.
    shown = [c for c in skipped if view.verbose or c.limits_verdict or len(left_out) > len(passed)]
    for check in (check for check in answer.checks if check.ran and not check.read_all):
        yield Paragraph(f"{check.id} {check.reason}.", "Partial")
    if passed and view.verbose:
        yield aside(", ".join(passed), "Passed")
    yield from (aside(f"{check.id}: {check.reason}", "Skipped") for check in shown)
    if left_out:
        yield aside(
            f"{listed(left_out, 99 if view.verbose else 3)}, by --only or --skip", "Skipped"
        )
    yield from threshold_notes(answer.thresholds, answer.server_files, view)
    if workspaces := answer.recall.without_reader:
        yield no_reader_note(workspaces)
    if not view.verbose:
        idle = (
            f" and {len(skipped) - len(shown):,} did not apply" if len(shown) < len(skipped) else ""
        )
        more = "; --verbose lists them" if passed or idle else ""
        yield aside(f"{counted(len(passed), 'check')} passed{idle}{more}.")


def threshold_notes(
    thresholds: Mapping[str, Threshold], server_files: Sequence[str], view: View
) -> Iterator[Block]:
    for origin, names in grouped(thresholds, lambda name: thresholds[name].from_).items():
        values = ", ".join(f"{name}={str(thresholds[name].value).lower()}" for name in names)
        if origin != "default":
            if view.verbose:
                yield aside(f"{values} (from {origin})", "Given")
        elif server_files:
            given = counted(len(thresholds) - len(names), "threshold")
            rest = f"Honcho's defaults hold for the rest{f': {values}' if view.verbose else ''}."
            yield aside(f"{listed(server_files)}, for {given}. {rest}", "Read")
        else:
            which = f"defaults: {values}" if view.verbose else "default thresholds"
            yield aside(f"Honcho's {which}. --env-file gives the real ones.", "Assumed")
