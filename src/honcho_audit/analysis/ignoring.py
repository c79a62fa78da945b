"""Which findings the user has set aside. Advice heeds only the others."""

import re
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
    def matches(*texts: str) -> bool:
        return any(fnmatchcase(text, ignore.subject) for text in texts)

    if ignore.check != finding.check or ignore.workspace not in (None, finding.workspace):
        return False
    # The first release matched a list in words, such as "helper and sam", over combined findings.
    # An ignore for such a list still holds, but a glob that picks out one name covers only that.
    whole = finding.combined.subject if finding.combined else finding.subject
    for_the_list = matches(whole) and not matches(*_names(whole))
    is_named = set(_names(ignore.subject)) >= set(finding.subjects or [""])
    return matches(*finding.subjects, finding.subject) or for_the_list or is_named


def _names(words: str) -> list[str]:
    return re.split(", | and ", words)
