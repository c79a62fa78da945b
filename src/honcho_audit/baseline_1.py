"""How entries of baseline format 1 name a finding, where that has since changed."""

from collections.abc import Iterable, Iterator, Sequence

from .concerns import identity
from .findings import Finding
from .settings.model import Expectation
from .states import Verdict


def renamed_facts(
    facts: Sequence[Expectation], workspaces: Iterable[str | None]
) -> Iterator[tuple[str, str]]:
    """Each old identity of an expected fact, which was made of its text, with today's."""
    for workspace in workspaces:
        for fact in facts:
            for verdict in Verdict:
                old = f"{fact.text} {fact.reader} {fact.absent} {verdict}"
                yield (
                    identity("expected-fact", workspace, old),
                    identity("expected-fact", workspace, fact.key(verdict)),
                )


def identity_of_the_whole(finding: Finding) -> str:
    """The first files had one entry for all that a check found in a workspace."""
    key, own = "", next(iter(finding.keys), "")
    if finding.check == "capture-stopped" and own.startswith("silence of "):
        key = "silence"
    elif finding.check == "split-identity":
        key = own.partition(": ")[0]
    return identity(finding.check, finding.workspace, key)


def count_of_the_whole(findings: Sequence[Finding]) -> int:
    """As those files counted the findings that share such an entry."""
    first = findings[0]
    if first.check == "config-drift":
        return len({session for f in findings for (session,) in f.extent.rows})
    are_empty_sessions = first.check == "capture-stopped" and "session" in first.rows
    if first.check == "silent-deriver" or are_empty_sessions:
        return max(finding.count for finding in findings)
    return sum(finding.count for finding in findings)
