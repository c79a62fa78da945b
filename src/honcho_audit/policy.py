"""Ignores, the baseline and the exit code. They apply last, and change no verdict."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from fnmatch import fnmatchcase
from typing import Any

from .answers.base import AnyAnswer, Ignored, UnusedIgnore
from .baseline import Baseline, against
from .findings import Finding, Findings
from .records import Record, grouped
from .settings.model import Ignore
from .states import Outcome, Severity, Standing


class Policy(Record):
    ignores: Sequence[Ignore]
    fail_on: str
    baseline: Baseline | None = None
    reviews_ignores: bool = False

    def standing(self, findings: Findings) -> list[Finding]:
        """Those that are not ignored, each marked with how it counts."""
        ignored = self._ignored(findings)
        kept = [finding for finding in findings if id(finding) not in ignored]
        judged = kept if self.baseline is None else against(self.baseline, kept)
        return [replace(finding, failing=self._fails(finding)) for finding in judged]

    def apply(self, answer: AnyAnswer) -> AnyAnswer:
        lists = {f.name: getattr(answer, f.name) for f in fields(answer) if f.type == Findings}
        changes: dict[str, Any] = {name: self.standing(found) for name, found in lists.items()}
        ignored = {k: pair for found in lists.values() for k, pair in self._ignored(found).items()}
        quiet = {f.check for f in answer.findings} - {f.check for f in changes["findings"]}
        changes["checks"] = [
            replace(result, reason="ignored in the settings file")
            if result.id in quiet and result.outcome is Outcome.FOUND
            else result
            for result in answer.checks
        ]
        changes["ignored"] = [
            Ignored(f.check, f.workspace, f.subject, f.count, ignore.reason)
            for f, ignore in ignored.values()
        ]
        if self.reviews_ignores:
            unused = self._unused(answer, {ignore for _, ignore in ignored.values()})
            changes["unused_ignores"] = [
                UnusedIgnore(i.check, i.workspace, i.subject, i.expired) for i in unused
            ]
            changes["warnings"] = [*answer.warnings, *map(_describe_unused, unused)]
        fails = answer.missed or any(finding.failing for finding in changes["findings"])
        code = 3 if answer.errored or answer.checked_nothing else int(fails)
        return replace(answer, **changes, exit_code=code)

    def _fails(self, finding: Finding) -> bool:
        if self.fail_on == "never" or finding.baseline is Standing.KNOWN:
            return False
        return finding.severity.rank <= Severity(self.fail_on).rank

    def _ignored(self, findings: Findings) -> dict[int, tuple[Finding, Ignore]]:
        """Each with the first ignore that covers it."""
        live = [ignore for ignore in reversed(self.ignores) if not ignore.expired]
        by_id = {id(finding): ignore for ignore in live for finding in _covered(ignore, findings)}
        return {id(f): (f, by_id[id(f)]) for f in findings if id(f) in by_id}

    def _unused(self, answer: AnyAnswer, used: set[Ignore]) -> list[Ignore]:
        """Only a check that ran over all that an ignore covers can show it to be unused."""
        ran = {result.id for result in answer.checks if result.ran and not answer.scope.narrowed}
        here = [i for i in self.ignores if answer.scope.workspace in (None, i.workspace)]
        return [
            i for i in self.ignores if i.expired or (i in here and i.check in ran and i not in used)
        ]


def _covered(ignore: Ignore, findings: Findings) -> Iterator[Finding]:
    # An ignore may be a whole subject, such as "helper and sam", whose order can change.
    names = set(re.split(", | and ", ignore.subject))

    def is_named(finding: Finding) -> bool:
        texts = (*finding.subjects, finding.subject)
        return names >= set(finding.subjects) or any(fnmatchcase(t, ignore.subject) for t in texts)

    mine = (
        f for f in findings if f.check == ignore.check and ignore.workspace in (None, f.workspace)
    )
    for (_, combined), family in grouped(mine, lambda f: (f.workspace, f.combined)).items():
        named = list(filter(is_named, family))
        # A glob that picks out some of a family must not hide the others.
        as_one = combined and fnmatchcase(combined.subject, ignore.subject)
        yield from family if as_one and (not named or names != {ignore.subject}) else named


def _describe_unused(ignore: Ignore) -> str:
    what = " ".join(filter(None, [ignore.check, ignore.workspace and f"in {ignore.workspace}"]))
    if ignore.expired:
        return f"The ignore for {what} expired on {ignore.expires}, and no longer applies."
    return f"The ignore for {what} is unused, and can be removed."
