"""Which findings the user has set aside. Advice heeds only the others."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from ..findings import Finding
from ..settings.model import Ignore, Settings


def ignore_for(ignores: Iterable[Ignore], finding: Finding) -> Ignore | None:
    return next((i for i in ignores if _covers(i, finding) and not i.expired), None)


def heeded(settings: Settings, findings: Iterable[Finding]) -> list[Finding]:
    """--only leaves a check out of a report, but only a skip or an ignore says that it is wrong."""
    wanted = (finding for finding in findings if finding.check not in settings.skip)
    return [finding for finding in wanted if not ignore_for(settings.ignores, finding)]


def _covers(ignore: Ignore, finding: Finding) -> bool:
    if ignore.check != finding.check or ignore.workspace not in (None, finding.workspace):
        return False
    matches = any(fnmatchcase(subject, ignore.subject) for subject in finding.subjects)
    return matches or ignore.subject == finding.subject or ignore.names >= set(finding.subjects)
