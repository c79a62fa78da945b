"""A drawer that a plugin never reads is its design, unless something shows that it is wanted."""

from collections.abc import Sequence
from dataclasses import replace

from ..analysis import Audit
from ..findings import Finding
from ..honcho import SessionGroup
from ..honcho.shipped import plugins_agents
from ..states import Severity, Verdict
from . import expected_fact
from .running import findings_of


def is_split_as_shipped(audit: Audit, groups: Sequence[SessionGroup]) -> bool:
    agents = (plugins_agents(group, audit.settings.clients) for group in groups)
    return all(False in found.values() for found in agents) and _is_unwanted(audit, groups)


def is_unread_as_shipped(audit: Audit, groups: Sequence[SessionGroup], peer: str) -> bool:
    """`groups` are the sessions in which the peer spoke."""
    agents = (plugins_agents(group, audit.settings.clients) for group in groups)
    return bool(groups) and all(peer in found for found in agents) and _is_unwanted(audit, groups)


def _is_unwanted(audit: Audit, groups: Sequence[SessionGroup]) -> bool:
    settings, here = audit.settings, (None, groups[0].workspace)
    if any(reader.workspace in here for reader in settings.readers):
        return False
    missed = findings_of(audit, [expected_fact.CHECK]) if settings.expectations else []
    return not any(_is_stranded(finding) and finding.workspace in here for finding in missed)


def _is_stranded(finding: Finding) -> bool:
    return any(key.endswith(Verdict.STRANDED) for key in finding.keys)


def as_a_note(finding: Finding) -> Finding:
    return replace(
        finding,
        severity=Severity.INFO,
        message=f"{finding.message} The client is shipped that way.",
        is_by_design=True,
    )
