"""Runs a check as `trace` does, on chosen rows."""

from honcho_audit.analysis.rows import CardLine, Message, Observation, Touched
from honcho_audit.checks.running import run_checks


def _observation(row):
    drawer = (row["workspace_name"], row["observer"], row["observed"])
    values = (row["id"], row.get("session_name"), row["level"], 1, row["created_at"])
    return Observation(*drawer, *values, content=row["content"])


def _message(row):
    names = ("id", "public_id", "workspace_name", "session_name", "peer_name", "created_at")
    return Message(*(row[name] for name in names), content=row["content"])


def touched(*, messages=(), observations=(), lines=()):
    """The lines are on bot's card of ada."""
    cards = [CardLine("home", "bot", "ada", "card-0", True, content=line) for line in lines]
    return Touched(
        "home", [*map(_message, messages)], [*map(_observation, observations)], cards, []
    )


def counts_for(findings, monkeypatch, database, check, *traces):
    """The counts of each trace's findings, under a scope that holds none of the rows."""
    counts = []

    def each_trace(audit, chosen):
        for rows in traces:
            found, (result,) = run_checks(audit, chosen, [rows])
            assert result.ran, result
            counts.append([finding.count for finding in found])
        return [], [result]

    monkeypatch.setattr("honcho_audit.answers.check.run_checks", each_trace)
    monkeypatch.setattr("honcho_audit.answers.check.require_rows", lambda audit: None)
    findings(database, check, "-s", "chat", "-p", "bot", "--since", "2040-01-01")
    return counts
