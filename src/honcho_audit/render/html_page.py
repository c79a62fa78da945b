"""One HTML file with no scripts, which needs no network."""

import math
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from honcho_audit.render.phrases import cell_text, finding_title, outcome, provenance
from honcho_audit.report import Report
from honcho_audit.text.safety import visible
from honcho_audit.text.words import minute

_WIDTH, _HEIGHT = 640, 200


@dataclass(frozen=True)
class Plot:
    paths: dict[str, str]
    totals: dict[str, int]
    first: str
    last: str
    top: int


def _plot(growth: dict[str, list[tuple[datetime, int]]]) -> Plot:
    times = [time for points in growth.values() for time, _ in points]
    start, span = min(times), (max(times) - min(times)).total_seconds() or 1
    totals = {name: points[-1][1] for name, points in growth.items()}
    top = max(totals.values())
    paths = {}
    for name, points in growth.items():
        steps = [
            f"H{(time - start).total_seconds() / span * (_WIDTH - 10):.1f}"
            f"V{_HEIGHT - total / top * _HEIGHT:.1f}"
            for time, total in points
        ]
        paths[name] = f"M0 {_HEIGHT}{''.join(steps)}H{_WIDTH}"
    return Plot(paths, totals, minute(start), minute(max(times)), top)


def _shade(count: int, most: int) -> str:
    return f"{0.12 + 0.88 * math.sqrt(count / most):.2f}"


def _finalize(value: object) -> object:
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    # Stored text never starts a line of the file, in case that is printed to a CI log.
    return escape(visible(value, "\n\t")).replace("\n", Markup("&#10;"))


def render(report: Report) -> str:
    environment = Environment(
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    template = files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8")
    growth = report.charts.growth if report.charts else None
    return environment.from_string(template).render(
        report=report,
        provenance=provenance(report),
        outcome=outcome(report),
        plot=_plot(growth) if growth else None,
        kind=lambda block: type(block).__name__,
        cell_text=cell_text,
        finding_title=finding_title,
        shade=_shade,
    )
