"""One HTML file with no scripts, which needs no network."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from ...records import Record
from ...text import minute, visible
from ..blocks import cell_text
from ..report import Report

_WIDTH, _HEIGHT = 640, 200


class Plot(Record):
    paths: dict[str, str]
    totals: dict[str, int]
    first: str
    last: str
    top: int


def _plot(growth: Mapping[str, Sequence[tuple[datetime, int]]]) -> Plot:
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
    charts = report.answer.charts
    heat_maps: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    if charts:
        for drawer, size in charts.sizes:
            heat_maps[drawer.workspace][drawer[1:]] = size
    return environment.from_string(template).render(
        report=report,
        charts=charts,
        heat_maps=list(heat_maps.items()),
        plot=_plot(charts.growth) if charts and charts.growth else None,
        kind=lambda block: type(block).__name__,
        cell_text=cell_text,
        shade=_shade,
        peers_in=lambda cells: list(dict.fromkeys(peer for pair in cells for peer in pair)),
    )
