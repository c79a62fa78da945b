"""The figures behind the pictures in an HTML report."""

from dataclasses import replace

from ..analysis import Audit, drawers_of, growth_of, measure_latency
from ..errors import AuditError, ConnectionLostError
from ..present.sentences import gaps
from .base import AnyAnswer, Charts

MOST_LINES = 6


def with_charts(audit: Audit, answer: AnyAnswer) -> AnyAnswer:
    try:
        with audit.db.isolated():
            return replace(answer, charts=_charts(audit))
    except ConnectionLostError:
        raise
    except AuditError as error:
        # The format must not change the exit code.
        return replace(answer, warnings=[*answer.warnings, gaps.no_charts(error)])


def _charts(audit: Audit) -> Charts:
    drawers = sorted(drawers_of(audit).values(), key=lambda row: -row.observations)
    times = [time for row in drawers for time in (row.first_at, row.last_at) if time]
    period = "day" if times and (max(times) - min(times)).days > 14 else "hour"
    growth = {
        f"{drawer.workspace}: {drawer}": [(row.start, row.total) for row in rows]
        for drawer, rows in list(growth_of(audit, period).items())[:MOST_LINES]
    }
    sizes = [(row.drawer, row.observations) for row in drawers]
    return Charts(sizes, growth, measure_latency(audit).histogram)
