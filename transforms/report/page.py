"""The report as one page, with its plots as inline SVG."""

from typing import NamedTuple

from transforms.pages.render import render
from transforms.report.sections import Plot, location, sections
from transforms.report.statistics import Json

WIDTH, HEIGHT = 520, 220
_TOP, _BASELINE = 20, 196
_WIDEST_BAR = 56


class Segment(NamedTuple):
    series: str
    size: int
    top: float
    height: float


class Bar(NamedTuple):
    label: str
    total: int
    middle: float
    width: float
    segments: list[Segment]


def bars(plot: Plot) -> list[Bar]:
    """Places a plot's bars. They start at zero, and the tallest fills the height."""
    columns = list(zip(*plot.series.values(), strict=True))
    scale = (_BASELINE - _TOP) / max(*map(sum, columns), 1)
    step = WIDTH / len(columns)
    width = round(min(0.7 * step, _WIDEST_BAR), 1)
    placed = []
    for index, (label, counts) in enumerate(zip(plot.labels, columns, strict=True)):
        segments = [
            Segment(name, n, round(_BASELINE - scale * sum(counts[:end]), 1), round(scale * n, 1))
            for end, (name, n) in enumerate(zip(plot.series, counts, strict=True), 1)
        ]
        placed.append(Bar(label, sum(counts), round((index + 0.5) * step, 1), width, segments))
    return placed


def report_page(report: Json, name: str) -> str:
    """Gives the page of the report on the input called `name`."""
    return render(
        "report.html",
        name=name,
        report=report,
        sections=list(sections(report)),
        bars=bars,
        location=location,
        box={"width": WIDTH, "height": HEIGHT, "baseline": _BASELINE},
    )
