"""Ignores, the baseline and the exit code. They apply last, and change no verdict."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from .analysis.ignoring import ignore_for
from .answers.base import AnyAnswer, Ignored, UnusedIgnore
from .baseline import Baseline, against
from .findings import Finding, Findings
from .present.sentences.policy import IGNORED, unused_ignore
from .records import Record
from .settings.model import Ignore
from .states import Outcome, Severity, Standing


class Policy(Record):
    ignores: Sequence[Ignore]
    fail_on: str
    baseline: Baseline | None = None
    reviews_ignores: bool = False

    def standing(self, findings: Findings) -> list[Finding]:
        """Those that are not ignored, each marked with how it counts."""
        kept = [finding for finding in findings if not self._ignore_for(finding)]
        judged = kept if self.baseline is None else against(self.baseline, kept)
        return [replace(finding, failing=self._fails(finding)) for finding in judged]

    def apply(self, answer: AnyAnswer) -> AnyAnswer:
        lists = {f.name: getattr(answer, f.name) for f in fields(answer) if f.type == Findings}
        gate = self if answer.findings_can_fail else replace(self, fail_on="never")
        changes: dict[str, Any] = {name: gate.standing(found) for name, found in lists.items()}
        every = {id(finding): finding for found in lists.values() for finding in found}.values()
        ignored = [(finding, ignore) for finding in every if (ignore := self._ignore_for(finding))]
        changes["ignored"] = [
            Ignored(f.check, f.workspace, f.subject, f.count, i.reason) for f, i in ignored
        ]
        quiet = {f.check for f in answer.findings} - {f.check for f in changes["findings"]}
        changes["checks"] = [
            replace(result, reason=result.reason or IGNORED)
            if result.id in quiet and result.outcome is Outcome.FOUND
            else result
            for result in answer.checks
        ]
        if self.reviews_ignores:
            unused = self._unused(answer, {ignore for _, ignore in ignored})
            rows = [UnusedIgnore(i.check, i.workspace, i.subject, i.expired) for i in unused]
            changes |= {
                "unused_ignores": rows,
                "warnings": [*answer.warnings, *map(unused_ignore, unused)],
            }
        fails = answer.missed or any(finding.failing for finding in changes["findings"])
        code = 3 if answer.errored or answer.checked_nothing else int(fails)
        return replace(answer, **changes, exit_code=code)

    def _fails(self, finding: Finding) -> bool:
        if self.fail_on == "never" or finding.baseline is Standing.KNOWN:
            return False
        return finding.severity.rank <= Severity(self.fail_on).rank

    def _ignore_for(self, finding: Finding) -> Ignore | None:
        return ignore_for(self.ignores, finding)

    def _unused(self, answer: AnyAnswer, used: set[Ignore]) -> list[Ignore]:
        """Only a check that ran over all that an ignore covers can show it to be unused."""
        ran = {
            result.id for result in answer.checks if result.read_all and not answer.scope.narrowed
        }
        here = {i for i in self.ignores if answer.scope.workspace in (None, i.workspace)} - used
        return [i for i in self.ignores if i.expired or (i in here and i.check in ran)]
